package dev.beamlab.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import dev.beamlab.bridge.BeamInternals;
import dev.beamlab.remote.shipping.MergedJar;
import dev.beamlab.remote.shipping.StagedFiles;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineResult.State;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A Flink cluster, through its REST API. */
final class Flink implements Service {
  /** The cluster's own answer that a request failed. */
  private static final class Rejection extends IOException {
    private static final long serialVersionUID = 1;

    final int status;

    Rejection(int status, String cause) {
      super(cause);
      this.status = status;
    }
  }

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String VERSION = "1.20";
  private static final String ENVIRONMENT = "/jobmanager/environment";
  private static final int USUAL_PORT = 8081;
  private static final int FORBIDDEN = 403;
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** As in "OpenJDK 64-Bit Server VM - Debian - 17/17.0.15+6". */
  private static final Pattern JAVA = Pattern.compile(" - (?:1\\.)?(\\d+)/");

  private final URI address;
  private final ClusterKeys keys;
  private final @Nullable String savepoints;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();

  /**
   * {@code savepoints} is where a drain saves the job's state, or null for the cluster's choice.
   */
  Flink(String master, @Nullable String savepoints, ClusterKeys keys) {
    this.keys = keys;
    this.savepoints = savepoints;
    try {
      URI given =
          new URI(master.matches("https?://.*") ? master : "http://" + master)
              .parseServerAuthority();
      int port = given.getPort() < 0 ? USUAL_PORT : given.getPort();
      address = new URI(given.getScheme(), null, given.getHost(), port, null, null, null);
    } catch (URISyntaxException e) {
      throw new SessionError(
          "--flinkMaster=" + master + " is not an address.",
          "Give it as HOST:PORT, as in localhost:8081.");
    }
  }

  static SessionError notInSession() {
    return new SessionError(
        "Flink is an extra, and this session does not have it.",
        "Start with ./beamlab --with flink, or set BEAMLAB_WITH=flink in any host.");
  }

  @Override
  public String name() {
    return "Flink at " + address.getAuthority();
  }

  @Override
  public boolean isOnThisMachine() {
    return Set.of("localhost", "127.0.0.1").contains(address.getHost());
  }

  @Override
  public boolean isAlwaysUp() {
    return false;
  }

  @Override
  public void check(Slice slice, StagedFiles staged) throws IOException {
    String version;
    try {
      version = get("/config").path("flink-version").asText();
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      if (e instanceof Rejection rejection && rejection.status == FORBIDDEN) {
        throw new SessionError(
            "Nothing was sent: the cluster at "
                + address.getAuthority()
                + " does not let you in. It may be another user's.",
            "Leave out --flinkMaster to run on a local cluster of your own.");
      }
      // Flink's own client would try for a minute.
      throw new SessionError(
          "Nothing was sent: no Flink cluster answers at " + address.getAuthority() + ".",
          "Check --flinkMaster, or leave it out to run on a local cluster.");
    }
    if (!version.startsWith(VERSION + ".")) {
      throw new SessionError(
          "Nothing was sent: the cluster runs Flink %s, and this session's runner is for %s."
              .formatted(version, VERSION),
          "Use a %s cluster, or export the pipeline and build it with that version's runner."
              .formatted(VERSION));
    }
    Matcher java = JAVA.matcher(get(ENVIRONMENT).at("/jvm/version").asText());
    if (java.find()) {
      staged.requireJava(
          Integer.parseInt(java.group(1)),
          "Fix: run the cluster on Java " + Runtime.version().feature() + ".");
    }
  }

  /** Flink takes a tenth of a second over each file. A local cluster already runs on most. */
  @Override
  public List<Path> arrange(List<Path> kit, Path scratch) throws IOException {
    Set<String> there = new HashSet<>();
    get(ENVIRONMENT).path("classpath").forEach(entry -> there.add(entry.asText()));
    return List.of(
        MergedJar.of(
            kit.stream().filter(jar -> !there.contains(jar.toString())).toList(), scratch));
  }

  @Override
  public String idOf(PipelineResult started) {
    return BeamInternals.flinkJobId(started);
  }

