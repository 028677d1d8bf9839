package dev.beamlab.bench;

import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * What suites share.
 *
 * @param scratch a directory that is removed when the benchmark ends
 * @param longer multiplies the time for which a JVM repeats its runs
 */
record Track(
    Path scratch, Programs programs, Inputs inputs, Pattern only, double longer, Report report) {
  /** Starts a comparison of several ways to do one piece of work. */
  Race race(String title) {
    report.begin(title);
    return new Race(this, title);
  }
}
