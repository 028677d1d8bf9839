package dev.beamlab.launcher.kit;

import dev.beamlab.kernel.MavenSetup;
import dev.beamlab.kernel.eval.Agent;
import dev.beamlab.session.overlay.Overlay;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The build's last step: writes the kit, a directory that can be moved as a whole. */
public final class Assembly {
  /** The jars that snippets compile against. The overlay has all of Beam's own classes. */
  private static final Pattern API =
      Pattern.compile(
          "overlay.jar|lib/(beamlab-|beam-model-pipeline|beam-vendor-guava|avro-\\d|protobuf-java"
              + "|joda-|jackson-|gson|guava|commons-|slf4j-api|junit|hamcrest|threetenbp"
              + "|checker-|jspecify|jsr305|error_prone|auto-value|google-api-client|google-auth"
              + "|google-http-client-\\d|google-api-services-(bigquery|dataflow|pubsub|storage)).*");

  private Assembly() {}

  /**
   * Takes the kit's directory, the launcher's jar, a file that holds the rest of the path, and one
   * that lists those jars' Maven coordinates.
   */
  public static void main(String[] args) throws IOException {
    Path kit = Path.of(args[0]);
    List<Path> jars = new ArrayList<>(List.of(Path.of(args[1])));
    for (String jar : Files.readString(Path.of(args[2])).strip().split(File.pathSeparator, -1)) {
      jars.add(Path.of(jar));
    }
    List<String> classPath = new ArrayList<>(List.of(Jars.OVERLAY));
    for (String name : Jars.copy(jars, kit.resolve(KitJar.LIB))) {
      classPath.add(KitJar.LIB + "/" + name);
    }
    // This includes the class-data archives and the extras, which were made for the old jars.
    try (Stream<Path> files = Files.walk(kit)) {
      List<Path> wanted = classPath.stream().map(kit::resolve).toList();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!wanted.contains(file)) {
          Files.delete(file);
        }
      }
    }
    Files.copy(Path.of(args[3]), kit.resolve("artifacts.txt"));
    MavenSetup.note(kit);
    Jars.write(kit.resolve(Jars.OVERLAY), Map.of(), Overlay.of(Jars.ofBeam(jars)));
    List<String> hidden = classPath.stream().filter(jar -> !API.matcher(jar).matches()).toList();
    Jars.hide(hidden, kit);
    classPath.removeAll(hidden);
    classPath.add(Jars.HIDDEN);
    Jars.write(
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
}
