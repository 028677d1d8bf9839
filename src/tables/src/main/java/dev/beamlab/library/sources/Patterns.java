package dev.beamlab.library.sources;

import java.io.File;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.io.fs.ResourceId;

/** Matches file patterns, with errors that say what to do. */
@Internal
public final class Patterns {
  /** How to get the classes for Cloud Storage and Pub/Sub. */
  static final String ADD_GOOGLE_CLOUD =
      "Add org.apache.beam:beam-sdks-java-io-google-cloud-platform to the job.";

  /** Reading so small an object in one part costs less than asking whether it has others. */
  private static final long NOT_WORTH_A_REQUEST = 1 << 20;

  private Patterns() {}

  /** The files that match, in order of name. */
  public static List<Metadata> match(String pattern) throws IOException {
    try {
      return FileSystems.match(pattern, EmptyMatchTreatment.ALLOW).metadata().stream()
          .sorted(Comparator.comparing(file -> file.resourceId().toString()))
          .toList();
    } catch (IllegalArgumentException e) {
      throw explained(pattern, e);
    }
  }

  /** As {@link #match}, but no match is an error. */
  public static List<Metadata> matchSome(String pattern) throws IOException {
    List<Metadata> files = match(pattern);
    if (files.isEmpty()) {
      boolean relative = !pattern.contains("://") && !pattern.startsWith("/");
      String where = relative ? " in " + Path.of("").toAbsolutePath() : "";
      throw new IllegalArgumentException("No file matches " + pattern + where + ".");
    }
    return files;
  }

  /**
   * Whether a file may be read in parts, by offsets up to its size. Beam says so of every object in
   * Cloud Storage, but one with {@code Content-Encoding: gzip} is listed with its compressed size
   * and served whole and decompressed. Only an open channel tells the two apart.
   */
  public static boolean hasOffsets(Metadata file) throws IOException {
    if (!file.isReadSeekEfficient() || file.resourceId().getScheme().equals("file")) {
      return file.isReadSeekEfficient();
    } else if (file.sizeBytes() <= NOT_WORTH_A_REQUEST) {
      return false;
    }
    try (ReadableByteChannel channel = FileSystems.open(file.resourceId())) {
      return channel instanceof SeekableByteChannel seekable && seekable.size() == file.sizeBytes();
    }
  }

  /** A file or directory that need not exist. */
  public static ResourceId resource(String path, boolean isDirectory) {
    try {
      return FileSystems.matchNewResource(path, isDirectory);
    } catch (IllegalArgumentException e) {
      throw explained(path, e);
    }
  }

  /** A directory in the form with which the paths of its files start. */
  static String directory(String path) {
    return resource(path.endsWith("/") ? path : path + "/", true).toString();
  }

  /** The last directory before a pattern's first wildcard, as {@link #directory} gives it. */
  static String fixedDirectory(String pattern) {
    String fixed = pattern.split("[*?\\[{]", 2)[0];
    int slash = Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf(File.separatorChar));
    return directory(slash < 0 ? "." : fixed.substring(0, slash + 1));
  }

  /** Throws now, with the remedy, if nothing on the class path can read the pattern. */
  static void requireFileSystem(String pattern) {
    if (pattern.startsWith("gs://")) {
      var unused = resource(pattern, pattern.endsWith("/"));
    }
  }

  private static IllegalArgumentException explained(String path, IllegalArgumentException e) {
    return path.startsWith("gs://") && String.valueOf(e.getMessage()).contains("No filesystem")
        ? new IllegalArgumentException(path + " needs Cloud Storage support. " + ADD_GOOGLE_CLOUD)
        : e;
  }
}
