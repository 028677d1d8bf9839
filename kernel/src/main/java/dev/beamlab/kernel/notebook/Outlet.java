package dev.beamlab.kernel.notebook;

import java.io.IOException;
import java.util.Optional;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/**
 * Where one run of a cell shows its output and asks for input. Any thread may call, at any time.
 */
public interface Outlet {
  /** What code printed. An outlet may cut a flood short. */
  void print(String text, boolean error);

  /** A line from the session, which is never cut. */
  void notice(String text);

  void display(DisplayData data);

  /** Replaces the output that has the same display id. */
  void update(DisplayData data);

  /** The value of the cell's last expression. */
  void result(DisplayData data);

  /** A line without its end; empty at the end of the input. */
  Optional<String> readLine() throws IOException;
}
