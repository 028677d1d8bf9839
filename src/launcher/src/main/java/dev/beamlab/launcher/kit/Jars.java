package dev.beamlab.launcher.kit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.Deflater;

/** Puts jars into the kit. They are replaced, never rewritten: a running session has them open. */
final class Jars {
  static final String OVERLAY = "overlay.jar";

  /**
   * A jar that lists others. The JVM follows its manifest, but javac skips that of a file with this
   * name, and so saves indexing 60,000 classes at every start.
   */
  static final String HIDDEN = "modules";

  private Jars() {}

  /** Copies jars into a directory, and returns their names there. */
  static List<String> copy(List<Path> jars, Path directory) throws IOException {
    Files.createDirectories(directory);
    List<String> names = new ArrayList<>();
    for (Path jar : jars) {
      // Different groups use the same artifact names.
      String name = jar.getFileName().toString();
      while (names.contains(name)) {
        name = "_" + name;
      }
      names.add(name);
      Path copy = directory.resolve(name);
      if (jar.toFile().lastModified() != copy.toFile().lastModified()) {
        Files.deleteIfExists(copy);
        Files.copy(jar, copy, COPY_ATTRIBUTES);
      }
    }
    return names;
  }

  /** Those that the overlay has a copy of. */
  static List<Path> ofBeam(List<Path> jars) {
    return jars.stream()
        .filter(jar -> jar.toFile().getName().matches("beam-(sdks|runners)-.*"))
        .toList();
  }

  /** Writes into a directory the list that hides these jars from javac, and one that shows them. */
  static void hide(List<String> jars, Path directory) throws IOException {
    for (String name : List.of(HIDDEN, "all.jar")) {
      write(directory.resolve(name), Map.of("Class-Path", String.join(" ", jars)), Map.of());
    }
  }

  static void write(Path jar, Map<String, String> attributes, Map<String, byte[]> entries)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    Path partial = jar.resolveSibling(jar.getFileName() + ".part");
    try (JarOutputStream out =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)), manifest)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    Files.move(partial, jar, ATOMIC_MOVE);
  }
}
