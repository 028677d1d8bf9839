package dev.beamlab.evaluator;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** The classes in one jar, by package. It shares the table of contents that the JVM has read. */
final class JarClasses {
  private static final String SUFFIX = JavaFileObject.Kind.CLASS.extension;

  private final JarFile jar;
  private final URI place;
  private final Map<String, List<JarEntry>> packages = new HashMap<>();

  JarClasses(Path path) throws IOException {
    jar = new JarFile(path.toFile(), false, JarFile.OPEN_READ, Runtime.version());
    place = path.toUri();
    String directory = "";
    List<JarEntry> siblings = null;
    for (JarEntry entry : jar.versionedStream().toList()) {
      String name = entry.getName();
      int length = name.lastIndexOf('/') + 1;
      if (siblings == null || length != directory.length() || !name.startsWith(directory)) {
        directory = name.substring(0, length);
        String packageName = name.substring(0, Math.max(0, length - 1)).replace('/', '.');
        siblings = packages.computeIfAbsent(packageName, key -> new ArrayList<>());
      }
      siblings.add(entry);
    }
  }

  List<JavaFileObject> list(String packageName) {
    List<JavaFileObject> found = new ArrayList<>();
    for (JarEntry entry : packages.getOrDefault(packageName, List.of())) {
      if (entry.getName().endsWith(SUFFIX)) {
        found.add(new ClassFile(entry));
      }
    }
    return found;
  }

  final class ClassFile extends SimpleJavaFileObject {
    private final JarEntry entry;

    private ClassFile(JarEntry entry) {
      super(place, Kind.CLASS);
      this.entry = entry;
    }

    String binaryName() {
      String name = entry.getName();
      return name.substring(0, name.length() - SUFFIX.length()).replace('/', '.');
    }

    @Override
    public String getName() {
      return jar.getName() + "(/" + entry.getName() + ")";
    }

    @Override
    public InputStream openInputStream() throws IOException {
      return jar.getInputStream(entry);
    }
  }
}
