package dev.beamlab.kernel.notebook;

import dev.beamlab.evaluator.libraries.MavenArtifacts;
import dev.beamlab.evaluator.libraries.PomFragments;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dflib.jjava.jupyter.kernel.util.PathsHandler;

/** The magics that add to the class path. */
final class LibraryMagics {
  private final MavenArtifacts maven;
  private final List<Path> sources = new ArrayList<>();

  LibraryMagics(MavenArtifacts maven, Path kitSources) throws IOException {
    this.maven = maven;
    try (Stream<Path> jars = Files.list(kitSources)) {
      jars.forEach(sources::add);
    }
  }

  /** The source jars of the kit, and of the artifacts that were added. */
  List<Path> sources() {
    return Stream.concat(sources.stream(), maven.sources().stream()).toList();
  }

  /** Adds the jars that match, and those in the directories that match. Returns their paths. */
  List<String> addJars(List<String> patterns) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Path match : matches(patterns)) {
      try (Stream<Path> files = Files.isDirectory(match) ? Files.list(match) : Stream.of(match)) {
        files
            .filter(file -> file.equals(match) || file.toString().endsWith(".jar"))
            .sorted()
            .forEach(jars::add);
      }
    }
    return add(jars);
  }

  /** Adds the jars and class directories that match. Returns their paths. */
  List<String> addEntries(List<String> patterns) throws IOException {
    return add(matches(patterns));
  }

  void addRepository(List<String> idAndUrl) {
    if (idAndUrl.size() != 2 || !idAndUrl.get(1).matches("(https?|file):.+")) {
      throw new SessionError(
          "%mavenRepo needs a name and a URL.",
          "For example: %mavenRepo confluent https://packages.confluent.io/maven/");
    }
    maven.addRepository(idAndUrl.get(0), idAndUrl.get(1));
  }

  /** Adds artifacts and all that they depend on. */
  void addArtifacts(List<String> arguments) {
    maven.add(withoutOptions(arguments));
  }

  /** Adds the dependencies that a POM gives these scopes, or with none, compile and runtime. */
  void addPom(Path pom, List<String> scopes) {
    maven.addPom(pom, withoutOptions(scopes));
  }

  /** The same for a POM, or pieces of one, as text. */
  void addPom(String xml, List<String> scopes) throws IOException {
    Path pom = Files.createTempFile("beamlab-", ".pom");
    try {
      addPom(Files.writeString(pom, PomFragments.complete(xml)), scopes);
    } finally {
      Files.delete(pom);
    }
  }

  private List<String> add(List<Path> entries) throws IOException {
    maven.classPath().add(entries, true).forEach(maven::sayHidden);
    return entries.stream().map(Path::toString).toList();
  }

  /** IJava's {@code --from} and {@code --verbose} choose nothing here. */
  private static List<String> withoutOptions(List<String> arguments) {
    List<String> rest = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (!arguments.get(i).startsWith("-") && (i == 0 || !arguments.get(i - 1).equals("--from"))) {
        rest.add(arguments.get(i));
      }
    }
    return rest;
  }

  private static List<Path> matches(List<String> patterns) {
    List<Path> all = new ArrayList<>();
    for (String pattern : patterns) {
      Path fixed = Path.of(pattern.replaceFirst("[^/]*[*?].*", "")).toAbsolutePath();
      List<Path> found = List.of();
      if (Files.exists(fixed)) {
        found = pattern.matches(".*[*?].*") ? PathsHandler.resolveGlobs(pattern) : List.of(fixed);
      }
      if (found.isEmpty()) {
        throw new SessionError(
            "No file matches " + pattern + ".",
            "Paths start from " + Path.of("").toAbsolutePath() + ".");
      }
      found.stream().map(path -> path.toAbsolutePath().normalize()).sorted().forEach(all::add);
    }
    return all;
  }
}
