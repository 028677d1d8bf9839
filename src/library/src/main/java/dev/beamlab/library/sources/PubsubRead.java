package dev.beamlab.library.sources;

import java.io.IOException;
import org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory;
import org.apache.beam.sdk.extensions.gcp.options.GcpOptions;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubIO;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubJsonClient;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubMessage;
import org.apache.beam.sdk.io.gcp.pubsub.PubsubOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** PubsubIO's read of one topic or subscription, sent to an emulator if one is named. */
final class PubsubRead<T> extends PTransform<PBegin, PCollection<T>> {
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

  static PTransform<PBegin, PCollection<PubsubMessage>> messages(String path) {
    return new PubsubRead<>(PubsubIO.readMessagesWithAttributes(), path);
  }

  /** The emulator's host and port. A JVM cannot set its own environment, hence the property. */
  static @Nullable String emulator() {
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
      options.setProject(PubsubPaths.project(path));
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
}
