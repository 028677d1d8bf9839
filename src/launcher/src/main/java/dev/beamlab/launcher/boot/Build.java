package dev.beamlab.launcher.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One run of Maven in a checkout, made only if its sources have changed. Before the first build,
 * {@code java} runs this file from source, so it uses no other.
 *
 * @param product the file that the run leaves, relative to the checkout
 * @param sources the modules whose sources go into it
 */
public record Build(String module, String phase, String product, List<String> sources) {
  public static final Build KIT =
      new Build(
          "src/launcher",
          "package",
          "src/launcher/target/kit/beamlab.jar",
          List.of("kernel", "src"));

  /** Builds the kit of the checkout in {@code args[0]}. */
  public static void main(String[] args) throws InterruptedException {
    try {
      kit(Path.of(args[0]));
    } catch (IOException e) {
      System.err.println("beamlab: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Whether {@code home} was unpacked from an archive, and so has no sources. */
  public static boolean isArchive(Path home) {
    return home.resolve("kit").toFile().isDirectory();
  }

  /** Brings the kit up to date, if {@code home} is a checkout. */
  public static void kit(Path home) throws IOException, InterruptedException {
    if (!isArchive(home)) {
      KIT.ensure(home);
    }
  }

  /** Sessions that start at once take turns. */
  public void ensure(Path home) throws IOException, InterruptedException {
    if (!isStale(home)) {
      return;
    }
    Path target = home.resolve("target");
    if (!Files.isWritable(Files.exists(target) ? target : home)) {
      throw new IOException("cannot build: " + target + " is not writable.");
    }
    Path lock = Files.createDirectories(target).resolve("build.lock");
    try (FileChannel turn = FileChannel.open(lock, CREATE, WRITE)) {
      turn.lock();
      if (isStale(home)) {
        run(home, target.resolve("build.log"));
      }
    }
  }

  private void run(Path home, Path log) throws IOException, InterruptedException {
    String mvn = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
    ProcessBuilder builder =
        new ProcessBuilder(
                mvn,
                "-B",
                "-q",
                "-Dstyle.color=never",
                "-Dmaven.test.skip",
                "-pl",
                module,
                "-am",
                phase)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process maven;
    try {
      maven = builder.start();
    } catch (IOException e) {
      throw new IOException("the first start builds with Maven, and mvn is not on the PATH.", e);
    }
    System.err.println("Building beamlab. The first time takes a minute or two.");
    // A Maven that outlived this process would go on building without the lock.
    Runtime.getRuntime().addShutdownHook(new Thread(maven::destroy));
    maven.getOutputStream().close();
    if (maven.waitFor() != 0) {
      StringBuilder message = new StringBuilder("the build failed. The whole log is " + log);
      new String(Files.readAllBytes(log), UTF_8)
          .lines()
          .filter(line -> line.contains("ERROR"))
          .limit(3)
          .forEach(line -> message.append('\n').append(line, 0, Math.min(400, line.length())));
      throw new IOException(message.toString());
    }
    // Maven leaves alone a file that it would write the same.
    if (isStale(home)) {
      home.resolve(product).toFile().setLastModified(System.currentTimeMillis());
    }
  }

  private boolean isStale(Path home) {
    long built = home.resolve(product).toFile().lastModified();
    boolean stale = built == 0 || home.resolve("pom.xml").toFile().lastModified() > built;
    for (String source : sources) {
      stale = stale || hasChanged(home.resolve(source).toFile(), built);
    }
    return stale;
  }

  /** Takes a module, or a directory of modules. The benchmark counts only where it is named. */
  private static boolean hasChanged(File directory, long built) {
    File pom = new File(directory, "pom.xml");
    if (pom.exists()) {
      return pom.lastModified() > built || holdsNewer(new File(directory, "src/main"), built);
    }
    for (File module : children(directory)) {
      if (!module.getName().equals("bench") && hasChanged(module, built)) {
        return true;
      }
    }
    return false;
  }

  private static boolean holdsNewer(File file, long built) {
    if (file.lastModified() > built) {
      return true;
    }
    if (!file.getName().endsWith(".java")) {
      for (File child : children(file)) {
        if (holdsNewer(child, built)) {
          return true;
        }
      }
    }
    return false;
  }

  private static File[] children(File directory) {
    File[] children = directory.listFiles();
    return children == null ? new File[0] : children;
  }
}
