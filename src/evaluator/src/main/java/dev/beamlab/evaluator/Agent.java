package dev.beamlab.evaluator;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Receives the right to redefine classes. The kit's manifest names it as its launcher agent. */
public final class Agent {
  private static volatile @Nullable Instrumentation instrumentation;

  private Agent() {}

  public static void agentmain(@Nullable String arguments, Instrumentation granted) {
    instrumentation = granted;
  }

  /** Puts a jar, and those that its manifest lists, at the end of this JVM's class path. */
  public static void addToClassPath(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      instrumentation().orElseThrow().appendToSystemClassLoaderSearch(file);
    }
    String property = "java.class.path";
    System.setProperty(property, System.getProperty(property) + File.pathSeparator + jar);
  }

  static Optional<Instrumentation> instrumentation() {
    return Optional.ofNullable(instrumentation);
  }
}
