package dev.beamlab.kernel.jupyter;

import dev.beamlab.kernel.notebook.Assistant;
import dev.beamlab.kernel.notebook.CellError;
import dev.beamlab.kernel.notebook.CellLayout;
import dev.beamlab.kernel.notebook.Notebook;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.RequestType;
import org.dflib.jjava.jupyter.messages.comm.CommOpenCommand;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteInput;
import org.dflib.jjava.jupyter.messages.request.CommInfoRequest;
import org.dflib.jjava.jupyter.messages.request.CompleteRequest;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.dflib.jjava.jupyter.messages.request.HistoryRequest;
import org.dflib.jjava.jupyter.messages.request.InspectRequest;
import org.dflib.jjava.jupyter.messages.request.InterruptRequest;
import org.dflib.jjava.jupyter.messages.request.IsCompleteRequest;
import org.dflib.jjava.jupyter.messages.request.KernelInfoRequest;
import org.dflib.jjava.jupyter.messages.request.ShutdownRequest;
import org.jspecify.annotations.Nullable;

/** Answers each request, between a busy and an idle status. */
final class Requests {
  private final CompletableFuture<Notebook> notebook;
  private final Publisher publisher;
  private final Keyboard keyboard;
  private final Runnable shutDown;
  private final InputHistory history = new InputHistory();
  private int count;
  private @Nullable CellLayout layout;

  Requests(
      CompletableFuture<Notebook> notebook,
      Publisher publisher,
      Keyboard keyboard,
      Runnable shutDown) {
    this.notebook = notebook;
    this.publisher = publisher;
    this.keyboard = keyboard;
    this.shutDown = shutDown;
  }

  /**
   * Waits for a request and answers it.
   *
   * @param shell whether this is the one channel that may use the notebook
   */
  void answerNext(Channel channel, boolean shell) {
    Message<?> message = channel.next().orElse(null);
    if (message == null) {
      return;
    }
    if (!shell || !(message.getContent() instanceof ExecuteRequest cell)) {
      answer(channel, message, () -> content(message, shell));
      return;
    }
    List<Message<?>> queued = new ArrayList<>();
    answer(
        channel,
        message,
        () -> {
          Map<String, Object> reply = execute(message, cell);
          // Whatever arrives after the reply was sent knowing of the failure.
          while (reply.containsKey("ename")
              && cell.shouldStopOnError()
              && !cell.isSilent()
              && channel.hasNext()) {
            channel.next().ifPresent(queued::add);
          }
          return reply;
        });
    for (Message<?> next : queued) {
      Object aborted = Map.of("status", "aborted", "execution_count", count);
      boolean runs = next.getContent() instanceof ExecuteRequest;
      answer(channel, next, () -> runs ? aborted : content(next, true));
    }
  }

  void interrupt() {
    if (notebook.isDone()) {
      notebook.join().interrupt();
    }
  }

  private void answer(Channel channel, Message<?> message, Supplier<Object> content) {
    publisher.publish(message, MessageType.PUBLISH_STATUS, Map.of("execution_state", "busy"));
    if (message.getContent() instanceof RequestType<?> request) {
      Object reply;
      try {
        reply = content.get();
      } catch (RuntimeException | Error e) {
        CellError fault = new CellError(e.getClass().getSimpleName(), "The kernel failed: " + e);
        if (request instanceof ExecuteRequest) {
          publisher.publish(message, MessageType.PUBLISH_ERROR, fault.fields());
        }
        reply = fault.fields("status");
      }
      publisher.flush();
      channel.send(message, request.getReplyType(), reply);
    } else if (message.getContent() instanceof CommOpenCommand comm) {
      layout = Answers.layout(comm).orElse(layout);
      publisher.publish(
          message,
          MessageType.COMM_CLOSE_COMMAND,
          Map.of("comm_id", comm.getCommID(), "data", Map.of()));
    }
    publisher.publish(message, MessageType.PUBLISH_STATUS, Map.of("execution_state", "idle"));
    if (message.getContent() instanceof ShutdownRequest) {
      shutDown.run();
    }
  }

  /** Runs a cell and numbers it. Returns the content of the reply. */
  private Map<String, Object> execute(Message<?> message, ExecuteRequest request) {
    String code = Objects.requireNonNullElse(request.getCode(), "");
    boolean numbered = request.shouldStoreHistory() && !request.isSilent();
    count += numbered ? 1 : 0;
    CellOutlet outlet = new CellOutlet(message, request, count, publisher, keyboard);
    outlet.publish(MessageType.PUBLISH_EXECUTE_INPUT, new PublishExecuteInput(code, count));
    String id = message.getNonNullMetadata().get("cellId") instanceof String given ? given : "";
    if (layout != null) {
      notebook.join().arrange(layout);
      layout = null;
    }
    if (message.getNonNullMetadata().get("deletedCells") instanceof List<?> deleted) {
      notebook.join().delete(deleted.stream().map(String::valueOf).toList());
    }
    Optional<CellError> error =
        notebook
            .join()
            .run(numbered ? "cell " + count : "the code", id.isEmpty() ? null : id, code, outlet);
    outlet.end();
    if (numbered) {
      history.add(count, code, outlet.value().orElse(null));
    }
    Map<String, Object> reply;
    if (error.isPresent()) {
      outlet.publish(MessageType.PUBLISH_ERROR, error.get().fields());
      reply = error.get().fields("status");
    } else {
      Map<String, Object> values = new HashMap<>();
      Objects.requireNonNullElse(request.getUserExpr(), Map.<String, String>of())
          .forEach((name, expression) -> values.put(name, value(message, expression)));
      reply =
          new HashMap<>(Map.of("status", "ok", "payload", List.of(), "user_expressions", values));
    }
    reply.put("execution_count", count);
    return reply;
  }

  private Map<String, Object> value(Message<?> message, String expression) {
    ExecuteRequest silent = new ExecuteRequest(expression, true, false, Map.of(), false, false);
    CellOutlet outlet = new CellOutlet(message, silent, count, publisher, keyboard);
    Optional<CellError> error = notebook.join().run("the expression", null, expression, outlet);
    if (error.isPresent()) {
      return error.get().fields("status");
    }
    String text = outlet.value().orElse("null");
    return Map.of("status", "ok", "data", Map.of("text/plain", text), "metadata", Map.of());
  }

  private Object content(Message<?> message, boolean shell) {
    Object request = message.getContent();
    if (request instanceof KernelInfoRequest) {
      return Answers.kernelInfo();
    } else if (request instanceof InterruptRequest) {
      interrupt();
      return Map.of("status", "ok");
    } else if (request instanceof ShutdownRequest shutdown) {
      interrupt();
      return Map.of("status", "ok", "restart", shutdown.isRestart());
    } else if (request instanceof CommInfoRequest) {
      return Map.of("status", "ok", "comms", Map.of());
    } else if (shell && request instanceof HistoryRequest query) {
      return Map.of("status", "ok", "history", history.find(query));
    } else if (shell && request instanceof CompleteRequest query) {
      return Answers.complete(assistant(), query);
    } else if (shell && request instanceof InspectRequest query) {
      return Answers.inspect(assistant(), query);
    } else if (shell && request instanceof IsCompleteRequest query) {
      return Answers.isComplete(assistant(), query.getCode());
    }
    throw new UnsupportedOperationException(message.getHeader().getType() + " on this channel");
  }

  private Assistant assistant() {
    return notebook.join().assistant();
  }
}
