package dev.beamlab.launcher.kit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.beamlab.bridge.Overlay;
import dev.beamlab.evaluator.ResolverLoader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Adds to a kit the jars of extras. Each is resolved together with the kit, whose versions win, so
 * it only ever adds jars; extras share them.
 */
public final class ExtrasAssembly {
  static final String DIRECTORY = "extras";

  private ExtrasAssembly() {}

  /** Takes the kit's jar, and the name of an extra; with none, adds each. */
  public static void main(String[] args) throws Exception {
    Path kit = Path.of(args[0]).toAbsolutePath();
    Path directory = Files.createDirectories(kit.resolveSibling(DIRECTORY));
    try (FileChannel turn = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
      turn.lock();
      for (Extra extra : args.length > 1 ? List.of(Extra.named(args[1])) : Extra.all()) {
        if (!Files.exists(extra.jarBeside(kit))) {
          add(extra, kit, directory);
        }
      }
    }
  }

  private static void add(Extra extra, Path kit, Path directory) throws Exception {
    List<Path> jars = ResolverLoader.resolve(kit, extra.artifacts(), extra.exclusions());
    List<String> listed =
        Jars.copy(jars, directory.resolve(KitJar.LIB)).stream()
            .map(name -> "../" + KitJar.LIB + "/" + name)
            .toList();
    Path own = Files.createDirectories(directory.resolve(extra.name()));
    Jars.write(own.resolve(Jars.OVERLAY), Map.of(), Overlay.ofAdded(Jars.ofBeam(jars)));
    // Snippets name the types of a connector's client, but not those of a runner or a planner.
    if (List.of(Extra.FLINK, "sql").contains(extra.name())) {
      Jars.hide(listed, own);
      listed = List.of(Jars.HIDDEN);
    }
    String classPath = Jars.OVERLAY + " " + String.join(" ", listed);
    Jars.write(extra.jarBeside(kit), Map.of("Class-Path", classPath), Map.of());
  }
}
