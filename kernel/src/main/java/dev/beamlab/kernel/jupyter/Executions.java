package dev.beamlab.kernel.jupyter;

import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.Notebook;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.kernel.display.mime.MIMEType;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteInput;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;

/** Runs the cells that a front end sends, and numbers them. */
final class Executions {
  private final Publisher publisher;
  private final Keyboard keyboard;
  private final InputHistory history;
  private int count;

  Executions(Publisher publisher, Keyboard keyboard, InputHistory history) {
    this.publisher = publisher;
    this.keyboard = keyboard;
    this.history = history;
  }

  /** Returns the content of the reply. */
  Map<String, Object> run(Notebook notebook, Message<?> message, ExecuteRequest request) {
    String code = Objects.requireNonNullElse(request.getCode(), "");
    boolean numbered = request.shouldStoreHistory() && !request.isSilent();
    count += numbered ? 1 : 0;
    CellOutlet outlet = new CellOutlet(message, request, count, publisher, keyboard);
    outlet.publish(MessageType.PUBLISH_EXECUTE_INPUT, new PublishExecuteInput(code, count));
    String id = message.getNonNullMetadata().get("cellId") instanceof String given ? given : "";
    Optional<CellError> error =
        notebook.run(
            numbered ? "cell " + count : "the code", id.isEmpty() ? null : id, code, outlet);
    outlet.end();
    if (numbered) {
      Optional<Object> text = outlet.value().map(data -> data.getData(MIMEType.TEXT_PLAIN));
      history.add(count, code, text.map(String::valueOf).orElse(null));
    }
    Map<String, Object> reply;
    if (error.isPresent()) {
      outlet.publish(MessageType.PUBLISH_ERROR, Answers.error(error.get()));
      reply = Answers.failed(error.get());
    } else {
      Map<String, Object> values = new HashMap<>();
      Objects.requireNonNullElse(request.getUserExpr(), Map.<String, String>of())
          .forEach((name, expression) -> values.put(name, value(notebook, message, expression)));
      reply =
          new HashMap<>(Map.of("status", "ok", "payload", List.of(), "user_expressions", values));
    }
    reply.put("execution_count", count);
    return reply;
  }

  /** The reply to a cell that was queued behind one that failed. */
  Map<String, Object> aborted() {
    return Map.of("status", "aborted", "execution_count", count);
  }

  private Map<String, Object> value(Notebook notebook, Message<?> message, String expression) {
    ExecuteRequest silent = new ExecuteRequest(expression, true, false, Map.of(), false, false);
    CellOutlet outlet = new CellOutlet(message, silent, count, publisher, keyboard);
    Optional<CellError> error = notebook.run("the expression", null, expression, outlet);
    if (error.isPresent()) {
      return Answers.failed(error.get());
    }
    Object text = outlet.value().orElse(new DisplayData("null")).getData(MIMEType.TEXT_PLAIN);
    return Map.of("status", "ok", "data", Map.of("text/plain", text), "metadata", Map.of());
  }
}
