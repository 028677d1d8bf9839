package dev.beamlab.session;

import dev.beamlab.session.code.Holders;
import dev.beamlab.session.host.StockKernelScreen;
import dev.beamlab.session.host.StockSnippets;
import dev.beamlab.session.host.Workspace;
import java.io.IOException;
import java.nio.file.Path;

/** Starts the session from a cell in IJava or JJava. */
public final class StockKernel {
  private StockKernel() {}

  /**
   * Calling it again does nothing.
   *
   * @param kit the kit's jar, which is on the class path already
   * @return a directory that the cell must add to the class path
   */
  public static String start(String kit) throws IOException {
    if (!Session.isStarted()) {
      ClassLoader loader = Holders.running().orElseThrow().getClassLoader();
      Thread.currentThread().setContextClassLoader(loader);
      Kit.warmUp();
      Holders holders = new Holders(loader);
      Workspace workspace = Workspace.create(Path.of(kit));
      workspace.deleteOnExit();
      Session.start(holders, workspace, StockKernelScreen.find(loader), new StockSnippets(holders));
      System.out.println(Kit.greeting().replace(", /help for jshell", ""));
    }
    return Session.current().classDirectory().toString();
  }
}
