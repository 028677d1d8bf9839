package dev.beamlab.pubsub;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.beamlab.pubsub.Broker.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The part of Pub/Sub's REST API, version 1, that PubsubIO calls. */
final class RestApi implements HttpHandler {
  static final int ACK_DEADLINE_SECONDS = 10;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PATH =
      Pattern.compile("/v1/(projects/[^/]+/(topics|subscriptions)(/[^/:]+)?)(:\\w+)?");

  /** Pub/Sub's limit of 10 MB a request, with room for Base64. */
  private static final int MAX_BODY = 16 << 20;

  private final Broker broker;
  private final String key;

  /** Every path must start with {@code key}. */
  RestApi(Broker broker, String key) {
    this.key = key;
    this.broker = broker;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      int status = 200;
      Object reply;
      try {
        reply = answer(exchange);
      } catch (Refusal e) {
        status = e.status;
        reply = Map.of("error", Map.of("code", status, "message", String.valueOf(e.getMessage())));
      }
      byte[] body = JSON.writeValueAsBytes(reply);
      exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
      // On a kept connection, the separate writes of head and body would wait for a delayed ACK.
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Object answer(HttpExchange exchange) throws IOException {
    // Browsers send this with every request that could change something.
    if (exchange.getRequestHeaders().containsKey("Origin")) {
      throw new Refusal(403, "Web pages may not call this server.");
    }
    String whole = exchange.getRequestURI().getPath();
    String given = whole.substring(0, Math.min(key.length(), whole.length()));
    if (!MessageDigest.isEqual(key.getBytes(UTF_8), given.getBytes(UTF_8))) {
      throw new Refusal(403, "This server is private. Its owner has the address from host().");
    }
    String rest = whole.substring(key.length());
    Matcher path = PATH.matcher(rest);
    if (!path.matches()) {
      throw new Refusal(404, "There is nothing at " + rest + ".");
    }
    String name = path.group(1);
    String call =
        exchange.getRequestMethod()
            + " "
            + path.group(2)
            + (path.group(3) == null ? "" : "/*")
            + (path.group(4) == null ? "" : path.group(4));
    JsonNode body = body(exchange);
    switch (call) {
      case "GET topics" -> {
        List<Map<String, String>> topics =
            broker.topics().stream()
                .filter(topic -> topic.startsWith(name + "/"))
                .map(topic -> Map.of("name", topic))
                .toList();
        return Map.of("topics", topics);
      }
      case "GET subscriptions" -> {
        return Map.of(
            "subscriptions",
            broker.subscriptions().stream().filter(s -> s.name().startsWith(name + "/")).toList());
      }
      case "PUT topics/*" -> {
        requireNew(broker.createTopic(name), name);
        return Map.of("name", name);
      }
      case "GET topics/*" -> {
        broker.requireTopic(name);
        return Map.of("name", name);
      }
      case "POST topics/*:publish" -> {
        return Map.of("messageIds", publish(name, body.path("messages")));
      }
      case "PUT subscriptions/*" -> {
        int deadline = Math.max(ACK_DEADLINE_SECONDS, body.path("ackDeadlineSeconds").asInt());
        var description = new Broker.Description(name, body.path("topic").asText(), deadline);
        requireNew(broker.subscribe(description), name);
        return description;
      }
      case "GET subscriptions/*" -> {
        return broker.describe(name);
      }
      case "POST subscriptions/*:pull" -> {
        return Map.of("receivedMessages", broker.pull(name, body.path("maxMessages").asInt(1)));
      }
      case "POST subscriptions/*:acknowledge" -> broker.acknowledge(name, ackIds(body));
      case "POST subscriptions/*:modifyAckDeadline" ->
          broker.extend(name, ackIds(body), body.path("ackDeadlineSeconds").asInt());
      case "DELETE topics/*" -> broker.deleteTopic(name);
      case "DELETE subscriptions/*" -> broker.unsubscribe(name);
      default -> throw new Refusal(400, "The local Pub/Sub does not offer " + call + ".");
    }
    return Map.of();
  }

  private List<String> publish(String topic, JsonNode messages) {
    List<String> ids = new ArrayList<>();
    for (JsonNode message : messages) {
      Map<String, String> attributes = new HashMap<>();
      message
          .path("attributes")
          .fields()
          .forEachRemaining(entry -> attributes.put(entry.getKey(), entry.getValue().asText()));
      ids.add(broker.publish(topic, message.path("data").asText(), attributes));
    }
    return ids;
  }

  private static List<String> ackIds(JsonNode body) {
    List<String> ids = new ArrayList<>();
    body.path("ackIds").forEach(id -> ids.add(id.asText()));
    return ids;
  }

  private static void requireNew(boolean isNew, String name) {
    if (!isNew) {
      throw new Refusal(409, name + " exists already.");
    }
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    boolean gzipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    InputStream raw = exchange.getRequestBody();
    try (InputStream in = gzipped ? new GZIPInputStream(raw) : raw) {
      byte[] body = in.readNBytes(MAX_BODY + 1);
      if (body.length > MAX_BODY) {
        throw new Refusal(400, "The request is larger than " + MAX_BODY + " bytes.");
      }
      return JSON.readTree(body);
    } catch (JsonProcessingException | ZipException e) {
      throw new Refusal(400, "The request's body is not JSON.");
    }
  }
}
