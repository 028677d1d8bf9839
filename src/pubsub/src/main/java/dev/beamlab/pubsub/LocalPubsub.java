package dev.beamlab.pubsub;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Pub/Sub on this machine, held in memory, that the real PubsubIO can read and write.
 *
 * <pre>{@code
 * try (LocalPubsub pubsub = LocalPubsub.start()) {
 *   String scores = pubsub.subscription("scores");
 *   pubsub.publish("scores", "owl,22", "finch,95");
 *   PCollection<String> lines = p.apply(Sources.subscriptions(scores)).get("scores");
 * }
 * }</pre>
 *
 * <p>While it is open, the system property {@code PUBSUB_EMULATOR_HOST} sends {@code Sources} to
 * it. PubsubIO used directly needs {@link #args}. Every name may be short or a full path.
 *
 * <p>Its address ends in a random key, without which it answers nobody, so other users of the
 * machine cannot read it.
 */
public final class LocalPubsub implements AutoCloseable {
  private static final String PROJECT = "beamlab";
  private static final String EMULATOR_HOST = "PUBSUB_EMULATOR_HOST";
  private static final Pattern NAME = Pattern.compile("[a-zA-Z][-._~%+a-zA-Z0-9]{2,254}");
  private static final long LOOK_MILLIS = 250;

  private final Broker broker = new Broker(InstantSource.system());
  private final String key = "/" + UUID.randomUUID();
  private final ExecutorService answerers = Executors.newCachedThreadPool(LocalPubsub::daemon);
  private final Set<List<Object>> watched = new HashSet<>();
  private final ScheduledExecutorService looker;
  private final HttpServer server;
  private final @Nullable String previousHost;

  private LocalPubsub() throws IOException {
    looker = Executors.newSingleThreadScheduledExecutor(LocalPubsub::daemon);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", new RestApi(broker, key));
    // On the server's own thread, one caller that never finished a request would stop the rest.
    server.setExecutor(answerers);
    // The server's thread is a daemon only if the thread that starts it is.
    CompletableFuture.runAsync(server::start, looker).join();
    previousHost = System.setProperty(EMULATOR_HOST, host());
  }

  /** Starts one on a free loopback port. */
  public static LocalPubsub start() {
    try {
      return new LocalPubsub();
    } catch (IOException e) {
      throw new UncheckedIOException("The local Pub/Sub could not open a loopback port.", e);
    }
  }

  /** The value of {@code PUBSUB_EMULATOR_HOST} for another process: host, port and key. */
  public String host() {
    return authority() + key;
  }

  private String authority() {
    String address = server.getAddress().getAddress().getHostAddress();
    return (address.contains(":") ? "[" + address + "]" : address)
        + ":"
        + server.getAddress().getPort();
  }

  /** The pipeline options that send every use of PubsubIO here, with no credentials. */
  public String[] args() {
    return new String[] {
      "--pubsubRootUrl=http://" + host(),
      "--project=" + PROJECT,
      "--credentialFactoryClass=org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory"
    };
  }

  /** The full path of a topic, which is made if it is new. */
  public String topic(String name) {
    String topic = path("topics", name);
    broker.createTopic(topic);
    return topic;
  }

  /** The full path of a subscription to the topic of the same name. Both are made if new. */
  public String subscription(String name) {
    return subscription(name, name.replace("/subscriptions/", "/topics/"));
  }

  /** The full path of a subscription to {@code topic}. Both are made if new. */
  public String subscription(String name, String topic) {
    String subscription = path("subscriptions", name);
    String wanted = topic(topic);
    broker.subscribe(new Broker.Description(subscription, wanted, RestApi.ACK_DEADLINE_SECONDS));
    String actual = broker.describe(subscription).topic();
    if (!actual.equals(wanted)) {
      throw new IllegalArgumentException(
          subscription + " is a subscription to " + actual + " already. Choose another name.");
    }
    return subscription;
  }

  /** The full paths of all subscriptions, those that a read of a topic has made included. */
  public List<String> subscriptions() {
    return broker.subscriptions().stream().map(Broker.Description::name).toList();
  }

  /** Publishes a message for each payload. Only subscriptions that exist by now will get them. */
  public void publish(String topic, String... payloads) {
    for (String payload : payloads) {
      publish(topic, payload, Map.of());
    }
  }

  /** Publishes one message with attributes. */
  public void publish(String topic, String payload, Map<String, String> attributes) {
    String data = Base64.getEncoder().encodeToString(payload.getBytes(StandardCharsets.UTF_8));
    broker.publish(path("topics", topic), data, attributes);
  }

  /**
   * Makes a directory act as a bucket: from now on, a notification goes to the topic {@code name}
   * when a file under it is written or removed.
   *
   * @return the subscription of the same name
   */
  public synchronized String notifications(String name, String directory) {
    String subscription = subscription(name);
    String topic = broker.describe(subscription).topic();
    Path root = Path.of(directory).toAbsolutePath().normalize();
    try {
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(root + " is not a directory, and cannot be made one.", e);
    }
    if (watched.add(List.of(root, topic))) {
      LocalBucket bucket = new LocalBucket(root, attributes -> publish(topic, "", attributes));
      var unused = looker.scheduleWithFixedDelay(bucket, 0, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }
    return subscription;
  }

  public boolean isOpen() {
    return !looker.isShutdown();
  }

  /** Stops the server and forgets its messages. */
  @Override
  public void close() {
    if (!isOpen()) {
      return;
    }
    if (host().equals(System.getProperty(EMULATOR_HOST))) {
      var unused =
          previousHost == null
              ? System.clearProperty(EMULATOR_HOST)
              : System.setProperty(EMULATOR_HOST, previousHost);
    }
    looker.shutdownNow();
    server.stop(0);
    answerers.shutdownNow();
  }

  @Override
  public String toString() {
    return "Local Pub/Sub at " + authority() + (isOpen() ? "" : " (closed)");
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "local-pubsub");
    thread.setDaemon(true);
    return thread;
  }

  private static String path(String kind, String name) {
    String path = name.contains("/") ? name : "projects/" + PROJECT + "/" + kind + "/" + name;
    if (!path.matches("projects/[^/]+/" + kind + "/" + NAME)) {
      throw new IllegalArgumentException(
          String.format(
              "\"%s\" is not a name for Pub/Sub %s. Use a letter, then at least two letters,"
                  + " digits or dashes.",
              name, kind));
    }
    return path;
  }
}
