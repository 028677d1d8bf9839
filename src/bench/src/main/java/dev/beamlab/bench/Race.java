package dev.beamlab.bench;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Times several ways to do one piece of work, and checks that they give the same answer. */
final class Race {
  /**
   * A contender's figures, each NaN if it was not measured.
   *
   * @param warm the seconds of each warm run
   * @param cold the seconds of its first run in a new JVM; infinite if it was cut off
   * @param resident the peak resident bytes of that JVM by the end of that run
   * @param heap the most bytes of heap in use after any collection
   */
  record Result(List<Double> warm, double cold, double resident, double heap)
      implements Serializable {
    static final Result NONE = of(Double.NaN);

    static Result of(double cold, double... warm) {
      return new Result(Arrays.stream(warm).boxed().toList(), cold, Double.NaN, Double.NaN);
    }

    /** The median of the warm runs, or with none the cold one. */
    double seconds() {
      List<Double> sorted = warm.stream().sorted().toList();
      int n = sorted.size();
      return n == 0 ? cold : (sorted.get((n - 1) / 2) + sorted.get(n / 2)) / 2;
    }

    String text() {
      StringJoiner text = new StringJoiner("; ");
      int n = warm.size();
      if (n > 0) {
        long spread = Math.round(50 * (Collections.max(warm) - Collections.min(warm)) / seconds());
        text.add(duration(seconds()) + (n == 1 ? " (1 run)" : " ±%d%% (%d)".formatted(spread, n)));
      }
      if (!Double.isNaN(cold)) {
        text.add("cold " + duration(cold));
      }
      if (!Double.isNaN(resident)) {
        text.add("%.0f MB, heap %.0f".formatted(resident / 1e6, heap / 1e6));
      }
      return text.toString();
    }
  }

  private final Track track;
  private final Report report;
  private final String title;
  private final Map<String, Result> results = new HashMap<>();
  private @Nullable String answer;

  Race(Track track, String title) {
    this.track = track;
    this.report = track.report();
    this.title = title;
  }

  /**
   * Runs {@code work} in this JVM, {@code warmUps} times untimed and {@code runs} times timed. It
   * returns its answer, or a digest of it, which must read the same in every run of this race.
   */
  void time(String contender, int warmUps, int runs, Callable<?> work) throws Exception {
    for (int i = 0; i < warmUps; i++) {
      check(work.call());
    }
    System.gc();
    double[] seconds = new double[runs];
    for (int i = 0; i < runs; i++) {
      long start = System.nanoTime();
      Object found = work.call();
      seconds[i] = (System.nanoTime() - start) / 1e9;
      check(found);
    }
    add(contender, seconds);
  }

  /** Times the job in a JVM of its own. A failure is reported, and the race goes on. */
  Result fork(String contender, Fork.Job job) throws InterruptedException {
    return fork(contender, Fork.USUAL, job);
  }

  Result fork(String contender, Fork fork, Fork.Job job) throws InterruptedException {
    results.put(contender, Result.NONE);
    if (track.only().matcher(title + " / " + contender).find()) {
      try {
        Optional<Fork.Outcome> outcome =
            fork.repeatingFor(fork.repeatFor() * track.longer()).run(job, track.scratch());
        if (outcome.isEmpty()) {
          report.time(contender, "cut off at " + duration(fork.patience()));
          results.put(contender, Result.of(Double.POSITIVE_INFINITY));
        } else {
          outcome.get().answers().forEach(this::check);
          add(contender, outcome.get().result());
        }
      } catch (IOException | IllegalStateException e) {
        fail(contender, e);
      }
    }
    return result(contender);
  }

  /** Times the same work on another input, whose answer differs. */
  void forkOther(String contender, Fork.Job job) throws InterruptedException {
    results.put(contender, new Race(track, title).fork(contender, job));
  }

  /** Adds a contender that was timed elsewhere, as in another process. */
  void add(String contender, double... seconds) {
    add(contender, Result.of(Double.NaN, seconds));
  }

  private void add(String contender, Result result) {
    report.time(contender, result.text());
    results.put(contender, result);
  }

  /** Adds times of which the first is a cold one. A failure is reported, and the race goes on. */
  void addUses(String contender, Callable<double[]> uses) {
    try {
      double[] all = uses.call();
      add(contender, Result.of(all[0], Arrays.copyOfRange(all, 1, all.length)));
    } catch (Exception e) {
      fail(contender, e);
    }
  }

  private void fail(String contender, Exception cause) {
    report.time(contender, "failed");
    report.fail(contender, cause);
  }

  /** States that {@code contender} should be at least {@code target} times as fast as a peer. */
  void faster(String contender, String peer, double target) {
    report.atLeast(contender + ", speed over " + peer, seconds(peer) / seconds(contender), target);
  }

  /** States that {@code contender} should take at most {@code target} times a peer's time. */
  void within(String contender, String peer, double target) {
    report.atMost(contender + ", time over " + peer, seconds(contender) / seconds(peer), target);
  }

  /** States that ten times the input should take at most twelve times the time and the memory. */
  void growsLinearly(String large, String small) {
    report.atMost("Tenfold input, time", seconds(large) / seconds(small), 12);
    report.atMost("Tenfold input, memory", result(large).resident / result(small).resident, 12);
  }

  /** States that ten times the input should need little more of the heap. */
  void staysFlat(String large, String small) {
    report.atMost("Tenfold input, heap", result(large).heap / result(small).heap, 1.5);
  }

  private double seconds(String contender) {
    return result(contender).seconds();
  }

  private Result result(String contender) {
    Result result = results.get(contender);
    if (result == null) {
      throw new IllegalArgumentException(contender + " has not been timed: " + results.keySet());
    }
    return result;
  }

  private static String duration(double seconds) {
    return seconds < 1 ? Report.number(seconds * 1e3) + " ms" : Report.number(seconds) + " s";
  }

  private void check(Object found) {
    if (answer == null) {
      answer = found.toString();
    } else if (!answer.equals(found.toString())) {
      throw new IllegalStateException("The answer %.300s is not %.300s".formatted(found, answer));
    }
  }
}
