package dev.beamlab.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What suites share: inputs, a scratch directory, and the tally of targets. */
public final class Track {
  private final Path scratch;
  private final Path sources;
  private final Path home;
  private int targets;
  private int missed;

  Track(Path scratch, Path sources, Path home) {
    this.scratch = scratch;
    this.sources = sources;
    this.home = home;
  }

  /** Starts a comparison of several ways to do one piece of work. */
  public Race race(String title) {
    System.out.println("\n" + title);
    return new Race(this);
  }

  /** A directory that is removed when the benchmark ends. */
  public Path scratch() {
    return scratch;
  }

  /** The directory that holds {@code beamlab} and {@code startup.jsh}. */
  public Path home() {
    return home;
  }

  /**
   * A file of at least {@code bytes} of real text: whole Java sources, repeated if they run out.
   */
  public Path text(long bytes) throws IOException {
    Path file = scratch.resolve("text-" + bytes + ".txt");
    if (Files.exists(file)) {
      return file;
    }
    if (!Files.isRegularFile(sources)) {
      throw new IOException(
          sources + " is missing. Name a JDK's lib/src.zip, or any zip of texts, with --sources.");
    }
    try (ZipFile zip = new ZipFile(sources.toFile());
        OutputStream out = Files.newOutputStream(file)) {
      long written = 0;
      while (written < bytes) {
        long before = written;
        for (ZipEntry entry : zip.stream().toList()) {
          if (written < bytes) {
            try (InputStream in = zip.getInputStream(entry)) {
              written += in.transferTo(out);
            }
          }
        }
        if (written == before) {
          throw new IOException(sources + " holds no text.");
        }
      }
    }
    return file;
  }

  /** Prints a ratio that should be {@code target} or more. */
  public void atLeast(String what, double ratio, double target) {
    tally(what, ratio, "at least", target, ratio >= target);
  }

  /** Prints a ratio that should be {@code target} or less. */
  public void atMost(String what, double ratio, double target) {
    tally(what, ratio, "at most", target, ratio <= target);
  }

  private void tally(String what, double ratio, String bound, double target, boolean met) {
    targets++;
    missed += met ? 0 : 1;
    System.out.printf(
        Locale.ROOT,
        "  %s: %.2fx (target %s %sx) %s%n",
        what,
        ratio,
        bound,
        target,
        met ? "met" : "MISSED");
  }

  String summary() {
    return (targets - missed) + " of " + targets + " targets met.";
  }
}
