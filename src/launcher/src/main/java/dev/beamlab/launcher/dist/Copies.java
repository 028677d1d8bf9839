package dev.beamlab.launcher.dist;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Copies out of a directory that may be read-only. */
final class Copies {
  private Copies() {}

  /** Copies the files that {@code to} lacks, as new files of the user's that they can change. */
  static void addMissing(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path copy = to.resolve(from.relativize(file));
      if (Files.notExists(copy, LinkOption.NOFOLLOW_LINKS)) {
        Files.createDirectories(copy.resolveSibling(""));
        try (InputStream in = Files.newInputStream(file)) {
          Files.copy(in, copy);
        }
      }
    }
  }

  /** Those under a directory, in order, less the hidden ones such as Jupyter's checkpoints. */
  static List<Path> files(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !root.relativize(file).toString().matches("(.*[/\\\\])?\\..*"))
          .sorted()
          .toList();
    }
  }
}
