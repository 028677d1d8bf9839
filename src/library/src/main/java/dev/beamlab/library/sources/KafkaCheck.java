package dev.beamlab.library.sources;

import dev.beamlab.library.elements.Secrets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Finds a wrong server, login or topic at once, where KafkaIO would wait a minute on a worker. */
final class KafkaCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(8);
  private static final int MOST_LISTED = 20;

  private KafkaCheck() {}

  static void requireTopics(Map<String, Object> config, List<String> topics) {
    Object servers = config.get("bootstrap.servers");
    Map<String, Object> groupless = new HashMap<>(config);
    groupless.keySet().removeAll(List.of("group.id", "enable.auto.commit"));
    Set<String> there;
    try (Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(groupless, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      there = consumer.listTopics(PATIENCE).keySet();
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          "Kafka at %s did not answer in %d seconds. Check the address, and whether it needs TLS or SASL, which withConfig sets."
              .formatted(servers, PATIENCE.toSeconds()));
    } catch (KafkaException e) {
      // With no cause, which may quote the login.
      throw new IllegalStateException(
          "Cannot connect to Kafka at %s: %s"
              .formatted(servers, Secrets.mask(ExceptionUtils.getRootCauseMessage(e))));
    }
    for (String topic : topics) {
      if (!there.contains(topic)) {
        throw new IllegalArgumentException(
            "Kafka at %s has no topic %s that you may read. It has %s%s."
                .formatted(
                    servers,
                    topic,
                    there.stream()
                        .filter(t -> !t.startsWith("__"))
                        .sorted()
                        .limit(MOST_LISTED)
                        .toList(),
                    there.size() > MOST_LISTED ? " and more" : ""));
      }
    }
  }
}
