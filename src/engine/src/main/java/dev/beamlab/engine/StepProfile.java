package dev.beamlab.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one step did. The time and hot keys are gathered only by a profiled run.
 *
 * @param step the full name of a primitive, or of a read, combine or reshuffle taken whole
 * @param time spent in the step itself, summed over all threads
 * @param hotKeys for a step that works by key, the ten with most elements, most first
 */
public record StepProfile(
    String step, long elementsIn, long elementsOut, java.time.Duration time, List<HotKey> hotKeys) {
  /** A key and how many elements had it. */
  public record HotKey(@Nullable Object key, long elements) {}
}
