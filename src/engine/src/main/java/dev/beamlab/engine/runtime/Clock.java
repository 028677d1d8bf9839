package dev.beamlab.engine.runtime;

import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Processing time: the system's, unless a TestStream has taken it over. */
public final class Clock {
  private volatile @Nullable Instant scripted;

  /** Stops the clock where DirectRunner's test clock starts, so that aligned triggers agree. */
  public void script() {
    scripted = BoundedWindow.TIMESTAMP_MIN_VALUE;
  }

  public boolean isScripted() {
    return scripted != null;
  }

  public void advance(Duration amount) {
    scripted = now().plus(amount);
  }

  public Instant now() {
    Instant time = scripted;
    return time != null ? time : Instant.now();
  }
}
