package dev.beamlab.library.sources;

import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;

/**
 * Reads Cloud Storage's Pub/Sub notifications, and gives the path and generation of new objects.
 */
final class Notifications extends DoFn<PubsubMessage, KV<String, String>> {
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9._-]*");

  private final Counter ignored = Metrics.counter(Arrivals.class, "ignoredNotifications");

  /** Only an emulator's messages may name a directory of this machine as their bucket. */
  private final boolean localBuckets = PubsubRead.emulator() != null;

  static PTransform<PBegin, PCollection<KV<String, String>>> from(String subscription) {
    return PTransform.compose(
        "Notifications",
        (PBegin input) ->
            input
                .apply("Read", PubsubRead.messages(subscription))
                .apply("KeepNewFiles", ParDo.of(new Notifications())));
  }

  @ProcessElement
  public void process(@Element PubsubMessage message, OutputReceiver<KV<String, String>> out) {
    String bucket = message.getAttribute("bucketId");
    String object = message.getAttribute("objectId");
    if (!"OBJECT_FINALIZE".equals(message.getAttribute("eventType"))
        || bucket == null
        || object == null
        || !Arrivals.isVisibleFile(object)
        || !(localBuckets || BUCKET.matcher(bucket).matches())) {
      ignored.inc();
      return;
    }
    String root = BUCKET.matcher(bucket).matches() ? "gs://" + bucket : bucket;
    String generation = Objects.requireNonNullElse(message.getAttribute("objectGeneration"), "");
    out.output(KV.of(root + "/" + object, generation));
  }
}
