package dev.beamlab.bridge;

import java.io.Closeable;
import java.io.IOException;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.runners.AppliedPTransform;

/** What Beam's sinks and runners know, and have no public way to ask. */
public final class BeamInternals {
  private static final PrivateNames BEAM = new PrivateNames("org.apache.beam.");
  private static final Member<FileBasedSink.OutputFileHints> HINTS =
      BEAM.declare("sdk.io.FileBasedSink", "WritableByteChannelFactory writableByteChannelFactory");
  private static final Member<AppliedPTransform<?, ?, ?>> DIRECT_STEP =
      BEAM.declare("runners.direct.ParDoEvaluator", "AppliedPTransform transform");
  private static final Member<Object> FLINK_JOB =
      BEAM.declare("runners.flink.FlinkDetachedRunnerResult", "JobClient jobClient");

  private static final PrivateNames PUBSUB = new PrivateNames("org.apache.beam.sdk.io.gcp.pubsub.");
  private static final Member<Object> CLIENTS =
      PUBSUB.declare("PubsubUnboundedSource", "PubsubClientFactory pubsubFactory");
  private static final Member<Closeable> NEW_CLIENT =
      PUBSUB.declare(
          "PubsubClient$PubsubClientFactory",
          "PubsubClient newClient(String, String, PubsubOptions)");
  private static final Member<Object> UNSUBSCRIBE =
      PUBSUB.declare("PubsubClient", "void deleteSubscription(SubscriptionPath)");
  private static final Member<String> PUBSUB_OPTION =
      PUBSUB.declare("PubsubOptions", "String getPubsubRootUrl()");

  private static final PrivateNames FLINK = new PrivateNames("org.apache.flink.");
  private static final Member<Object> FLINK_JOB_ID =
      FLINK.declare("core.execution.JobClient", "JobID getJobID()");

  private BeamInternals() {}

  /** What a sink's compression adds to the names of its files. */
  public static FileBasedSink.OutputFileHints fileHints(FileBasedSink<?, ?, ?> sink) {
    return HINTS.get(sink);
  }

  /** Takes the result of a job that FlinkRunner has started and not waited for. */
  public static String flinkJobId(PipelineResult started) {
    return FLINK_JOB_ID.get(FLINK_JOB.get(started)).toString();
  }

  /** Deletes a subscription with a client like the one that a Pub/Sub source made it with. */
  static void unsubscribe(Object source, PipelineOptions options, Object subscription)
      throws IOException {
    Object pubsub = options.as(PUBSUB_OPTION.owner().asSubclass(PipelineOptions.class));
    try (Closeable client = NEW_CLIENT.get(CLIENTS.get(source), null, null, pubsub)) {
      UNSUBSCRIBE.call(client, subscription);
    }
  }

  /** The step that one of DirectRunner's ParDo evaluators runs. */
  static String directStepName(Object evaluator) {
    return DIRECT_STEP.get(evaluator).getFullName();
  }
}
