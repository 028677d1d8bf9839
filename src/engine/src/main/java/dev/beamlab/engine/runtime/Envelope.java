package dev.beamlab.engine.runtime;

import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that Beam knows of an element but its value. A step that keeps these as they are passes the
 * same envelope on, and an element in several windows travels once for each.
 */
public record Envelope(Instant timestamp, BoundedWindow window, PaneInfo pane) {
  public static final Envelope DEFAULT =
      new Envelope(BoundedWindow.TIMESTAMP_MIN_VALUE, GlobalWindow.INSTANCE, PaneInfo.NO_FIRING);

  public Envelope at(Instant time) {
    return time.getMillis() == timestamp.getMillis() ? this : new Envelope(time, window, pane);
  }

  public <T> WindowedValue<T> around(@Nullable T value) {
    return WindowedValues.of(value, timestamp, window, pane);
  }
}
