package dev.beamlab.engine.state;

import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts numbers, in order to know the least. */
final class Tally {
  private final NavigableMap<Long, Integer> counts = new TreeMap<>();
  private final long none;

  /** Numbers from {@code none} up are not counted. */
  Tally(long none) {
    this.none = none;
  }

  void move(long from, long to) {
    if (from != to) {
      if (from < none) {
        counts.computeIfPresent(from, (number, count) -> count == 1 ? null : count - 1);
      }
      if (to < none) {
        counts.merge(to, 1, Integer::sum);
      }
    }
  }

  long least() {
    return counts.isEmpty() ? none : counts.firstKey();
  }

  void clear() {
    counts.clear();
  }
}
