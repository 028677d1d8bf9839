package dev.beamlab.launcher.kit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.beamlab.kernel.eval.Agent;
import dev.beamlab.session.overlay.Overlay;
import java.io.BufferedOutputStream;
import java.io.File;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/**
 * The build's last step: writes the kit, a directory that can be moved as a whole. Files are
 * replaced, never rewritten, because a running session has them open.
 */
public final class Assembly {
  /** The jars that snippets compile against. The overlay has all of Beam's own classes. */
  private static final Pattern API =
      Pattern.compile(
          "overlay.jar|lib/(beamlab-|beam-model-pipeline|beam-vendor-guava|avro-\\d|protobuf-java"
              + "|joda-|jackson-|gson|guava|commons-|slf4j-api|junit|hamcrest|threetenbp"
              + "|checker-|jspecify|jsr305|error_prone|auto-value|google-api-client|google-auth"
              + "|google-http-client-\\d|google-api-services-(bigquery|dataflow|pubsub|storage)).*");

  /**
   * The jar that lists the others. The JVM follows its manifest, but javac skips that of a file
   * with this name, and so saves indexing 60,000 classes at every start.
   */
  private static final String HIDDEN = "modules";

  private Assembly() {}

  /** Takes the kit's directory, the launcher's jar, and a file that holds the rest of the path. */
  public static void main(String[] args) throws IOException {
    Path kit = Path.of(args[0]);
    List<Path> jars = new ArrayList<>(List.of(Path.of(args[1])));
    for (String jar : Files.readString(Path.of(args[2])).strip().split(File.pathSeparator, -1)) {
      jars.add(Path.of(jar));
    }
    Path lib = Files.createDirectories(kit.resolve(KitJar.LIB));
    List<String> classPath = new ArrayList<>(List.of("overlay.jar"));
    for (Path jar : jars) {
      // Different groups use the same artifact names.
      String name = jar.getFileName().toString();
      while (classPath.contains(KitJar.LIB + "/" + name)) {
        name = "_" + name;
      }
      copy(jar, lib.resolve(name));
      classPath.add(KitJar.LIB + "/" + name);
    }
    // This includes the class-data archives, which hold the old jars' classes.
    try (Stream<Path> files = Files.walk(kit)) {
      List<Path> wanted = classPath.stream().map(kit::resolve).toList();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!wanted.contains(file)) {
          Files.delete(file);
        }
      }
    }
    List<Path> beam =
        jars.stream()
            .filter(jar -> jar.toFile().getName().matches("beam-(sdks|runners)-.*"))
            .toList();
    write(kit.resolve(classPath.get(0)), Map.of(), Overlay.of(beam));
    List<String> hidden = classPath.stream().filter(jar -> !API.matcher(jar).matches()).toList();
    for (String name : List.of(HIDDEN, "all.jar")) {
      write(kit.resolve(name), Map.of("Class-Path", String.join(" ", hidden)), Map.of());
    }
    classPath.removeAll(hidden);
    classPath.add(HIDDEN);
    write(
        kit.resolve(KitJar.NAME),
        Map.of(
            "Class-Path",
            String.join(" ", classPath),
            "Main-Class",
            "dev.beamlab.launcher.Main",
            "Launcher-Agent-Class",
            Agent.class.getName(),
            "Can-Redefine-Classes",
            "true",
            "Enable-Native-Access",
            "ALL-UNNAMED",
            "Add-Opens",
            "jdk.jshell/jdk.jshell jdk.jshell/jdk.internal.shellsupport.doc"
                + " jdk.compiler/jdk.internal.shellsupport.doc"),
        Map.of());
  }

  private static void copy(Path from, Path to) throws IOException {
    if (from.toFile().lastModified() != to.toFile().lastModified()) {
      Files.deleteIfExists(to);
      Files.copy(from, to, COPY_ATTRIBUTES);
    }
  }

  private static void write(Path jar, Map<String, String> attributes, Map<String, byte[]> entries)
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
