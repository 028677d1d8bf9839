package dev.beamlab.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What suites share.
 *
 * @param scratch a directory that is removed when the benchmark ends
 * @param home the directory that holds {@code beamlab} and {@code startup.jsh}
 */
record Track(Path scratch, Path home, Inputs inputs, Pattern only, double longer, Report report) {
  /** Starts a comparison of several ways to do one piece of work. */
  Race race(String title) {
    report.begin(title);
    return new Race(this, name -> only.matcher(title + " / " + name).find());
  }

  /** The command that starts beamlab with these arguments. */
  List<String> beamlab(String... arguments) {
    return Stream.concat(Stream.of(home.resolve("beamlab").toString()), Stream.of(arguments))
        .toList();
  }

  /** Multiplies the time for which a JVM repeats its runs. */
  double repeatFactor() {
    return longer * Math.min(1, inputs.scale);
  }

  /** Reports, under the latest race, a ratio that should be {@code target} or more. */
  void atLeast(String what, double ratio, double target) {
    report.target(what, ratio, "≥", target, ratio >= target);
  }

  /** Reports, under the latest race, a ratio that should be {@code target} or less. */
  void atMost(String what, double ratio, double target) {
    report.target(what, ratio, "≤", target, ratio <= target);
  }

  /** Reports, under the latest race, a ratio that has no target. */
  void note(String what, double ratio) {
    report.ratio(what, ratio);
  }
}
