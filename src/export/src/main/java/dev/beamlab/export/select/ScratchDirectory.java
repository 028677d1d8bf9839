package dev.beamlab.export.select;

import java.io.File;
import java.nio.file.Path;

/** The session's scratch directory, which goes when it ends. The project has one of its own. */
public record ScratchDirectory(Path root) {
  private static final String FOLDER = "scratch/";

  /** What the verb {@code scratch} gives. */
  String path(String name) {
    return root + File.separator + name;
  }

  public boolean holds(Object value) {
    return value instanceof String text && text.startsWith(path(""));
  }

  /** The same path from the project's directory. */
  public String inProject(String path) {
    return FOLDER + path.substring(path("").length()).replace(File.separatorChar, '/');
  }
}
