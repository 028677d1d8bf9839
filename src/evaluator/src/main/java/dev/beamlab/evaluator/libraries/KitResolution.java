package dev.beamlab.evaluator.libraries;

import eu.maveniverse.maven.mima.context.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.DependencyRequest;

/**
 * Resolves artifacts in one graph with all of the kit's, which stand at its root and so keep their
 * versions. Gives the files that the kit lacks.
 */
public record KitResolution(Path kit, List<String> wanted, List<String> excluded)
    implements Callable<List<Path>> {
  /** A line of Maven's list of the kit: group, artifact, type, perhaps classifier, and version. */
  private static final Pattern LISTED = Pattern.compile("(?m)^ +(\\S+):(compile|runtime)\\b");

  /** The kit has slf4j-simple, and slf4j takes one backend. */
  private static final List<Exclusion> BACKENDS =
      Stream.of(
              "slf4j-jdk14",
              "slf4j-log4j12",
              "slf4j-reload4j",
              "slf4j-nop",
              "log4j-slf4j-impl",
              "log4j-slf4j2-impl",
              "logback-classic")
          .map(name -> new Exclusion("*", name, "*", "*"))
          .toList();

  /** Extras load in any order, so those that share a jar must agree on its version. */
  private static final List<Dependency> SHARED =
      Stream.of("com.github.luben:zstd-jni:1.5.7-3")
          .map(name -> new Dependency(new DefaultArtifact(name), ""))
          .toList();

  @Override
  public List<Path> call() throws Exception {
    List<Dependency> had = kitsOwn();
    List<Dependency> roots = new ArrayList<>(had);
    List<Exclusion> without = new ArrayList<>(BACKENDS);
    for (String name : excluded) {
      String[] parts = name.split(":", -1);
      without.add(new Exclusion(parts[0], parts[1], "*", "*"));
    }
    for (String artifact : wanted) {
      roots.add(new Dependency(new DefaultArtifact(artifact), "runtime", false, without));
    }
    List<String> names = had.stream().map(each -> each.getArtifact().toString()).toList();
    try (Context maven = MavenResolver.context(kit)) {
      DependencyRequest request =
          new DependencyRequest(
              new CollectRequest(roots, SHARED, maven.remoteRepositories()),
              (node, parents) -> !names.contains(String.valueOf(node.getArtifact())));
      // Some POMs name their makers' own repositories, which the user did not ask to trust.
      DefaultRepositorySystemSession session =
          new DefaultRepositorySystemSession(maven.repositorySystemSession())
              .setIgnoreArtifactDescriptorRepositories(true);
      return maven
          .repositorySystem()
          .resolveDependencies(session, request)
          .getArtifactResults()
          .stream()
          .filter(result -> !result.getArtifact().getExtension().equals("pom"))
          .map(result -> result.getArtifact().getFile().toPath())
          .toList();
    }
  }

  private List<Dependency> kitsOwn() throws IOException {
    List<Exclusion> all = List.of(new Exclusion("*", "*", "*", "*"));
    List<Dependency> listed = new ArrayList<>();
    Matcher line = LISTED.matcher(Files.readString(kit.resolveSibling("artifacts.txt")));
    while (line.find()) {
      if (!line.group(1).startsWith("dev.beamlab:")) {
        listed.add(new Dependency(new DefaultArtifact(line.group(1)), "runtime", false, all));
      }
    }
    return listed;
  }
}
