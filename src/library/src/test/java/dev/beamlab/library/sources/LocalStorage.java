package dev.beamlab.library.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** As much of Cloud Storage's JSON API, on loopback, as Beam's gs:// file system needs. */
final class LocalStorage implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PATH =
      Pattern.compile(".*/v1/b/([^/]+)(/o)?(?:/([^/]+))?(?:/rewriteTo/b/([^/]+)/o/([^/]+))?");

  private record Reply(int status, Object body) {}

  /** Objects by "bucket/name". */
  final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();

  private final HttpServer server;
  private final Consumer<String> onFinalize;

  LocalStorage(Consumer<String> onFinalize) throws IOException {
    this.onFinalize = onFinalize;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/storage/v1/";
  }

  void put(String key, byte[] bytes) {
    objects.put(key, bytes);
    onFinalize.accept(key);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean gzipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
      var in = exchange.getRequestBody();
      byte[] body = (gzipped ? new GZIPInputStream(in) : in).readAllBytes();
      Reply reply = answer(exchange, body);
      byte[] bytes = reply.body instanceof byte[] raw ? raw : JSON.writeValueAsBytes(reply.body);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(reply.status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private Reply answer(HttpExchange exchange, byte[] body) throws IOException {
    URI uri = exchange.getRequestURI();
    if (uri.getPath().startsWith("/batch")) {
      exchange.getResponseHeaders().set("Content-Type", "multipart/mixed; boundary=part");
      return new Reply(200, batch(new String(body, UTF_8)).getBytes(UTF_8));
    } else if (uri.getPath().startsWith("/finish/")) {
      String key = uri.getPath().substring("/finish/".length());
      put(key, body);
      return new Reply(200, describe(key));
    } else if (uri.getPath().startsWith("/upload/")) {
      String key = match(uri).group(1) + "/" + JSON.readTree(body).path("name").asText();
      String next = URI.create(endpoint()).resolve("/finish/" + key).toString();
      exchange.getResponseHeaders().set("Location", next);
      return new Reply(200, Map.of());
    } else if (parameter(uri, "alt").equals("media")) {
      byte[] bytes = objects.get(key(match(uri), 1, 3));
      String range = exchange.getRequestHeaders().getFirst("Range");
      if (bytes == null || range == null) {
        return bytes == null ? missing() : new Reply(200, bytes);
      }
      int from = Integer.parseInt(range.replaceAll("bytes=(\\d+)-.*", "$1"));
      String given = "bytes " + from + "-" + (bytes.length - 1) + "/" + bytes.length;
      exchange.getResponseHeaders().set("Content-Range", given);
      return new Reply(206, Arrays.copyOfRange(bytes, from, bytes.length));
    }
    return call(exchange.getRequestMethod(), uri);
  }

  private String batch(String requests) throws IOException {
    StringBuilder replies = new StringBuilder();
    Matcher request = Pattern.compile("(?m)^(GET|POST|DELETE) (\\S+)").matcher(requests);
    while (request.find()) {
      Reply reply = call(request.group(1), URI.create(request.group(2)));
      replies.append("--part\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 ");
      replies.append(reply.status).append(" X\r\nContent-Type: application/json\r\n\r\n");
      replies.append(JSON.writeValueAsString(reply.body)).append("\r\n");
    }
    return replies + "--part--\r\n";
  }

  private Reply call(String method, URI uri) {
    Matcher path = match(uri);
    if (path.group(3) == null) {
      String prefix = path.group(1) + "/" + parameter(uri, "prefix");
      List<?> items =
          objects.keySet().stream().filter(k -> k.startsWith(prefix)).map(this::describe).toList();
      return new Reply(200, path.group(2) == null ? Map.of() : Map.of("items", items));
    }
    String key = key(path, 1, 3);
    if (!objects.containsKey(key)) {
      return missing();
    } else if (path.group(4) != null) {
      put(key(path, 4, 5), objects.get(key));
      return new Reply(200, Map.of("done", true));
    } else if (method.equals("DELETE")) {
      objects.remove(key);
      return new Reply(200, Map.of());
    }
    return new Reply(200, describe(key));
  }

  private Map<String, String> describe(String key) {
    String[] parts = key.split("/", 2);
    String size = Integer.toString(objects.getOrDefault(key, new byte[0]).length);
    String time = "2024-01-01T00:00:00.000Z";
    return Map.of(
        "bucket",
        parts[0],
        "name",
        parts[1],
        "size",
        size,
        "generation",
        "1",
        "metageneration",
        "1",
        "timeCreated",
        time,
        "updated",
        time);
  }

  private static Reply missing() {
    return new Reply(404, Map.of("error", Map.of("code", 404, "message", "Not found")));
  }

  private static Matcher match(URI uri) {
    Matcher path = PATH.matcher(uri.getRawPath());
    if (!path.matches()) {
      throw new IllegalArgumentException(uri.toString());
    }
    return path;
  }

  private static String key(Matcher path, int bucket, int name) {
    return path.group(bucket) + "/" + URLDecoder.decode(path.group(name), UTF_8);
  }

  private static String parameter(URI uri, String name) {
    Matcher found = Pattern.compile("(?:^|&)" + name + "=([^&]*)").matcher("" + uri.getRawQuery());
    return found.find() ? URLDecoder.decode(found.group(1), UTF_8) : "";
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
