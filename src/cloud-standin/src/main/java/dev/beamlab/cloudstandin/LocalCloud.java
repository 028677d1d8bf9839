package dev.beamlab.cloudstandin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Serves both APIs on one loopback port. */
public final class LocalCloud implements AutoCloseable {
  private static final String BOUNDARY = "batch_boundary";
  private static final Pattern BATCHED = Pattern.compile("(?m)^([A-Z]+) (http\\S+) HTTP/1.1");

  private final Storage storage = new Storage();
  private final Jobs jobs = new Jobs();
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public LocalCloud() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public Storage storage() {
    return storage;
  }

  public Jobs jobs() {
    return jobs;
  }

  /** The options that keep all of DataflowRunner's calls here, given {@code NO_GCE_CHECK=true}. */
  public List<String> args() {
    return List.of(
        "--runner=DataflowRunner",
        "--credentialFactoryClass=org.apache.beam.sdk.extensions.gcp.auth.NoopCredentialFactory",
        "--gcsEndpoint=" + gcsEndpoint(),
        "--dataflowEndpoint=" + root() + "/",
        "--pubsubRootUrl=" + root());
  }

  public String gcsEndpoint() {
    return root() + "/storage/v1/";
  }

  private String root() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
      InputStream body =
          "gzip".equals(headers.get("content-encoding"))
              ? new GZIPInputStream(exchange.getRequestBody())
              : exchange.getRequestBody();
      Call call =
          new Call(
              exchange.getRequestMethod(), exchange.getRequestURI(), headers, body.readAllBytes());
      Reply reply =
          call.on("POST", "/batch/storage/v1", at -> batch(call)).orElseGet(() -> answer(call));
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      // On a kept connection, the separate writes of head and body would wait for a delayed ACK.
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(
          reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
      if (reply.body().length > 0) {
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Reply answer(Call call) {
    return storage
        .answer(call)
        .or(() -> jobs.answer(call))
        .orElseGet(
            () -> Reply.error(400, "The stand-in has no " + call.method() + " " + call.uri()));
  }

  /** None of the calls that Beam batches has a body that matters. */
  private Reply batch(Call call) {
    StringBuilder parts = new StringBuilder();
    for (Matcher part = BATCHED.matcher(new String(call.body(), UTF_8)); part.find(); ) {
      Reply reply =
          answer(new Call(part.group(1), URI.create(part.group(2)), call.headers(), new byte[0]));
      parts.append(
          String.join(
              "\r\n",
              "--" + BOUNDARY,
              "Content-Type: application/http",
              "",
              "HTTP/1.1 " + reply.status() + " Status",
              "Content-Type: application/json; charset=UTF-8",
              "",
              new String(reply.body(), UTF_8),
              ""));
    }
    parts.append("--" + BOUNDARY + "--\r\n");
    return new Reply(
        200,
        Map.of("Content-Type", "multipart/mixed; boundary=" + BOUNDARY),
        parts.toString().getBytes(UTF_8));
  }
}
