package dev.beamlab.engine.keyed;

import dev.beamlab.engine.store.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.values.KV;

/**
 * Counts elements by key in bounded memory. When there are too many keys the rarest are forgotten,
 * so a count can be low, but never high.
 */
final class HotKeys {
  private static final int REPORTED = 10;
  private static final int KEPT = 4096;

  private final Map<Object, Long> counts = new HashMap<>();

  synchronized void add(Object identity, long elements) {
    counts.merge(identity, elements, Long::sum);
    if (counts.size() > 4 * KEPT) {
      List<KV<Object, Long>> kept = largest(KEPT);
      counts.clear();
      kept.forEach(count -> counts.put(count.getKey(), count.getValue()));
    }
  }

  private List<KV<Object, Long>> largest(int limit) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(limit)
        .map(count -> KV.of(count.getKey(), count.getValue()))
        .toList();
  }

  synchronized List<KV<Object, Long>> top(Keys keys) {
    List<KV<Object, Long>> top = new ArrayList<>();
    try {
      for (KV<Object, Long> count : largest(REPORTED)) {
        top.add(KV.of(keys.keyOf(count.getKey()), count.getValue()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return top;
  }
}
