package dev.beamlab.kernel.notebook;

import dev.beamlab.code.ClassPath;
import dev.beamlab.evaluator.libraries.ClassPathEditor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds classes by their simple names, imported or not. Reads each jar's list on first need. */
final class ClassIndex {
  private static final Pattern HIDDEN =
      Pattern.compile(
          "/(vendor|repackaged|shaded|internal|impl|AutoValue_|AutoOneOf_)"
              + "|^(META-INF|dev/beamlab/(bridge|code|views|session|remote|export|evaluator|kernel|launcher))/");
  private static final List<String> LIKELIEST =
      List.of("dev.beamlab.", "org.apache.beam.sdk.", "java.", "org.apache.beam.", "org.joda.", "");

  private final ClassPath classPath;
  private final Set<Path> read = new HashSet<>();
  private final NavigableMap<String, List<String>> packages = new TreeMap<>();

  ClassIndex(ClassPath classPath) {
    this.classPath = classPath;
  }

  /** The full names of the classes with this simple name, the likeliest first. */
  Stream<String> named(String simpleName) {
    return between(simpleName, simpleName);
  }

  Stream<String> startingWith(String prefix) {
    return between(prefix, prefix + Character.MAX_VALUE);
  }

  private Stream<String> between(String first, String last) {
    update();
    return packages.subMap(first, true, last, true).entrySet().stream()
        .flatMap(simple -> simple.getValue().stream().map(in -> in + "." + simple.getKey()))
        .distinct()
        .sorted(Comparator.comparing(ClassIndex::rank));
  }

  private void update() {
    try {
      if (read.isEmpty()) {
        for (ResolvedModule resolved : ModuleLayer.boot().configuration().modules()) {
          Module module = ModuleLayer.boot().findModule(resolved.name()).orElseThrow();
          try (ModuleReader reader = resolved.reference().open()) {
            reader.list().filter(file -> module.isExported(packageOf(file))).forEach(this::add);
          }
        }
      }
      for (Path entry : classPath.entries()) {
        if (read.add(entry)) {
          ClassPathEditor.files(entry).forEach(this::add);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(String file) {
    int slash = file.lastIndexOf('/');
    if (slash > 0
        && file.endsWith(".class")
        && file.indexOf('$') < 0
        && Character.isUpperCase(file.charAt(slash + 1))
        && !HIDDEN.matcher(file).find()) {
      String name = file.substring(slash + 1, file.length() - ".class".length());
      packages.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(packageOf(file).intern());
    }
  }

  private static String packageOf(String file) {
    return file.substring(0, Math.max(0, file.lastIndexOf('/'))).replace('/', '.');
  }

  private static int rank(String name) {
    return (int) LIKELIEST.stream().takeWhile(start -> !name.startsWith(start)).count();
  }
}
