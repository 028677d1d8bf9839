package dev.beamlab.code;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;

/** A session's private temporary directory, and the class path entries that lie in it. */
public record Workspace(Path root) {
  private static final String PREFIX = "beamlab-session-";

  /** They belong to the process, as its class path does. */
  private static final Set<Path> EXTRAS = new CopyOnWriteArraySet<>();

  /** Notes a jar that lists those of an extra. */
  public static void addExtra(Path jar) {
    EXTRAS.add(jar);
  }

  /** The jars that list the extras that this process has added so far. */
  public static List<Path> extras() {
    return List.copyOf(EXTRAS);
  }

  /** Makes one whose class path leads to the jar {@code kit}, and to the extras. */
  public static Workspace create(Path kit) throws IOException {
    Workspace workspace = new Workspace(Files.createTempDirectory(PREFIX));
    Files.createDirectory(workspace.classes());
    // jshell's /env takes no space in a path, but a manifest can name any file.
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    StringBuilder listed = new StringBuilder(kit.toUri().toASCIIString());
    for (Path extra : EXTRAS) {
      listed.append(' ').append(extra.toUri().toASCIIString());
    }
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, listed.toString());
    ZipEntry entry = new ZipEntry(JarFile.MANIFEST_NAME);
    // The time of day would have the start-up wait for the time zones to load.
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(workspace.kit()))) {
      out.putNextEntry(entry);
      manifest.write(out);
    }
    return workspace;
  }

  /** The one on a class path. */
  public static Optional<Workspace> on(String classPath) {
    return entries(classPath).stream()
        .filter(entry -> holds(new File(entry)))
        .findFirst()
        .map(entry -> new Workspace(Path.of(entry).resolveSibling("")));
  }

  /** The entries of a class path that are the user's own. */
  public static List<String> usersEntries(String classPath) {
    return entries(classPath).stream().filter(entry -> !holds(new File(entry))).toList();
  }

  /** The kit and {@link #classes}, then the user's own entries of {@code existing}. */
  public String classPath(String existing) {
    List<String> entries = new ArrayList<>(List.of(kit().toString(), classes().toString()));
    entries.addAll(usersEntries(existing));
    return String.join(File.pathSeparator, entries);
  }

  /** Classes put here can be used at the prompt at once. */
  public Path classes() {
    return root.resolve("classes");
  }

  /**
   * The jars of the kit and its extras as Maven gave them, in the order of the class path: without
   * the overlay, and without those that only list others.
   */
  public List<Path> jars() {
    List<Path> jars = new ArrayList<>();
    follow(kit(), jars);
    EXTRAS.forEach(extra -> follow(extra, jars));
    return jars.stream().distinct().toList();
  }

  /** The kit's jars by their Maven coordinates, each {@code group:artifact:jar:version}. */
  public List<String> artifacts() throws IOException {
    return Files.readAllLines(jars().get(0).resolve("../../artifacts.txt").normalize()).stream()
        .map(String::strip)
        .filter(line -> line.matches("[^: ]+(:[^: ]+){4}.*"))
        .toList();
  }

  private static void follow(Path jar, List<Path> found) {
    if (jar.resolveSibling("").endsWith("lib")) {
      found.add(jar);
      return;
    }
    try (JarFile file = new JarFile(jar.toFile())) {
      String listed = file.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (String entry : listed == null ? new String[0] : listed.split(" ", -1)) {
        follow(Path.of(jar.toUri().resolve(entry)), found);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also removes, in the background, the workspaces of this user's sessions that were killed. */
  public void deleteOnExit() {
    Thread sweeper = new Thread(() -> DirectoryLocks.holdAndSweep(root, PREFIX), "beamlab-sweep");
    sweeper.setDaemon(true);
    sweeper.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(root.toFile())));
  }

  private Path kit() {
    return root.resolve("kit.jar");
  }

  /** Whether a directory is the {@link #classes} of a session. */
  static boolean isClasses(File entry) {
    return holds(entry) && entry.getName().equals("classes");
  }

  private static boolean holds(File entry) {
    File parent = entry.getParentFile();
    return parent != null && parent.getName().startsWith(PREFIX);
  }

  private static List<String> entries(String classPath) {
    return Arrays.stream(classPath.split(File.pathSeparator)).filter(e -> !e.isEmpty()).toList();
  }
}
