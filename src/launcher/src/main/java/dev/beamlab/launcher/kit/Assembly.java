package dev.beamlab.launcher.kit;

import dev.beamlab.bridge.Overlay;
import dev.beamlab.evaluator.Agent;
import dev.beamlab.evaluator.JShellParts;
import dev.beamlab.evaluator.MavenSetup;
import dev.beamlab.evaluator.ResolverLoader;
import dev.beamlab.launcher.boot.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The build's last step: writes the kit, a directory that can be moved as a whole. */
public final class Assembly {
  /** The jars that snippets compile against. The overlay has all of Beam's own classes. */
  private static final Pattern API =
      Pattern.compile(
          "overlay.jar|lib/(beamlab-|beam-model-pipeline|beam-vendor-guava|avro-\\d|protobuf-java"
              + "|joda-|jackson-|gson|guava|commons-|slf4j-api|junit|hamcrest|threetenbp"
              + "|checker-|jspecify|jsr305|error_prone|auto-value|google-api-client|google-auth"
              + "|google-http-client-\\d|google-api-services-(bigquery|dataflow|pubsub|storage)).*");

  private static final String BOOT = "boot";

  private Assembly() {}

  /** Takes the checkout, and the launcher's jar, beside which Maven has listed the others. */
  public static void main(String[] args) throws IOException {
    Path home = Path.of(args[0]);
    Path launcher = Path.of(args[1]);
    Path kit = launcher.resolveSibling("kit");
    // Without this jar, which is written last, a launcher knows that the kit is not whole.
    Files.deleteIfExists(kit.resolve(KitJar.NAME));
    List<Path> jars = new ArrayList<>(List.of(launcher));
    String listed = Files.readString(launcher.resolveSibling("classpath.txt"));
    for (String jar : listed.strip().split(File.pathSeparator, -1)) {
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
        if (!wanted.contains(file) && !file.startsWith(kit.resolve(BOOT))) {
          Files.delete(file);
        }
      }
    }
    Files.copy(launcher.resolveSibling("artifacts.txt"), kit.resolve("artifacts.txt"));
    MavenSetup.note(kit);
    FileUtils.copyDirectory(
        home.resolve("src/evaluator/target/resolver").toFile(),
        kit.resolve(ResolverLoader.RESOLVER).toFile());
    NotebookFiles.add(kit, home.resolve("kernel/target/jupyter"));
    new Repository(kit).addJars(home);
    // Loose classes, since Windows would not let a build replace a jar that its starter has open.
    String boot = Build.class.getPackageName().replace('.', '/');
    FileUtils.copyDirectory(
        launcher.resolveSibling("classes").resolve(boot).toFile(),
        kit.resolve(BOOT).resolve(boot).toFile());
    Jars.write(kit.resolve(Jars.OVERLAY), Map.of(), Overlay.of(Jars.ofBeam(jars)));
    List<String> hidden = classPath.stream().filter(jar -> !API.matcher(jar).matches()).toList();
    Jars.hide(hidden, kit);
    classPath.removeAll(hidden);
    classPath.add(Jars.HIDDEN);
    Map<String, String> manifest = new HashMap<>(JShellParts.manifest());
    manifest.put("Class-Path", String.join(" ", classPath));
    manifest.put("Main-Class", "dev.beamlab.launcher.Main");
    manifest.put("Launcher-Agent-Class", Agent.class.getName());
    manifest.put("Can-Redefine-Classes", "true");
    manifest.put("Enable-Native-Access", "ALL-UNNAMED");
    Jars.write(kit.resolve(KitJar.NAME), manifest, Map.of());
  }
}
