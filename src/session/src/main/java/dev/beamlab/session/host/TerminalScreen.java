package dev.beamlab.session.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import dev.beamlab.views.text.TextViews;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Prints results to standard output. The width and the progress line come from the controlling
 * terminal: stock jshell runs user code in a process with only a pipe, and progress must stay out
 * of redirected output.
 */
public final class TerminalScreen implements Screen {
  private static final File TERMINAL = new File("/dev/tty");
  private static final Size USUAL_SIZE = new Size(24, 100);
  private static final int HEADING_LINES = 4;
  private static final String ERASE = "\033[K";
  private static final String ERASE_BELOW = "\033[J";

  private record Size(int rows, int columns) {}

  /** Whether a progress line or a live view lies under the cursor, where a print would land. */
  private final AtomicBoolean drawn = new AtomicBoolean();

  /** The live view, for the progress line to draw again after a print has erased it. */
  private volatile String liveFrame = "";

  @Override
  public void display(View view) {
    System.out.print(TextViews.render(view, size().columns()));
    System.out.flush();
  }

  @Override
  public void notice(String text) {
    System.out.println(Text.safeLines(text));
  }

  /** Stock jshell has closed this process's streams by now. */
  @Override
  public void farewell(String text) {
    boolean stock = System.getProperty("sun.java.command", "").startsWith("jdk.jshell.");
    if (!stock || !draw(Text.safeLines(text).replace("\n", "\r\n") + "\r\n")) {
      Screen.super.farewell(text);
    }
  }

  @Override
  public Meter meter() {
    int width = size().columns();
    Optional<PrintGuard> guard = guardPrints();
    return new Meter() {
      @Override
      public void update(Duration elapsed, long elements, OptionalDouble fraction) {
        String line = TextViews.progress(elapsed, elements, fraction) + " (Ctrl-C stops)";
        drawForNow(ERASE + Text.cut(line, width - 1) + "\r" + (drawn.get() ? "" : liveFrame));
      }

      @Override
      public void close() {
        guard.ifPresent(PrintGuard::close);
        draw(ERASE);
      }
    };
  }

  /**
   * Draws below the progress line and puts the cursor back, so that nothing has to be counted to
   * erase it. Only the last view goes to standard output.
   */
  @Override
  public Live live() {
    Live lastOnly = Screen.super.live();
    Size size = size();
    Optional<PrintGuard> guard = guardPrints();
    return new Live() {
      @Override
      public void update(View view) {
        lastOnly.update(view);
        int width = size.columns() - 1;
        List<String> lines = TextViews.render(view, width).lines().toList();
        // The cursor cannot return to a line that has scrolled away.
        int room = Math.max(1, size.rows() - 2);
        StringBuilder frame = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
          if (i < Math.min(HEADING_LINES, room) || lines.size() - i <= room - HEADING_LINES) {
            frame.append("\r\n").append(Text.cut(lines.get(i), width)).append(ERASE);
          }
        }
        liveFrame = frame + ERASE_BELOW + "\033[" + Math.min(room, lines.size()) + "A\r";
        drawForNow(liveFrame);
      }

      @Override
      public void close() {
        guard.ifPresent(PrintGuard::close);
        liveFrame = "";
        erase();
        lastOnly.close();
      }
    };
  }

  private Optional<PrintGuard> guardPrints() {
    return draw("") ? Optional.of(new PrintGuard(this::erase)) : Optional.empty();
  }

  private void drawForNow(String text) {
    draw(text);
    drawn.set(true);
  }

  private void erase() {
    if (drawn.getAndSet(false)) {
      draw(ERASE_BELOW);
    }
  }

  private static boolean draw(String text) {
    if (!TERMINAL.exists()) {
      return false;
    }
    try (OutputStream out = new FileOutputStream(TERMINAL, true)) {
      out.write(text.getBytes(UTF_8));
      return true;
    } catch (IOException noTerminal) {
      return false;
    }
  }

  private static Size size() {
    String size = "24 " + System.getenv("COLUMNS");
    if (draw("")) {
      try {
        Process stty = new ProcessBuilder("stty", "size").redirectInput(TERMINAL).start();
        size = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
      } catch (IOException noStty) {
        return USUAL_SIZE;
      }
    }
    String[] parts = size.split(" ", 2);
    return size.matches("\\d{1,4} [1-9]\\d{1,3}")
        ? new Size(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]))
        : USUAL_SIZE;
  }
}
