package dev.beamlab.session.host;

import dev.beamlab.session.view.View;
import java.time.Duration;
import java.util.OptionalDouble;

/** Where a session's results appear. */
public interface Screen {
  /** A live line for one piece of long work. Closing it removes the line. */
  interface Meter extends AutoCloseable {
    void update(Duration elapsed, long elements, OptionalDouble fraction);

    @Override
    void close();
  }

  void display(View view);

  /** Says something that the user did not ask for but should know. The text is not markup. */
  void notice(String text);

  /** Opened once work has lasted a second. */
  Meter meter();
}
