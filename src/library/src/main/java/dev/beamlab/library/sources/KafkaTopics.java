package dev.beamlab.library.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.OptionalJar;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.kafka.CustomTimestampPolicyWithLimitedDelay;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads each Kafka topic into an unbounded collection of its own, by a step with the topic's name.
 * An element has its record's timestamp. Records of aborted transactions are left out.
 *
 * <p>With no {@link #withGroup group}, it starts at the oldest record and commits nothing.
 */
public final class KafkaTopics<T> extends VariableShape<NamedCollections<T>> {
  private static final class Settings implements Serializable {
    final HashMap<String, Object> config = new HashMap<>();
    Duration maxDelay = Duration.standardSeconds(10);
    boolean keys;
    boolean validate = true;
  }

  private final List<String> topics;
  private final Settings settings;

  private KafkaTopics(List<String> topics, Settings settings) {
    super("Sources.Kafka");
    this.topics = topics;
    this.settings = settings;
  }

  @Internal
  public static KafkaTopics<String> of(String servers, List<String> topics) {
    isTrue(
        servers != null && servers.matches("\\s*[^\\s,@]+:\\d+\\s*(,\\s*[^\\s,@]+:\\d+\\s*)*"),
        "Give Kafka's servers as HOST:PORT, with commas between them, and then the topics.");
    isTrue(!topics.isEmpty(), "Sources.kafka needs a topic, after the servers.");
    isTrue(Set.copyOf(topics).size() == topics.size(), "%s lists a topic twice.", topics);
    Settings settings = new Settings();
    settings.config.putAll(
        Map.of(
            "bootstrap.servers",
            servers,
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed",
            "allow.auto.create.topics",
            false));
    return new KafkaTopics<>(List.copyOf(topics), settings);
  }

  /** Gives each record's key with its value. Either may be null. */
  public KafkaTopics<KV<@Nullable String, @Nullable String>> withKeys() {
    return with(next -> next.keys = true);
  }

  /** Resumes where this consumer group has come to, and commits what the job has finished. */
  public KafkaTopics<T> withGroup(String group) {
    return withConfig(Map.of("group.id", group));
  }

  /** Where no group has an offset, reads only what is published once the job is running. */
  public KafkaTopics<T> fromLatest() {
    return withConfig(Map.of("auto.offset.reset", "latest"));
  }

  /** Adds settings of Kafka's consumer, such as those for TLS and SASL. */
  public KafkaTopics<T> withConfig(Map<String, ?> config) {
    return with(next -> next.config.putAll(config));
  }

  /** Says how far out of order a partition's timestamps may be; by default, ten seconds. */
  public KafkaTopics<T> withMaxDelay(Duration delay) {
    isTrue(delay.getMillis() >= 0, "The delay cannot be negative.");
    return with(next -> next.maxDelay = delay);
  }

  /** Does not look for the topics when applied, for servers that only the workers can reach. */
  public KafkaTopics<T> withoutValidation() {
    return with(next -> next.validate = false);
  }

  @Override
  NamedCollections<T> shape(PBegin input) {
    OptionalJar.KAFKA.require(this);
    if (settings.validate) {
      KafkaCheck.requireTopics(settings.config, topics);
    }
    Map<String, PCollection<T>> collections = new LinkedHashMap<>();
    for (String topic : topics) {
      collections.put(topic, input.apply(topic, compose((PBegin begin) -> read(begin, topic))));
    }
    return new NamedCollections<>(input.getPipeline(), collections);
  }

  @SuppressWarnings("unchecked") // T is a KV exactly when there are keys.
  private PCollection<T> read(PBegin input, String topic) {
    Duration delay = settings.maxDelay;
    KafkaIO.Read<byte[], byte[]> read =
        KafkaIO.readBytes()
            .withConsumerConfigUpdates(settings.config)
            .withTopic(topic)
            .withTimestampPolicyFactory((partition, before) -> new RecordTime(delay, before));
    Coder<String> text = StringUtf8Coder.of();
    Coder<?> coder =
        settings.keys ? KvCoder.of(NullableCoder.of(text), NullableCoder.of(text)) : text;
    return input
        .apply(
            "Read", settings.config.containsKey("group.id") ? read.commitOffsetsInFinalize() : read)
        .apply("Decode", ParDo.of(new Decode<T>(settings.keys)))
        .setCoder((Coder<T>) coder);
  }

  private <U> KafkaTopics<U> with(Consumer<Settings> change) {
    Settings next = SerializationUtils.clone(settings);
    change.accept(next);
    return new KafkaTopics<>(topics, next);
  }

  /** Beam's own policy lets a partition that has never had a record hold back every window. */
  private static final class RecordTime
      extends CustomTimestampPolicyWithLimitedDelay<byte[], byte[]> {
    private final Duration delay;

    RecordTime(Duration delay, Optional<Instant> before) {
      super(record -> Instant.ofEpochMilli(record.getTimestamp()), delay, before);
      this.delay = delay;
    }

    @Override
    public Instant getWatermark(PartitionContext context) {
      Instant usual = super.getWatermark(context);
      return context.getMessageBacklog() == 0
          ? ObjectUtils.max(usual, context.getBacklogCheckTime().minus(delay))
          : usual;
    }
  }

  private static final class Decode<T> extends DoFn<KafkaRecord<byte[], byte[]>, T> {
    private final Counter tombstones = Metrics.counter(KafkaTopics.class, "tombstones");
    private final boolean keys;

    Decode(boolean keys) {
      this.keys = keys;
    }

    @ProcessElement
    @SuppressWarnings("unchecked")
    public void process(@Element KafkaRecord<byte[], byte[]> record, OutputReceiver<T> out) {
      String value = text(record.getKV().getValue(), record);
      if (keys) {
        out.output((T) KV.of(text(record.getKV().getKey(), record), value));
      } else if (value != null) {
        out.output((T) value);
      } else {
        tombstones.inc();
      }
    }

    private static @Nullable String text(byte @Nullable [] bytes, KafkaRecord<?, ?> record) {
      try {
        return bytes == null ? null : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      } catch (CharacterCodingException e) {
        throw new IllegalArgumentException(
            "The record at offset %d of %s, partition %d, is not UTF-8 text. Read such a topic with KafkaIO."
                .formatted(record.getOffset(), record.getTopic(), record.getPartition()));
      }
    }
  }
}
