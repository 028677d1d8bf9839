package dev.beamlab.kernel.jupyter;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.reply.InputReply;
import org.dflib.jjava.jupyter.messages.request.InputRequest;

/** Asks the front end for lines of input, in a way that an interrupt can give up. */
final class Keyboard {
  private static final long POLL_MILLIS = 10;

  /** What a console sends for Ctrl-D. */
  private static final String END_OF_INPUT = "\u0004";

  private final Channel channel;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> Kernel.daemon("stdin", work));

  Keyboard(Channel channel) {
    this.channel = channel;
  }

  Optional<String> readLine(Message<?> request) throws IOException {
    AtomicBoolean wanted = new AtomicBoolean(true);
    try {
      return thread.submit(() -> ask(request, wanted)).get();
    } catch (InterruptedException e) {
      wanted.set(false);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    }
  }

  private Optional<String> ask(Message<?> request, AtomicBoolean wanted)
      throws InterruptedException {
    // These answer questions that were given up.
    while (channel.hasNext()) {
      channel.next();
    }
    channel.send(request, MessageType.INPUT_REQUEST, new InputRequest("", false));
    while (wanted.get()) {
      if (!channel.hasNext()) {
        Thread.sleep(POLL_MILLIS);
      } else if (channel.next().map(Message::getContent).orElse(null) instanceof InputReply reply) {
        return Optional.ofNullable(reply.getValue()).filter(line -> !line.equals(END_OF_INPUT));
      }
    }
    return Optional.empty();
  }
}
