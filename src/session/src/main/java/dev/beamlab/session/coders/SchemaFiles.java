package dev.beamlab.session.coders;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Checks the files that a user names. */
final class SchemaFiles {
  private SchemaFiles() {}

  static List<Path> existing(List<Path> files, String example) {
    List<Path> absolute = files.stream().map(file -> file.toAbsolutePath().normalize()).toList();
    for (Path file : absolute) {
      if (!Files.isRegularFile(file)) {
        throw new IllegalArgumentException(
            "There is no file %s. Give the path of a schema file, as in %s."
                .formatted(file, example));
      }
    }
    return absolute.stream().distinct().toList();
  }
}
