package dev.beamlab.session.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.beamlab.session.text.Text;
import dev.beamlab.session.text.TextViews;
import dev.beamlab.session.view.View;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.OptionalDouble;

/**
 * Prints results to standard output. The width and the progress line come from the controlling
 * terminal: stock jshell runs user code in a process with only a pipe, and progress must stay out
 * of redirected output.
 */
public final class TerminalScreen implements Screen {
  private static final File TERMINAL = new File("/dev/tty");
  private static final int DEFAULT_WIDTH = 100;
  private static final String ERASE = "\033[K";

  @Override
  public void display(View view) {
    System.out.print(TextViews.render(view, width()));
    System.out.flush();
  }

  @Override
  public void notice(String text) {
    System.out.println(Text.safeLines(text));
  }

  @Override
  public Meter meter() {
    int width = width();
    return new Meter() {
      @Override
      public void update(Duration elapsed, long elements, OptionalDouble fraction) {
        String line = TextViews.progress(elapsed, elements, fraction) + " (Ctrl-C stops)";
        draw(ERASE + Text.cut(line, width - 1) + "\r");
      }

      @Override
      public void close() {
        draw(ERASE);
      }
    };
  }

  private static boolean draw(String text) {
    if (!TERMINAL.exists()) {
      return false;
    }
    try (OutputStream out = new FileOutputStream(TERMINAL, true)) {
      out.write(text.getBytes(US_ASCII));
      return true;
    } catch (IOException noTerminal) {
      return false;
    }
  }

  private static int width() {
    String columns = System.getenv("COLUMNS");
    if (draw("")) {
      try {
        Process stty = new ProcessBuilder("stty", "size").redirectInput(TERMINAL).start();
        columns = new String(stty.getInputStream().readAllBytes(), US_ASCII).strip();
        columns = columns.substring(columns.indexOf(' ') + 1);
      } catch (IOException noStty) {
        return DEFAULT_WIDTH;
      }
    }
    return columns != null && columns.matches("[1-9]\\d{1,3}")
        ? Integer.parseInt(columns)
        : DEFAULT_WIDTH;
  }
}
