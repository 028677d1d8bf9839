package dev.beamlab.evaluator.libraries;

import eu.maveniverse.maven.mima.context.Context;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Finds the user's local Maven repository, as their settings have it. */
public record LocalRepository(Path kit) implements Callable<Path> {
  @Override
  public Path call() {
    try (Context maven = MavenResolver.context(kit)) {
      return maven.repositorySystemSession().getLocalRepository().getBasedir().toPath();
    }
  }
}
