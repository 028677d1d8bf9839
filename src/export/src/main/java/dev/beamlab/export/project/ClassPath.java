package dev.beamlab.export.project;

import dev.beamlab.session.host.Workspace;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the session's classes come from. */
public record ClassPath(Workspace workspace, ClassLoader loader) {
  /** What the user has added, by a magic or {@code /env}. */
  List<Path> added() {
    List<Path> added = new ArrayList<>();
    for (URL url : loader instanceof URLClassLoader own ? own.getURLs() : new URL[0]) {
      Path entry = path(url.toString());
      if (!entry.startsWith(workspace.root()) && !added.contains(entry)) {
        added.add(entry);
      }
    }
    return added;
  }

  /** All that a job may use: none of beamlab but its library. */
  public List<Path> forJobs() {
    return Stream.of(added(), List.of(workspace.classes()), workspace.jars())
        .flatMap(List::stream)
        .filter(jar -> !name(jar).matches("beamlab-(?!library).*"))
        .toList();
  }

  /** The jar or directory that holds a top-level class; empty for the JDK's. */
  Optional<Path> holding(String className) throws IOException {
    String resource = className.replace('.', '/') + ".class";
    List<URL> copies = new ArrayList<>(Stream.ofNullable(loader.getResource(resource)).toList());
    // The first may be the overlay's.
    copies.addAll(Collections.list(loader.getResources(resource)));
    return copies.stream()
        .map(URL::toString)
        .filter(url -> url.matches("(jar:)?file:.*"))
        .map(url -> url.substring(0, url.length() - resource.length()))
        .map(url -> path(url.replaceAll("^jar:|!/(META-INF/versions/\\d+/)?$", "")))
        .filter(entry -> !name(entry).equals("overlay.jar"))
        // DirectRunner's jar has copies of many of Beam's other classes.
        .min(Comparator.comparing(entry -> name(entry).startsWith("beam-runners-direct")));
  }

  static String name(Path entry) {
    return String.valueOf(entry.getFileName());
  }

  private static Path path(String url) {
    try {
      return Path.of(new URI(url)).normalize();
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(url, e);
    }
  }
}
