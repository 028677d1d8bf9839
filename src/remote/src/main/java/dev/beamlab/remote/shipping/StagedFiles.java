package dev.beamlab.remote.shipping;

import dev.beamlab.code.ClassPath;
import dev.beamlab.session.errors.SessionError;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** The files that a job's workers get: one jar of the session's own, the kit's, and the user's. */
public final class StagedFiles {
  /** The hosts' own jars, a second logging backend, and Flink, which its cluster has. */
  private static final Pattern STAYS =
      Pattern.compile(
          "_*(beamlab-(export|evaluator|kernel|launcher|pubsub)|slf4j-simple|org\\.eclipse\\.|jline-|picocli|flink-).*");

  /** The library, and the code that restores variables, are compiled for this. */
  private static final int OLDEST_JAVA = 17;

  private static final int VERSION_OF_JAVA_0 = 44;
  private static final String CLASS = ".class";

  private final ClassPath classPath;
  private final Map<String, byte[]> entries;
  private final List<Path> kit;
  private final List<Path> addedJars = new ArrayList<>();

  public StagedFiles(ShippedClasses classes, ClassPath classPath) throws IOException {
    this.classPath = classPath;
    kit = classPath.workspace().jars();
    entries = classes.entries();
    pack(classPath.workspace().classes(), name -> name.endsWith(CLASS));
    for (Path entry : classPath.added()) {
      if (!Files.isDirectory(entry)) {
        addedJars.add(entry);
      } else if (!Files.isSameFile(entry, Path.of(""))) {
        // Java puts the working directory on the class path unasked, and it may hold anything.
        pack(entry, name -> true);
      }
    }
  }

  /** The kit's jars that a job needs. */
  public List<Path> fromKit() {
    return kit.stream().filter(jar -> !STAYS.matcher(jar.toFile().getName()).matches()).toList();
  }

  /** The names of the jars that were added in the session. */
  public List<String> addedJars() {
    return addedJars.stream().map(jar -> jar.toFile().getName()).toList();
  }

  /** Throws if workers on this version of Java could not load it all. */
  public void requireJava(int workers, String fix) throws IOException {
    if (workers >= Runtime.version().feature()) {
      return;
    }
    for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
      if (entry.getKey().endsWith(CLASS)) {
        require(workers, entry.getValue(), "the session's code", fix);
      }
    }
    for (Path jar : addedJars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : zip.stream().filter(StagedFiles::isClass).toList()) {
          try (InputStream in = zip.getInputStream(entry)) {
            require(workers, in.readNBytes(Long.BYTES), jar.toFile().getName(), fix);
          }
        }
      }
    }
    if (workers < OLDEST_JAVA) {
      throw tooNew("beamlab's library", OLDEST_JAVA, workers, fix);
    }
  }

  /**
   * Writes the session's jar, and lists all the files in the order in which the session finds
   * classes. The same contents give the same jar, which a runner then need not upload again.
   *
   * @param own what the user named in {@code --filesToStage}, to stand in for all the other jars
   */
  public List<String> write(List<Path> kitToSend, @Nullable List<String> own) throws IOException {
    List<String> files = new ArrayList<>();
    if (!entries.isEmpty()) {
      files.add(sessionJar().toString());
    }
    if (own != null) {
      files.addAll(own);
      return files;
    }
    List<Path> leading = new ArrayList<>();
    for (Path jar : addedJars) {
      if (leads(jar)) {
        leading.add(jar);
      }
    }
    Stream.of(leading, kitToSend, addedJars)
        .flatMap(List::stream)
        .distinct()
        .forEach(jar -> files.add(jar.toString()));
    return files;
  }

  private Path sessionJar() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        ZipEntry timeless = new ZipEntry(entry.getKey());
        timeless.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        out.putNextEntry(timeless);
        out.write(entry.getValue());
      }
    }
    return Files.write(classPath.workspace().root().resolve("session.jar"), bytes.toByteArray());
  }

  /** Whether the session takes this jar's classes from it, even if the kit has them too. */
  private boolean leads(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry first = zip.stream().filter(StagedFiles::isClass).findFirst().orElse(null);
      return first != null
          && classPath.holding(first.getName().replace(CLASS, "")).equals(Optional.of(jar));
    }
  }

  private void pack(Path directory, Predicate<String> wanted) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = directory.relativize(file).toString().replace(File.separatorChar, '/');
        if (wanted.test(name) && !name.startsWith(".") && !name.contains("/.")) {
          entries.putIfAbsent(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private static boolean isClass(ZipEntry entry) {
    return entry.getName().endsWith(CLASS) && !entry.getName().matches("META-INF/.*|module-info.*");
  }

  private static void require(int workers, byte[] classFile, String what, String fix) {
    int java = ByteBuffer.wrap(classFile).getShort(6) - VERSION_OF_JAVA_0;
    if (java > workers) {
      throw tooNew(what, java, workers, fix);
    }
  }

  private static SessionError tooNew(String what, int java, int workers, String fix) {
    return new SessionError(
        "Nothing was sent: "
            + what
            + " is compiled for Java "
            + java
            + ", which is too new for workers on Java "
            + workers
            + ".",
        fix
            + (workers < OLDEST_JAVA
                ? ""
                : " Or start beamlab with JAVA_HOME set to JDK " + workers + "."));
  }
}
