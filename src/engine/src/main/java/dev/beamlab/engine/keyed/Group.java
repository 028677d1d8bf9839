package dev.beamlab.engine.keyed;

import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.jspecify.annotations.Nullable;

/** What has been gathered for one key in one window. */
final class Group {
  final Object identity;
  final int hash;
  BoundedWindow window;
  long timestamp;
  long count;
  long origin;
  @Nullable Object accumulator;

  /** Where windows merge, the next window of the same key. */
  @Nullable Group next;

  Group(Object identity, int hash, BoundedWindow window, long timestamp, long origin) {
    this.origin = origin;
    this.identity = identity;
    this.hash = hash;
    this.window = window;
    this.timestamp = timestamp;
  }
}
