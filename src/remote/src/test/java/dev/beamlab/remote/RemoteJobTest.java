package dev.beamlab.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.beamlab.session.fixture.LocalSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.PipelineResult.State;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A handle on a job of a cluster that gives scripted answers. */
class RemoteJobTest {
  private static final String HANG_UP = "";
  private static final Queue<String> ANSWERS = new ConcurrentLinkedQueue<>();

  private static LocalSession session;
  private static HttpServer cluster;

  @BeforeAll
  static void open() throws IOException {
    session = new LocalSession();
    cluster = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    cluster.createContext("/", RemoteJobTest::answer);
    cluster.start();
  }

  @AfterAll
  static void close() {
    cluster.stop(0);
    session.close();
  }

  @Test
  void aWaitOutlastsPollsThatFail() {
    RemoteJob job =
        job(
            HANG_UP,
            HANG_UP,
            state("RUNNING"),
            "503 {\"errors\": [\"No leader\"]}",
            "502 <html>",
            state("FINISHED"));
    assertThat(job.waitUntilFinish()).isEqualTo(State.DONE);
    assertThat(ANSWERS).isEmpty();
  }

  @Test
  void aJobThatTheClusterDoesNotKnowIsNotAskedForAgain() {
    RemoteJob job = job("404 {\"errors\": [\"Job not found\"]}", state("FINISHED"));
    assertThatThrownBy(job::waitUntilFinish).hasMessageContaining("Job not found");
  }

  @Test
  void aCancelIsSentAgainAndAcceptsThatTheJobHasEnded() {
    RemoteJob job = job(state("RUNNING"), "503 {}", "409 {}", state("FINISHED"));
    assertThat(job.cancel()).isEqualTo(State.DONE);
  }

  private static RemoteJob job(String... answers) {
    ANSWERS.clear();
    ANSWERS.addAll(List.of(answers));
    Flink flink = new Flink("127.0.0.1:" + cluster.getAddress().getPort(), null, ClusterKeys.NONE);
    var first = new Service.Status("1", "owls", State.RUNNING, "SUBMITTED", Duration.ZERO);
    return new RemoteJob(flink, first, null, session.session());
  }

  private static String state(String word) {
    return "200 {\"jid\": \"1\", \"name\": \"owls\", \"state\": \"" + word + "\"}";
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String answer = ANSWERS.remove();
      if (!answer.equals(HANG_UP)) {
        exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
        exchange.getResponseBody().write(answer.substring(4).getBytes(UTF_8));
      }
    }
  }
}
