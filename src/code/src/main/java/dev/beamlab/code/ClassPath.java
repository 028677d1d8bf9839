package dev.beamlab.code;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Where the session's classes come from: the kit, what the user has added, and what is generated.
 */
public record ClassPath(Workspace workspace, ClassLoader loader) {
  /** The jars and directories that came neither with the kit nor with the host. */
  public List<Path> added() {
    List<Path> all = new ArrayList<>();
    for (ClassLoader part = loader; part != null; part = part.getParent()) {
      for (URL url : part instanceof URLClassLoader urls ? urls.getURLs() : new URL[0]) {
        Stream.ofNullable(FileUtils.toFile(url)).forEach(file -> all.add(file.toPath()));
      }
    }
    // Stock jshell starts a JVM for snippets, with the user's entries beside ours.
    String started = System.getProperty("java.class.path");
    if (Workspace.on(started).isPresent()) {
      Workspace.usersEntries(started).forEach(entry -> all.add(Path.of(entry)));
    }
    List<Path> kit = workspace.jars();
    Path kitDirectory = kit.get(0).resolveSibling("").resolveSibling("");
    return all.stream()
        .map(entry -> entry.toAbsolutePath().normalize())
        .filter(entry -> Files.exists(entry) && !kit.contains(entry))
        .filter(entry -> !entry.startsWith(workspace.root()) && !entry.startsWith(kitDirectory))
        .distinct()
        .toList();
  }

  /** What was added, what is generated, and the kit's jars. */
  public List<Path> entries() {
    return Stream.of(added(), List.of(workspace.classes()), workspace.jars())
        .flatMap(List::stream)
        .toList();
  }

  /** The jar or directory from which the session takes a class; empty for the JDK's. */
  public Optional<Path> holding(String className) throws IOException {
    String resource = className.replace('.', '/') + ".class";
    List<URL> copies = new ArrayList<>(Stream.ofNullable(loader.getResource(resource)).toList());
    // The first may be the overlay's.
    copies.addAll(Collections.list(loader.getResources(resource)));
    List<Path> entries = new ArrayList<>();
    for (URL copy : copies) {
      String url = copy.toString();
      if (url.matches("(jar:)?file:.*")) {
        String entry = url.substring(0, url.length() - resource.length());
        URL file = new URL(entry.replaceAll("^jar:|!/(META-INF/versions/\\d+/)?$", ""));
        entries.add(FileUtils.toFile(file).toPath().normalize());
      }
    }
    return entries.stream()
        .filter(entry -> !name(entry).equals("overlay.jar"))
        // DirectRunner's jar has copies of many of Beam's other classes.
        .min(Comparator.comparing(entry -> name(entry).startsWith("beam-runners-direct")));
  }

  public static String name(Path entry) {
    return String.valueOf(entry.getFileName());
  }
}
