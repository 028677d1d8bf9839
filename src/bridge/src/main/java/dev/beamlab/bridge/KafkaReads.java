package dev.beamlab.bridge;

import java.util.HashMap;
import java.util.Map;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;

/**
 * Keeps a look from changing Kafka through KafkaIO. Its consumers are assigned their partitions, so
 * they join no group, and a look that keeps the group's name starts where the job would.
 */
public final class KafkaReads {
  private KafkaReads() {}

  /** Whether this is a read that has a consumer group, whose offsets it may move. */
  public static boolean hasGroup(PTransform<?, ?> transform) {
    return transform.getClass().getPackageName().equals("org.apache.beam.sdk.io.kafka")
        && DisplayData.from(transform).items().stream()
            .anyMatch(item -> item.getKey().equals("group.id"));
  }

  /** A consumer's settings, less what commits offsets or creates topics. */
  static Map<Object, Object> harmless(Map<?, ?> config) {
    Map<Object, Object> harmless = new HashMap<>(config);
    harmless.put("enable.auto.commit", false);
    harmless.put("allow.auto.create.topics", false);
    return harmless;
  }
}
