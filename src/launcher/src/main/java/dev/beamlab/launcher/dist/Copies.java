package dev.beamlab.launcher.dist;

import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.launcher.boot.Build;
import dev.beamlab.launcher.boot.User;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.kit.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Makes the user's own copies of parts of the beamlab at {@code home}, which may be read-only. */
public record Copies(Path home) {
  /**
   * A place where this user can work on the course: a checkout's own directory, or else a copy in
   * their home. The copy gets the files that it lacks, and none of its own is ever replaced.
   */
  public Path course() throws IOException {
    Path original = home.resolve("notebooks");
    if (!Build.isArchive(home) && Files.isWritable(original)) {
      return original;
    }
    Path copy = User.directory("BEAMLAB_COURSE", User.home().resolve("beamlab-course"));
    try {
      addMissing(original, copy);
    } catch (IOException e) {
      throw new IOException(
          "cannot copy the course to " + copy + " (" + e + "). Name a place in BEAMLAB_COURSE.", e);
    }
    System.err.println("Your copy of the course is in " + copy);
    return copy;
  }

  /** Puts the library, which is not on Maven Central, in a repository: by default the local one. */
  public void installLibrary(@Nullable Path given) throws Exception {
    Repository ours = new Repository(KitJar.directory());
    ours.addDocumentation(home);
    Path theirs = given == null ? ResolverLoader.localRepository(KitJar.path()) : given;
    try (Stream<Path> artifacts = Files.list(ours.root().resolve("dev/beamlab"))) {
      for (Path artifact : artifacts.toList()) {
        Path from = artifact.resolve(KitJar.version());
        replace(from, theirs.resolve(ours.root().relativize(from)));
      }
    }
    System.out.printf(
        "Installed dev.beamlab:beamlab-library:%s, with its sources and Javadoc, and beamlab-engine in %s%n",
        KitJar.version(), theirs.toAbsolutePath());
  }

  /** Maven's notes of where an earlier copy came from would make it refuse this one. */
  private static void replace(Path from, Path to) throws IOException {
    if (Files.exists(to) && Files.isSameFile(from, to)) {
      return;
    }
    FileUtils.deleteDirectory(to.toFile());
    addMissing(from, to);
  }

  /** Copies the files that {@code to} lacks, as new files of the user's that they can change. */
  private static void addMissing(Path from, Path to) throws IOException {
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
