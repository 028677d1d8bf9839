package dev.beamlab.launcher.kit;

import dev.beamlab.code.Workspace;
import dev.beamlab.session.Kit;
import java.io.IOException;

/** What {@code startup.jsh} has stock jshell run, once the kit is built. */
public final class StockStartup {
  private StockStartup() {}

  /** The commands that put the kit on the class path, before any entries of the user's own. */
  public static String script() throws IOException, InterruptedException {
    Kit.requireReadableJdk();
    Extras.requested("").register();
    String classPath =
        Workspace.create(KitJar.path()).classPath(System.getProperty("java.class.path"));
    return "/env --class-path "
        + classPath
        + "\n"
        + Kit.class.getName()
        + ".startInStockShell();\n"
        + Kit.imports();
  }
}