  @Override
  public boolean isRefusal(Throwable failure) {
    return false;
  }

  @Override
  public boolean mayPass(IOException failure) {
    return !(failure instanceof NotNow)
        && (!(failure instanceof Rejection answer) || answer.status >= 500 || answer.status == 429);
  }

  @Override
  public Status status(String id) throws IOException {
    return status(get("/jobs/" + id));
  }

  @Override
  public List<Message> messages(String id) throws IOException {
    List<Message> messages = new ArrayList<>();
    for (JsonNode failure : get("/jobs/" + id + "/exceptions").at("/exceptionHistory/entries")) {
      Instant time = Instant.ofEpochMilli(failure.path("timestamp").asLong());
      messages.add(0, new Message(time, true, failure.path("stacktrace").asText()));
    }
    return messages;
  }

  @Override
  public List<Status> list(@Nullable String name) throws IOException {
    List<Status> found = new ArrayList<>();
    get("/jobs/overview").path("jobs").forEach(job -> found.add(status(job)));
    return found.stream().filter(job -> name == null || job.name().equals(name)).toList();
  }

  @Override
  public void cancel(String id) throws IOException {
    try {
      call("PATCH", "/jobs/" + id + "?mode=cancel", Map.of());
    } catch (Rejection e) {
      // The job has ended in the meantime.
      throw e.status == 409 ? new NotNow(e) : e;
    }
  }

  @Override
  public void drain(String id) throws IOException {
    Map<String, Object> request = new HashMap<>(Map.of("drain", true));
    if (savepoints != null) {
      request.put("targetDirectory", savepoints);
    }
    JsonNode accepted = call("POST", "/jobs/" + id + "/stop", request);
    String operation = "/jobs/" + id + "/savepoints/" + accepted.path("request-id").asText();
    // Only the operation's end tells whether the cluster agreed.
    IOSupplier<JsonNode> poll = () -> Retries.of(this, () -> get(operation), () -> {});
    JsonNode progress = poll.get();
    while (!progress.at("/status/id").asText().equals("COMPLETED")) {
      RemoteJob.pause(pollInterval());
      progress = poll.get();
    }
    JsonNode failure = progress.at("/operation/failure-cause/stack-trace");
    if (!failure.isMissingNode()) {
      throw new IOException(new RemoteTrace(failure.asText()).cause());
    }
  }

  @Override
  public String link(String id) {
    return console() + "#/job/running/" + id + "/overview";
  }

  @Override
  public String stopCommand(String id) {
    return "curl -X PATCH " + console() + "jobs/" + id;
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(300);
  }

  URI address() {
    return address;
  }

  ClusterKeys keys() {
    return keys;
  }

  String console() {
    return address + keys.console();
  }

  boolean answers() {
    try {
      return get("/config").has("flink-version");
    } catch (IOException silent) {
      return false;
    }
  }

  JsonNode get(String path) throws IOException {
    return call("GET", path, Map.of());
  }

  private JsonNode call(String method, String path, Map<String, Object> body) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(address.resolve(keys.owner() + path.substring(1)))
            .timeout(PATIENCE)
            .method(
                method,
                body.isEmpty()
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
            .build();
    try {
      HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() >= 400) {
        throw new Rejection(response.statusCode(), cause(response));
      }
      return JSON.readTree(response.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private static String cause(HttpResponse<byte[]> response) {
    try {
      JsonNode error = JSON.readTree(response.body()).at("/errors/0");
      if (error.isTextual()) {
        return new RemoteTrace(error.asText()).cause();
      }
    } catch (IOException notJson) {
      // A proxy before the cluster answers in its own way.
    }
    return "HTTP " + response.statusCode();
  }

  private static Status status(JsonNode job) {
    String word = job.path("state").asText();
    State state =
        switch (word) {
          case "FINISHED" -> State.DONE;
          case "CANCELED" -> State.CANCELLED;
          case "FAILED" -> State.FAILED;
          default -> State.RUNNING;
        };
    return new Status(
        job.path("jid").asText(),
        job.path("name").asText(),
        state,
        state.isTerminal() ? state.name() : word,
        Duration.ofMillis(job.path("duration").asLong()));
  }
}
