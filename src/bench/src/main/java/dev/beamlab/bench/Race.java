package dev.beamlab.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Times several ways to do one piece of work, and checks that they give the same answer. */
final class Race {
  /**
   * A contender's figures, each NaN if it was not measured.
   *
   * @param seconds the median of its warm runs; infinite if it was cut off
   * @param cold the seconds of its first run in a new JVM
   * @param resident the peak resident bytes of that JVM by the end of that run
   * @param heap the most bytes of heap in use after any collection
   */
  record Result(double seconds, double cold, double resident, double heap) {
    static final Result NONE = new Result(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
  }

  private final Track track;
  private final Report report;
  private final Predicate<String> chosen;
  private final Map<String, Result> results = new HashMap<>();
  private @Nullable String answer;

  Race(Track track, Predicate<String> chosen) {
    this.track = track;
    this.report = track.report();
    this.chosen = chosen;
  }

  /**
   * Runs {@code work} in this JVM, {@code warmUps} times untimed and {@code runs} times timed. It
   * returns its answer, or a digest of it, which must read the same in every run of this race.
   */
  Result time(String contender, int warmUps, int runs, Callable<?> work) throws Exception {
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
    return add(contender, seconds);
  }

  /** Times the job in a JVM of its own. A failure is reported, and the race goes on. */
  Result fork(String contender, Fork.Job job) throws InterruptedException {
    return fork(contender, Fork.USUAL, job);
  }

  Result fork(String contender, Fork fork, Fork.Job job) throws InterruptedException {
    results.put(contender, Result.NONE);
    if (!chosen.test(contender)) {
      return Result.NONE;
    }
    try {
      double repeatFor = fork.repeatFor() * track.repeatFactor();
      Optional<Fork.Outcome> finished = fork.repeatingFor(repeatFor).run(job, track.scratch());
      if (finished.isEmpty()) {
        report.time(contender, "cut off at " + duration(fork.patience()));
        double never = Double.POSITIVE_INFINITY;
        return keep(contender, new Result(never, never, Double.NaN, Double.NaN));
      }
      Fork.Outcome outcome = finished.get();
      outcome.answers().forEach(this::check);
      return add(contender, outcome.warm(), outcome.cold(), outcome.resident(), outcome.heap());
    } catch (IOException | IllegalStateException e) {
      return fail(contender, e);
    }
  }

  /** Times the same work on another input, whose answer differs. */
  Result forkOther(String contender, Fork.Job job) throws InterruptedException {
    return keep(contender, new Race(track, chosen).fork(contender, job));
  }

  /** Adds a contender that was timed elsewhere, as in another process. */
  Result add(String contender, double... seconds) {
    return add(
        contender, Arrays.stream(seconds).boxed().toList(), Double.NaN, Double.NaN, Double.NaN);
  }

  /** The same, where the first time is a cold one. A failure is reported, and the race goes on. */
  void addUses(String contender, Callable<double[]> uses) {
    try {
      List<Double> all = Arrays.stream(uses.call()).boxed().toList();
      add(contender, all.subList(1, all.size()), all.get(0), Double.NaN, Double.NaN);
    } catch (Exception e) {
      fail(contender, e);
    }
  }

  private Result fail(String contender, Exception cause) {
    report.time(contender, "failed");
    report.fail(contender, cause);
    return Result.NONE;
  }

  private Result add(
      String contender, List<Double> warm, double cold, double resident, double heap) {
    List<Double> sorted = warm.stream().sorted().toList();
    int n = sorted.size();
    double median = n == 0 ? cold : (sorted.get((n - 1) / 2) + sorted.get(n / 2)) / 2;
    StringJoiner text = new StringJoiner("; ");
    if (n > 0) {
      long spread = Math.round(50 * (sorted.get(n - 1) - sorted.get(0)) / median);
      text.add(duration(median) + (n == 1 ? " (1 run)" : " ±%d%% (%d)".formatted(spread, n)));
    }
    if (!Double.isNaN(cold)) {
      text.add("cold " + duration(cold));
    }
    if (!Double.isNaN(resident)) {
      text.add("%.0f MB, heap %.0f".formatted(resident / 1e6, heap / 1e6));
    }
    report.time(contender, text.toString());
    return keep(contender, new Result(median, cold, resident, heap));
  }

  /** States that {@code contender} should be at least {@code target} times as fast as a peer. */
  void faster(String contender, String peer, double target) {
    track.atLeast(contender + ", speed over " + peer, seconds(peer) / seconds(contender), target);
  }

  /** States that {@code contender} should take at most {@code target} times a peer's time. */
  void within(String contender, String peer, double target) {
    track.atMost(contender + ", time over " + peer, seconds(contender) / seconds(peer), target);
  }

  /** States that ten times the input should take at most twelve times the time and the memory. */
  void growsLinearly(String large, String small) {
    track.atMost("Tenfold input, time", seconds(large) / seconds(small), 12);
    track.atMost("Tenfold input, memory", result(large).resident / result(small).resident, 12);
  }

  private Result keep(String contender, Result result) {
    results.put(contender, result);
    return result;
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
