package dev.beamlab.library.sources;

import java.io.Serializable;
import org.joda.time.Duration;
import org.jspecify.annotations.Nullable;

/** How often directories are listed, and after how long with nothing new the watching ends. */
record Polling(Duration interval, @Nullable Duration quiet) implements Serializable {
  static final Polling DEFAULT = new Polling(Duration.standardSeconds(1), null);

  Polling every(Duration newInterval) {
    if (newInterval.getMillis() <= 0) {
      throw new IllegalArgumentException("The interval must be positive, not " + newInterval + ".");
    }
    return new Polling(newInterval, quiet);
  }

  Polling untilQuietFor(Duration newQuiet) {
    return new Polling(interval, newQuiet);
  }

  /** A new file takes up to two intervals to be seen, so a shorter quiet time would miss it. */
  @Override
  public @Nullable Duration quiet() {
    Duration least = interval.multipliedBy(3);
    return quiet == null || quiet.isLongerThan(least) ? quiet : least;
  }
}
