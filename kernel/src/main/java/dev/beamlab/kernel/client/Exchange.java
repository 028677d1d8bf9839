package dev.beamlab.kernel.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** All that a kernel has sent so far because of one request. */
public final class Exchange {
  /** A message's type, such as {@code stream}, and its content. */
  public record Message(String type, JsonNode content) {}

  private final List<Message> messages = new ArrayList<>();
  private boolean answered;
  private boolean idle;

  Exchange() {}

  /** Whether the reply has come, and the kernel has gone idle. */
  public boolean isDone() {
    return answered && idle;
  }

  public List<Message> messages() {
    return List.copyOf(messages);
  }

  /** The content of each message of a type. */
  public List<JsonNode> all(String type) {
    return messages.stream()
        .filter(each -> each.type().equals(type))
        .map(Message::content)
        .toList();
  }

  public JsonNode reply() {
    return messages.stream().filter(Exchange::isReply).findAny().orElseThrow().content();
  }

  public String status() {
    return reply().path("status").asText();
  }

  /** What a reader would see: streams, the plain form of displays, and errors, in order. */
  public String text() {
    return messages.stream().map(Exchange::text).collect(Collectors.joining());
  }

  boolean isAnswered() {
    return answered;
  }

  void add(Message message) {
    messages.add(message);
    answered |= isReply(message);
    idle |= message.content().path("execution_state").asText().equals("idle");
  }

  private static boolean isReply(Message message) {
    return message.type().endsWith("_reply");
  }

  private static String text(Message message) {
    JsonNode content = message.content();
    return switch (message.type()) {
      case "stream" -> content.path("text").asText();
      case "display_data", "execute_result" -> content.path("data").path("text/plain").asText();
      case "error" -> content.path("evalue").asText();
      default -> "";
    };
  }
}
