package dev.beamlab.evaluator;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Where the Maven that built a kit has its global settings and its local repository, so that what
 * is fetched later comes through the same mirror. A kit from an archive has no such note.
 */
public final class MavenSetup {
  public static final String FILE = "maven.properties";

  private MavenSetup() {}

  /** Called inside Maven. */
  public static void note(Path kitDirectory) throws IOException {
    Properties setup = new Properties();
    for (String name : List.of("maven.home", "maven.repo.local")) {
      String path = System.getProperty(name);
      if (path != null) {
        setup.setProperty(name, Path.of(path).toAbsolutePath().toString());
      }
    }
    try (Writer out = Files.newBufferedWriter(kitDirectory.resolve(FILE))) {
      setup.store(out, null);
    }
  }

  /** The noted system properties that this JVM has no value of its own for. */
  public static Map<String, String> read(Path kitDirectory) {
    Properties setup = new Properties();
    if (Files.exists(kitDirectory.resolve(FILE))) {
      try (Reader in = Files.newBufferedReader(kitDirectory.resolve(FILE))) {
        setup.load(in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Map<String, String> properties = new HashMap<>();
    for (String name : setup.stringPropertyNames()) {
      properties.put(name, System.getProperty(name, setup.getProperty(name)));
    }
    return properties;
  }
}
