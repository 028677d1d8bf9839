package dev.beamlab.session.runs;

import dev.beamlab.session.errors.SessionError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.values.WindowedValue;

/** Gathers elements in source order, and refuses while the heap still has room for the session. */
public final class GatheredElements<T> {
  private static final double WORTH_A_COLLECTION = 0.75;
  private static final double TOO_FULL = 0.6;

  private final String verb;
  private final Map<Integer, List<T>> parts = new ConcurrentSkipListMap<>();

  public GatheredElements(String verb) {
    this.verb = verb;
  }

  public Consumer<WindowedValue<T>> part(int number) {
    List<T> part = parts.computeIfAbsent(number, unused -> new ArrayList<>());
    return element -> {
      try {
        part.add(element.getValue());
      } catch (OutOfMemoryError e) {
        throw refusal();
      }
      if (part.size() % 32 == 0 && isAbove(WORTH_A_COLLECTION)) {
        checkLiveHeap();
      }
    };
  }

  /** What the parts were given while {@code look} ran. */
  public List<T> during(Runnable look) {
    try {
      look.run();
    } catch (SessionError failure) {
      throw failure.isOutOfMemory() ? refusal() : failure;
    }
    try {
      List<T> all = new ArrayList<>(parts.values().stream().mapToInt(List::size).sum());
      parts.values().forEach(all::addAll);
      return all;
    } catch (OutOfMemoryError e) {
      throw refusal();
    }
  }

  /** Lets go of what was gathered, and says why. */
  private SessionError refusal() {
    long count = parts.values().stream().mapToLong(List::size).sum();
    parts.clear();
    return new SessionError(
        String.format(
            Locale.ROOT,
            "%s stopped after %,d elements: the result does not fit in this session's %,d MB of memory.",
            verb,
            count,
            Runtime.getRuntime().maxMemory() >> 20),
        "Use take(pc, 1000) for the first few, describe(pc) for a summary, or write it to files.");
  }

  private synchronized void checkLiveHeap() {
    if (isAbove(WORTH_A_COLLECTION)) {
      System.gc();
      if (isAbove(TOO_FULL)) {
        throw refusal();
      }
    }
  }

  private static boolean isAbove(double share) {
    Runtime heap = Runtime.getRuntime();
    return heap.totalMemory() - heap.freeMemory() > share * heap.maxMemory();
  }
}
