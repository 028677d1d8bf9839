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
 * Adds to a kit the jars of some extras. Each combination is resolved together with the kit, whose
 * versions win, so it only ever adds jars; combinations share them.
 */
public final class ExtrasAssembly {
  static final String DIRECTORY = "extras";

  private ExtrasAssembly() {}

  /** Takes the kit's jar, and a combination such as {@code flink,sql}; with none, adds each. */
  public static void main(String[] args) throws Exception {
    Path kit = Path.of(args[0]).toAbsolutePath();
    Path directory = Files.createDirectories(kit.resolveSibling(DIRECTORY));
    try (FileChannel turn = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
      turn.lock();
      for (Extras extras :
          args.length > 1 ? List.of(Extras.parse(args[1])) : Extras.combinations()) {
        if (!Files.exists(extras.jarBeside(kit))) {
          add(extras, kit, directory);
        }
      }
    }
  }

  private static void add(Extras extras, Path kit, Path directory) throws Exception {
    List<Path> jars = ResolverLoader.resolve(kit, extras.artifacts());
    List<String> names = Jars.copy(jars, directory.resolve(KitJar.LIB));
    Path own = Files.createDirectories(directory.resolve(extras.name()));
    Jars.write(own.resolve(Jars.OVERLAY), Map.of(), Overlay.ofAdded(Jars.ofBeam(jars)));
    Jars.hide(names.stream().map(name -> "../" + KitJar.LIB + "/" + name).toList(), own);
    String prefix = " " + DIRECTORY + "/" + extras.name() + "/";
    String classPath = KitJar.NAME + prefix + Jars.OVERLAY + prefix + Jars.HIDDEN;
    Jars.write(extras.jarBeside(kit), Map.of("Class-Path", classPath), Map.of());
  }
}
