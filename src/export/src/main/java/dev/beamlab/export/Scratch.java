package dev.beamlab.export;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The session's scratch directory, which goes when it ends. The project has one of its own. */
record Scratch(Path root) {
  private static final String FOLDER = "scratch/";

  /** What the verb {@code scratch} gives. */
  String path(String name) {
    return root + File.separator + name;
  }

  boolean holds(Object value) {
    return value instanceof String text && text.startsWith(path(""));
  }

  /** The same path from the project's directory. */
  String inProject(String path) {
    return FOLDER + path.substring(path("").length()).replace(File.separatorChar, '/');
  }

  /** Copies the files that a path or a pattern leads to. */
  void copy(String pattern, Project project) throws IOException {
    List<Path> files = Paths.files(pattern);
    if (new File(pattern).isDirectory()) {
      try (Stream<Path> all = Files.walk(Path.of(pattern))) {
        files = all.filter(Files::isRegularFile).toList();
      }
    }
    for (Path file : files) {
      project.add(inProject(file.toString()), Files.readAllBytes(file));
    }
  }
}
