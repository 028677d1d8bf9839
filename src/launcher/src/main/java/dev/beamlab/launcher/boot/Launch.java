package dev.beamlab.launcher.boot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** Gets a kit ready, and prints the options of the JVM that the launcher script then starts. */
public final class Launch {
  /**
   * The optimizing compiler waits longer than usual, so that it passes over start-up code and
   * leaves the cores to it. A pipeline's loops still reach it within a fraction of a second.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-XX:Tier4InvocationThreshold=150000",
          "-XX:Tier4MinInvocationThreshold=20000",
          "-XX:Tier4CompileThreshold=400000",
          "-XX:Tier4BackEdgeThreshold=800000",
          // The quick compiler is a quarter of the start-up's work, and less if it inlines less.
          "-XX:C1MaxInlineSize=12",
          "-XX:MetaspaceSize=128m",
          "-XX:+UseParallelGC",
          // When a variable fills the heap, what lies in a survivor space takes the room that the
          // evaluator frees for the next snippet. These keep such a space to 1/384 of the heap.
          "-XX:InitialSurvivorRatio=128",
          "-XX:MinSurvivorRatio=128",
          "-Xlog:cds*=off",
          "-Dfile.encoding=UTF-8",
          "-Dstdout.encoding=UTF-8",
          "-Dsun.stdout.encoding=UTF-8");

  private Launch() {}

  /** Takes beamlab's directory and its kit's, and prints an option a line. */
  public static void main(String[] args) throws InterruptedException {
    Build.main(args);
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      System.err.println(
          "beamlab: it needs a JDK, and " + System.getProperty("java.home") + " is only a JRE.");
      System.exit(1);
    }
    List<String> options = new ArrayList<>(OPTIONS);
    try {
      boolean inCheckout = !Build.isArchive(Path.of(args[0]));
      options.add(new ClassData(Path.of(args[1]), inCheckout, OPTIONS).option());
    } catch (IOException e) {
      // With nowhere to keep it, a session only starts more slowly.
    }
    if (Runtime.version().feature() >= 23) {
      // Otherwise every session starts with four lines about Beam's copy of Protobuf.
      options.add("--sun-misc-unsafe-memory-access=allow");
    }
    String users = System.getenv("BEAMLAB_JAVA_OPTIONS");
    for (StringTokenizer words = new StringTokenizer(users == null ? "" : users);
        words.hasMoreTokens(); ) {
      options.add(words.nextToken());
    }
    System.out.println(String.join(System.lineSeparator(), options));
  }

  /** This JDK's {@code java}. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }
}
