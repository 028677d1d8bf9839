package dev.beamlab.kernel.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.views.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Optional;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/** The process's own streams, as they were when this was made. */
public final class ConsoleOutlet implements Outlet {
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));

  @Override
  public void print(String text, boolean error) {
    (error ? err : out).print(text);
  }

  @Override
  public void notice(String text) {
    out.println(text);
  }

  @Override
  public void display(DisplayData data) {
    out.println(Text.safeLines(Displays.text(data).stripTrailing()));
  }

  @Override
  public void update(DisplayData data) {
    display(data);
  }

  @Override
  public void result(DisplayData data) {
    display(data);
  }

  /** The next character typed, or -1 at the end of the input. An escape sequence counts as one. */
  public int readKey() throws IOException {
    int key = in.read();
    while (key == '\033' && in.ready()) {
      in.skip(1);
    }
    return key;
  }

  @Override
  public Optional<String> readLine() throws IOException {
    return Optional.ofNullable(in.readLine());
  }
}
