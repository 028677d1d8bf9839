package dev.beamlab.bench;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Times several ways to do one piece of work, and checks that they give the same answer. */
public final class Race {
  /** The median of a contender's timed runs, and the most heap that survived a collection. */
  public record Result(double seconds, long peakBytes) {}

  private final Track track;
  private final Map<String, Result> results = new HashMap<>();
  private @Nullable Object answer;

  Race(Track track) {
    this.track = track;
  }

  /**
   * Runs {@code work} {@code warmUps} times untimed and {@code runs} times timed. It returns its
   * answer, or a digest of it, which must equal that of every other run in this race.
   */
  public Result time(String contender, int warmUps, int runs, Callable<?> work) throws Exception {
    for (int i = 0; i < warmUps; i++) {
      check(contender, work.call());
    }
    System.gc();
    double[] seconds = new double[runs];
    long peak;
    try (HeapPeak heap = new HeapPeak()) {
      for (int i = 0; i < runs; i++) {
        long start = System.nanoTime();
        Object found = work.call();
        seconds[i] = (System.nanoTime() - start) / 1e9;
        check(contender, found);
      }
      peak = heap.bytes();
    }
    return report(contender, seconds, peak);
  }

  /** Adds a contender that was timed elsewhere, as in another process. */
  public Result add(String contender, double... seconds) {
    return report(contender, seconds.clone(), 0);
  }

  /** States that {@code contender} should be at least {@code target} times as fast as a peer. */
  public void faster(String contender, String peer, double target) {
    track.atLeast(contender + ", speed over " + peer, seconds(peer) / seconds(contender), target);
  }

  /** States that {@code contender} should take at most {@code target} times a peer's time. */
  public void within(String contender, String peer, double target) {
    track.atMost(contender + ", time over " + peer, seconds(contender) / seconds(peer), target);
  }

  private Result report(String contender, double[] seconds, long peak) {
    Arrays.sort(seconds);
    int n = seconds.length;
    Result result = new Result((seconds[(n - 1) / 2] + seconds[n / 2]) / 2, peak);
    results.put(contender, result);
    System.out.printf(
        Locale.ROOT,
        "  %-34s %10.2f ms  (%.2f to %.2f, %d runs)%s%n",
        contender,
        result.seconds() * 1e3,
        seconds[0] * 1e3,
        seconds[n - 1] * 1e3,
        n,
        peak == 0 ? "" : "  heap " + (peak >> 20) + " MB");
    return result;
  }

  private double seconds(String contender) {
    Result result = results.get(contender);
    if (result == null) {
      throw new IllegalArgumentException(contender + " has not been timed: " + results.keySet());
    }
    return result.seconds();
  }

  private void check(String contender, Object found) {
    if (answer == null) {
      answer = found;
    } else if (!answer.equals(found)) {
      throw new IllegalStateException(
          String.format("%s answered %.300s, not %.300s", contender, found, answer));
    }
  }
}
