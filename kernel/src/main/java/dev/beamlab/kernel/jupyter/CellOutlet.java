package dev.beamlab.kernel.jupyter;

import dev.beamlab.kernel.notebook.Outlet;
import dev.beamlab.kernel.notebook.OutputLimit;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.util.Optional;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.kernel.display.mime.MIMEType;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteResult;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.jspecify.annotations.Nullable;

/** Sends output to the cell of one request, for as long as its threads have any. */
final class CellOutlet implements Outlet {
  private final Message<?> message;
  private final ExecuteRequest request;
  private final int count;
  private final Publisher publisher;
  private final Keyboard keyboard;
  private final OutputLimit limit = new OutputLimit(this::send);
  private boolean midLine;
  private volatile boolean ended;
  private volatile @Nullable DisplayData result;

  CellOutlet(
      Message<?> message,
      ExecuteRequest request,
      int count,
      Publisher publisher,
      Keyboard keyboard) {
    this.message = message;
    this.request = request;
    this.count = count;
    this.publisher = publisher;
    this.keyboard = keyboard;
  }

  @Override
  public synchronized void print(String text, boolean error) {
    limit.print(text, error);
  }

  @Override
  public synchronized void notice(String text) {
    send("stdout", (midLine ? "\n" : "") + text + "\n");
  }

  @Override
  public void display(DisplayData data) {
    publish(MessageType.PUBLISH_DISPLAY_DATA, data);
  }

  @Override
  public void update(DisplayData data) {
    publish(MessageType.PUBLISH_UPDATE_DISPLAY_DATA, data);
  }

  @Override
  public void result(DisplayData data) {
    result = data;
  }

  @Override
  public Optional<String> readLine() throws IOException {
    if (ended || !request.isStdinEnabled()) {
      throw new SessionError(
          "The code read System.in, but "
              + (ended ? "its cell has ended." : "this front end takes no input."),
          "");
    }
    publisher.flush();
    return keyboard.readLine(message);
  }

  /** The plain form of the cell's value, once it has ended. */
  Optional<String> value() {
    return Optional.ofNullable(result)
        .map(data -> data.getData(MIMEType.TEXT_PLAIN))
        .map(String::valueOf);
  }

  /** Sends what comes last: the end of any output that was cut short, then the value. */
  synchronized void end() {
    ended = true;
    limit.end();
    if (result != null) {
      publish(MessageType.PUBLISH_EXECUTION_RESULT, new PublishExecuteResult(count, result));
    }
  }

  void publish(MessageType<?> type, Object content) {
    if (!request.isSilent()) {
      publisher.publish(message, type, content);
    }
  }

  private void send(String stream, String text) {
    if (!request.isSilent() && !text.isEmpty()) {
      midLine = !text.endsWith("\n");
      publisher.print(message, stream, text);
    }
  }
}
