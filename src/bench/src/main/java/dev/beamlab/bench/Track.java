package dev.beamlab.bench;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** What suites share: inputs, a scratch directory, and the report. */
public final class Track {
  private final Path scratch;
  private final Path home;
  private final Inputs inputs;
  private final Pattern only;
  private final double longer;
  private final Report report;

  Track(Path scratch, Path home, Inputs inputs, Pattern only, double longer, Report report) {
    this.scratch = scratch;
    this.home = home;
    this.inputs = inputs;
    this.only = only;
    this.longer = longer;
    this.report = report;
  }

  /** Starts a comparison of several ways to do one piece of work. */
  public Race race(String title) {
    report.begin(title);
    return new Race(this, report, name -> only.matcher(title + " / " + name).find());
  }

  /** A directory that is removed when the benchmark ends. */
  public Path scratch() {
    return scratch;
  }

  /** The directory that holds {@code beamlab} and {@code startup.jsh}. */
  public Path home() {
    return home;
  }

  /** Multiplies the time for which a JVM repeats its runs. */
  double repeatFactor() {
    return longer * Math.min(1, inputs.scale);
  }

  Inputs inputs() {
    return inputs;
  }

  /** Reports, under the latest race, a ratio that should be {@code target} or more. */
  public void atLeast(String what, double ratio, double target) {
    report.target(what, ratio, "≥", target, ratio >= target);
  }

  /** Reports, under the latest race, a ratio that should be {@code target} or less. */
  public void atMost(String what, double ratio, double target) {
    report.target(what, ratio, "≤", target, ratio <= target);
  }

  /** Reports, under the latest race, a ratio that has no target. */
  public void note(String what, double ratio) {
    report.ratio(what, ratio);
  }
}
