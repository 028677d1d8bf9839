package dev.beamlab.launcher.kit;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.beamlab.launcher.boot.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A Maven repository in the kit, with what a project of the user's may depend on. */
public record Repository(Path kitDirectory) {
  private static final List<String> LIBRARY = List.of("elements", "tables", "sql", "library");

  public Path root() {
    return kitDirectory.resolve("repository");
  }

  /** Adds the library and the engine, which the checkout at {@code home} has just built. */
  void addJars(Path home) throws IOException {
    add(home.resolve("pom.xml"), "parent", ".pom");
    for (String module : Stream.concat(LIBRARY.stream(), Stream.of("engine")).toList()) {
      add(home.resolve("src").resolve(module).resolve("pom.xml"), module, ".pom");
      add(home.resolve(built(module, ".jar")), module, ".jar");
    }
  }

  /** Adds the library's sources and Javadoc, which a plain start does not wait for. */
  public void addDocumentation(Path home) throws IOException, InterruptedException {
    if (Build.isArchive(home)) {
      return;
    }
    List<String> sources = LIBRARY.stream().map(module -> "src/" + module).toList();
    new Build("src/library", "verify", built("library", "-javadoc.jar"), sources).ensure(home);
    for (String module : LIBRARY) {
      for (String ending : List.of("-sources.jar", "-javadoc.jar")) {
        add(home.resolve(built(module, ending)), module, ending);
      }
    }
  }

  private void add(Path file, String module, String ending) throws IOException {
    Path directory =
        Files.createDirectories(
            root().resolve("dev/beamlab/beamlab-" + module).resolve(KitJar.version()));
    Path copy = Files.copy(file, directory.resolve(name(module, ending)), REPLACE_EXISTING);
    Files.writeString(Path.of(copy + ".sha1"), DigestUtils.sha1Hex(Files.readAllBytes(copy)));
  }

  private static String built(String module, String ending) {
    return "src/" + module + "/target/" + name(module, ending);
  }

  private static String name(String module, String ending) {
    return "beamlab-" + module + "-" + KitJar.version() + ending;
  }
}
