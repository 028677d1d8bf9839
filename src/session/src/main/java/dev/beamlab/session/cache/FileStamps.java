package dev.beamlab.session.cache;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MatchResult;

/** The names, sizes and times of the files behind each pattern, as they were when first read. */
public final class FileStamps {
  private static final String PENDING = "";

  private final Map<String, String> stamps = new ConcurrentHashMap<>();

  /** Notes patterns that a run is about to read. */
  public void reading(List<String> patterns) {
    for (String pattern : patterns) {
      // Taking the stamp matches the pattern, and so comes back here.
      if (stamps.putIfAbsent(pattern, PENDING) == null) {
        stamps.put(pattern, stamp(pattern));
      }
    }
  }

  /** Takes on the stamps of a cache that the run read instead of the files. */
  void include(FileStamps upstream) {
    stamps.putAll(upstream.stamps);
  }

  /** A pattern whose files are no longer the same. */
  Optional<String> changed() {
    return stamps.keySet().stream()
        .sorted()
        .filter(pattern -> !stamp(pattern).equals(stamps.get(pattern)))
        .findFirst();
  }

  private static String stamp(String pattern) {
    try {
      MatchResult match = FileSystems.match(pattern);
      if (match.status() == MatchResult.Status.NOT_FOUND) {
        return "none";
      }
      return match.metadata().stream()
          .map(file -> file.resourceId() + " " + file.sizeBytes() + " " + file.lastModifiedMillis())
          .sorted()
          .toList()
          .toString();
    } catch (IOException e) {
      return "unreadable at " + System.nanoTime();
    }
  }
}
