package dev.beamlab.library.sources;

import java.io.IOException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcpOptions;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubIO;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubJsonClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubOptions;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** PubsubIO's read of one topic or subscription, sent to an emulator if one is named. */
@Internal
public final class PubsubRead<T> extends PTransform<PBegin, PCollection<T>> {
  private static final String EMULATOR_HOST = "PUBSUB_EMULATOR_HOST";

  private final PubsubIO.Read<T> read;
  private final String path;

  private PubsubRead(PubsubIO.Read<T> read, String path) {
    super("Sources.Pubsub");
    this.read = PubsubPaths.isTopic(path) ? read.fromTopic(path) : read.fromSubscription(path);
    this.path = path;
  }

  static PTransform<PBegin, PCollection<String>> strings(String path) {
    return new PubsubRead<>(PubsubIO.readStrings(), path);
  }

  public static PTransform<PBegin, PCollection<PubsubMessage>> messages(String path) {
    return new PubsubRead<>(PubsubIO.readMessagesWithAttributes(), path);
  }

  /** Reads Cloud Storage's notifications, and gives the path and generation of new objects. */
  static PTransform<PBegin, PCollection<KV<String, String>>> notifications(String subscription) {
    return compose(
        "Notifications",
        (PBegin input) ->
            input
                .apply("Read", messages(subscription))
                .apply("KeepNewFiles", ParDo.of(new KeepNewFiles())));
  }

  /** The emulator's host and port. A JVM cannot set its own environment, hence the property. */
  private static @Nullable String emulator() {
    String host = System.getProperty(EMULATOR_HOST, System.getenv(EMULATOR_HOST));
    return host == null || host.isBlank() ? null : host;
  }

  @Override
  public PCollection<T> expand(PBegin input) {
    String emulator = emulator();
    if (emulator == null) {
      return input.apply("Read", read);
    }
    // A topic is read through a new subscription, which PubsubIO makes in the job's project.
    GcpOptions options = input.getPipeline().getOptions().as(GcpOptions.class);
    if (PubsubPaths.isTopic(path) && options.getProject() == null) {
      options.setProject(path.split("/", 3)[1]);
    }
    return input.apply("Read", read.withClientFactory(new EmulatorClients(emulator)));
  }

  /** Clients with options of their own, so that the job's credentials never go to the emulator. */
  private record EmulatorClients(String host) implements PubsubClient.PubsubClientFactory {
    @Override
    public PubsubClient newClient(
        @Nullable String timestampAttribute, @Nullable String idAttribute, PubsubOptions options)
        throws IOException {
      return newClient(timestampAttribute, idAttribute, options, null);
    }

    @Override
    public PubsubClient newClient(
        @Nullable String timestampAttribute,
        @Nullable String idAttribute,
        PubsubOptions jobOptions,
        @Nullable String rootUrl)
        throws IOException {
      PubsubOptions options = PipelineOptionsFactory.as(PubsubOptions.class);
      options.setCredentialFactoryClass(NoopCredentialFactory.class);
      options.setPubsubRootUrl(host.contains("://") ? host : "http://" + host);
      return PubsubJsonClient.FACTORY.newClient(timestampAttribute, idAttribute, options);
    }

    @Override
    public String getKind() {
      return "Emulator";
    }
  }

  private static final class KeepNewFiles extends DoFn<PubsubMessage, KV<String, String>> {
    private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9._-]*");

    private final Counter ignored = Metrics.counter(Arrivals.class, "ignoredNotifications");

    /** Only an emulator's messages may name a directory of this machine as their bucket. */
    private final boolean localBuckets = emulator() != null;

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
}
