package dev.beamlab.launcher.dist;

import dev.beamlab.launcher.boot.Build;
import dev.beamlab.launcher.boot.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The notebooks of the beamlab at {@code home}. */
public record Course(Path home) {
  /**
   * A place where this user can work on them: a checkout's own directory, or else a copy in their
   * home. The copy gets the files that it lacks, and none of its own is ever replaced.
   */
  public Path writable() throws IOException {
    Path original = home.resolve("notebooks");
    if (!Build.isArchive(home) && Files.isWritable(original)) {
      return original;
    }
    Path copy = User.directory("BEAMLAB_COURSE", User.home().resolve("beamlab-course"));
    try {
      Copies.addMissing(original, copy);
    } catch (IOException e) {
      throw new IOException(
          "cannot copy the course to " + copy + " (" + e + "). Name a place in BEAMLAB_COURSE.", e);
    }
    System.err.println("Your copy of the course is in " + copy);
    return copy;
  }
}
