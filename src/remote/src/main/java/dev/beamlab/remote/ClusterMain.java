package dev.beamlab.remote;

import dev.beamlab.remote.shipping.WorkerState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * The main class of a local cluster's JVMs: runs Flink's own, and ends the JVM when its parent has
 * gone, even by a kill. It is copied there alone, so it may use only the JDK.
 */
final class ClusterMain {
  private ClusterMain() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    Thread watch = new Thread(ClusterMain::haltWhenInputEnds, "beamlab-tether");
    watch.setDaemon(true);
    watch.start();
    System.setProperty(WorkerState.OWN_JVM, "");
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
  }

  private static void haltWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException gone) {
      // The same news.
    }
    Runtime.getRuntime().halt(0);
  }
}
