package dev.beamlab.launcher.dist;

import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.launcher.kit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Puts the library, which is not on Maven Central, where the user's builds find it. */
public record LibraryInstall(Path home) {
  /** Copies it into a Maven repository, or with none into the user's local one. */
  public void into(@Nullable Path given) throws Exception {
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
    Copies.addMissing(from, to);
  }
}
