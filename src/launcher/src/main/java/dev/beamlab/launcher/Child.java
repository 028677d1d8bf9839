package dev.beamlab.launcher;

import dev.beamlab.launcher.boot.Build;
import dev.beamlab.launcher.boot.Launch;
import dev.beamlab.launcher.kit.KitJar;
import dev.beamlab.session.host.JdkPackages;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.Signals;

/** The commands that need another JVM, which takes over this one's terminal. */
final class Child {
  private static final Build BENCH =
      new Build(
          "src/bench",
          "package",
          "src/bench/target/classpath.txt",
          List.of("kernel", "src", "src/bench"));

  private Child() {}

  /** Runs beamlab again with another working directory, which a JVM cannot change. */
  static int beamlabIn(Path directory, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Launch.java()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-jar", KitJar.path().toString()));
    command.addAll(arguments);
    // The terminal sends Ctrl-C to both, and the child decides what it means.
    Signals.register("INT", () -> {});
    return run(new ProcessBuilder(command).directory(directory.toFile()));
  }

  /** Builds and runs the benchmark, whose peers are on no session's class path. */
  static int bench(Path home, List<String> arguments) throws IOException, InterruptedException {
    if (Build.isArchive(home)) {
      throw new IOException("the benchmark is built from the sources. Run it in a clone.");
    }
    BENCH.ensure(home);
    Path jars = home.resolve(BENCH.product());
    List<String> command = new ArrayList<>(List.of(Launch.java(), "-Dbeamlab.home=" + home));
    JdkPackages.FLINK.forEach(
        name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.add("-cp");
    command.add(jars.resolveSibling("classes") + File.pathSeparator + Files.readString(jars));
    command.add("dev.beamlab.bench.Bench");
    command.addAll(arguments);
    ProcessBuilder bench = new ProcessBuilder(command);
    bench.environment().put("NO_GCE_CHECK", "true");
    return run(bench);
  }

  private static int run(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process.waitFor();
  }
}
