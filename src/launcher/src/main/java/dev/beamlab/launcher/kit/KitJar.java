package dev.beamlab.launcher.kit;

import dev.beamlab.evaluator.ResolverLoader;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** The jar whose manifest lists the whole class path of a session. */
public final class KitJar {
  static final String NAME = "beamlab.jar";
  static final String LIB = "lib";

  private KitJar() {}

  /** The version of beamlab. */
  public static String version() {
    return ResolverLoader.class.getPackage().getImplementationVersion();
  }

  /** The kit's directory. */
  public static Path directory() {
    return path().resolveSibling("");
  }

  /** The one that this class was loaded through. */
  public static Path path() {
    try {
      Path launcher =
          Path.of(KitJar.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return launcher.resolveSibling("..").resolve(NAME).normalize();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
