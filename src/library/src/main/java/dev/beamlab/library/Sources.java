package dev.beamlab.library;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.sources.Arrivals;
import dev.beamlab.library.sources.FileChain;
import dev.beamlab.library.sources.FileLines;
import dev.beamlab.library.sources.KafkaTopics;
import dev.beamlab.library.sources.NamedSources;
import dev.beamlab.library.sources.PubsubPaths;
import dev.beamlab.library.sources.PubsubRead;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/**
 * Reads from several places at once. Every path may be local or on Cloud Storage.
 *
 * <pre>{@code
 * PCollection<String> all = p.apply(Sources.lines("logs/*.txt", "gs://b/old/*.gz"));
 *
 * var months = p.apply(Sources.perFile("sales/*.csv").readWith(Tables::readCsv));
 * PCollection<Row> january = months.get("jan.csv");
 * }</pre>
 *
 * <p>The Pub/Sub forms are unbounded and need Beam's Google Cloud IO jar. They use the emulator
 * that {@code PUBSUB_EMULATOR_HOST} names, if any.
 */
public final class Sources {
  private Sources() {}

  /**
   * The lines of all files that match, as one collection. A file is read once however it matches.
   */
  public static FileLines lines(String... patterns) {
    return lines(List.of(patterns));
  }

  /** As {@link #lines(String...)}. */
  public static FileLines lines(List<String> patterns) {
    return new FileLines(patterns);
  }

  /** A collection of lines for each pattern, named by the pattern. */
  public static NamedSources<String> files(String... patterns) {
    return files(List.of(patterns));
  }

  /** As {@link #files(String...)}. */
  public static NamedSources<String> files(List<String> patterns) {
    return NamedSources.ofPatterns(patterns);
  }

  /** A collection of lines for each pattern, named by its key. */
  public static NamedSources<String> files(Map<String, String> patternsByName) {
    return NamedSources.ofPatterns(patternsByName);
  }

  /**
   * A collection of lines for each file that matches when this is applied. Each is named by its
   * path below the pattern's last fixed directory, so its name does not depend on the other files.
   */
  public static NamedSources<String> perFile(String pattern) {
    return NamedSources.perFile(pattern);
  }

  /**
   * A collection of UTF-8 payloads for each {@code projects/P/topics/NAME}, named NAME. It holds
   * what is published once the job is running.
   */
  public static NamedSources<String> topics(String... topics) {
    return topics(List.of(topics));
  }

  /** As {@link #topics(String...)}. */
  public static NamedSources<String> topics(List<String> topics) {
    return NamedSources.ofPubsub("topics", topics);
  }

  /** A collection of UTF-8 payloads for each {@code projects/P/subscriptions/NAME}, named NAME. */
  public static NamedSources<String> subscriptions(String... subscriptions) {
    return subscriptions(List.of(subscriptions));
  }

  /** As {@link #subscriptions(String...)}. */
  public static NamedSources<String> subscriptions(List<String> subscriptions) {
    return NamedSources.ofPubsub("subscriptions", subscriptions);
  }

  /** Whole messages, with their attributes. Also for {@code readWith(Sources::messages)}. */
  public static PTransform<PBegin, PCollection<PubsubMessage>> messages(
      String topicOrSubscription) {
    return PubsubRead.messages(PubsubPaths.checked(topicOrSubscription));
  }

  /**
   * A collection of UTF-8 values for each Kafka topic, named by the topic. It starts at the oldest
   * record, and passes over those with no value.
   *
   * @param servers as in {@code "host1:9092,host2:9092"}
   */
  public static KafkaTopics<String> kafka(String servers, String... topics) {
    return kafka(servers, List.of(topics));
  }

  /** As {@link #kafka(String, String...)}. */
  public static KafkaTopics<String> kafka(String servers, List<String> topics) {
    OptionalJar.KAFKA.require();
    return KafkaTopics.of(servers, topics);
  }

  /** The path of each file that Cloud Storage notifications report as written, once a version. */
  public static Arrivals arrivals(String... subscriptions) {
    return Arrivals.notifiedBy(List.of(subscriptions));
  }

  /** The path of each file that is in the directories or is written there later, once a version. */
  public static Arrivals.Watching watch(String... directories) {
    return Arrivals.watching(List.of(directories));
  }

  /**
   * Starts a chain of stages, of which the first takes the files that land in {@code directory}.
   */
  public static FileChain chain(String directory) {
    return FileChain.from(directory);
  }
}
