package dev.beamlab.session.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Where a session's results appear. */
public interface Screen {
  /** A live line for one piece of long work. Closing it removes the line. */
  interface Meter extends AutoCloseable {
    void update(Duration elapsed, long elements, OptionalDouble fraction);

    @Override
    void close();
  }

  /** One output that is drawn again in place. Closing it leaves the last view standing. */
  interface Live extends AutoCloseable {
    void update(View view);

    @Override
    void close();
  }

  void display(View view);

  /** A screen that cannot redraw shows only the last view, once it is known to be the last. */
  default Live live() {
    return new Live() {
      private @Nullable View last;

      @Override
      public void update(View view) {
        last = view;
      }

      @Override
      public void close() {
        if (last != null) {
          display(last);
        }
      }
    };
  }

  /** Whether a {@link Live} output may be drawn again after its snippet has ended. */
  default boolean redrawsLater() {
    return false;
  }

  /** Draws again the outputs that an edit has outdated, if this screen keeps any. */
  default void refresh() {}

  /** Whether to do that after each cell. */
  default void refreshAlways(boolean always) {
    notice("Old outputs are not drawn again here. Each new look is up to date.");
  }

  /** Says something as the session ends, when its usual output may be gone. */
  default void farewell(String text) {
    new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8)
        .println(Text.safeLines(text));
  }

  /** Says something that the user did not ask for but should know. The text is not markup. */
  void notice(String text);

  /** Opened once work has lasted a second. */
  Meter meter();
}
