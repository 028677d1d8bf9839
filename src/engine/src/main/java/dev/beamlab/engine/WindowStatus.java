package dev.beamlab.engine;

import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;

/**
 * Where a grouping or stateful step stands.
 *
 * @param watermark the watermark of its input
 * @param earliestWaiting the first window that it holds and the watermark has yet to finish
 * @param droppedCount how many elements arrived after their window had expired
 * @param dropped the first thousand of those
 */
public record WindowStatus(
    String step,
    Instant watermark,
    Optional<BoundedWindow> earliestWaiting,
    long droppedCount,
    List<Dropped> dropped) {
  /** A late element, with the watermark and the processing time at its arrival. */
  public record Dropped(WindowedValue<?> element, Instant watermark, Instant processingTime) {}
}
