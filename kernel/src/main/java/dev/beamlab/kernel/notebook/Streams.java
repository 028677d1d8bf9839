package dev.beamlab.kernel.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.code.Holders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import org.apache.commons.io.output.WriterOutputStream;
import org.jspecify.annotations.Nullable;

/** The standard streams, which lead from each thread to the cell that started its work. */
final class Streams {
  private record Owner(long order, Outlet outlet) {}

  private static final InheritableThreadLocal<@Nullable Owner> INHERITED =
      new InheritableThreadLocal<>();
  private final Map<String, Owner> byHolder = new ConcurrentHashMap<>();
  private final Input input = new Input();
  private volatile Owner newest;

  /** Takes over {@code System.out} and {@code System.err}, for good. */
  Streams(Outlet beforeAnyCell) throws IOException {
    newest = new Owner(0, beforeAnyCell);
    System.setOut(stream(false));
    System.setErr(stream(true));
  }

  InputStream input() {
    return input;
  }

  /** Starts a cell. */
  void open(Outlet outlet) {
    newest = new Owner(newest.order() + 1, outlet);
    input.line = new ByteArrayInputStream(new byte[0]);
  }

  /** Gives this thread, the threads it starts and a snippet's code to the newest cell. */
  void claim(String holder) {
    INHERITED.set(newest);
    byHolder.put(holder, newest);
  }

  /** The outlet for this thread. */
  Outlet outlet() {
    Owner now = newest;
    Owner creator = INHERITED.get();
    if (now.equals(creator)) {
      return now.outlet();
    }
    // A pool's thread outlives the cell that made it, so ask whose task it is running.
    Optional<Owner> author =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .filter(Holders::isSnippet)
                        .reduce((inner, outer) -> outer))
            .map(type -> byHolder.get(Holders.holderOf(type)));
    if (creator == null || Thread.currentThread() instanceof ForkJoinWorkerThread) {
      return author.orElse(now).outlet();
    }
    return author.filter(cell -> cell.order() > creator.order()).orElse(creator).outlet();
  }

  private PrintStream stream(boolean error) throws IOException {
    Writer text =
        new Writer() {
          @Override
          public void write(char[] characters, int start, int length) {
            outlet().print(new String(characters, start, length), error);
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    OutputStream bytes =
        WriterOutputStream.builder()
            .setWriter(text)
            .setCharset(UTF_8)
            .setWriteImmediately(true)
            .get();
    return new PrintStream(bytes, false, UTF_8) {
      /** A cell that closes a writer over this stream would silence all later cells. */
      @Override
      public void close() {}
    };
  }

  /** Asks the front end for a line whenever the last is used up. */
  private final class Input extends InputStream {
    volatile ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

    @Override
    public int read() throws IOException {
      return filled().read();
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
      return length == 0 ? 0 : filled().read(into, start, length);
    }

    @Override
    public int available() {
      return line.available();
    }

    private InputStream filled() throws IOException {
      if (line.available() == 0) {
        String typed = outlet().readLine().map(text -> text + "\n").orElse("");
        line = new ByteArrayInputStream(typed.getBytes(UTF_8));
      }
      return line;
    }
  }
}
