package dev.beamlab.launcher.jupyter;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.beamlab.launcher.boot.User;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A JupyterLab of our own, for a machine that has none. It touches no other Python. */
final class PrivateJupyter {
  private static final String PACKAGE = "jupyterlab==4.6.4";
  private static final String PYTHON = User.ON_WINDOWS ? "python" : "python3";

  private final Path environment;
  private final Path log;

  PrivateJupyter(Path parent) {
    environment = parent.resolve("jupyterlab");
    log = parent.resolve("jupyterlab.log");
  }

  static Optional<Path> onPath(String program) {
    return Stream.of(
            Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, executable(program)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** Its {@code jupyter-lab}, set up first if need be. */
  Path program() throws IOException, InterruptedException {
    // An install that was interrupted has the program, but not the mark.
    Path mark = environment.resolve("installed");
    try (FileChannel turn =
        FileChannel.open(environment.resolveSibling("jupyterlab.lock"), CREATE, WRITE)) {
      turn.lock();
      if (!Files.exists(mark) || !Files.readString(mark).equals(PACKAGE)) {
        install();
        Files.writeString(mark, PACKAGE);
      }
    }
    return installed("jupyter-lab");
  }

  private Path installed(String program) {
    return environment.resolve(User.ON_WINDOWS ? "Scripts" : "bin").resolve(executable(program));
  }

  private static String executable(String program) {
    return User.ON_WINDOWS ? program + ".exe" : program;
  }

  private void install() throws IOException, InterruptedException {
    String root = environment.toString();
    String python = installed("python").toString();
    // Each program that can install it, and the commands that do.
    Map<String, List<List<String>>> ways = new LinkedHashMap<>();
    ways.put(
        "uv",
        List.of(
            List.of("uv", "venv", root),
            List.of("uv", "pip", "install", "--python", python, PACKAGE)));
    ways.put(
        PYTHON,
        List.of(
            List.of(PYTHON, "-m", "venv", root),
            List.of(python, "-m", "pip", "install", "--retries", "1", PACKAGE)));
    ways.put(
        "micromamba",
        List.of(List.of("micromamba", "create", "-y", "-p", root, "-c", "conda-forge", PACKAGE)));
    ways.keySet().removeIf(program -> onPath(program).isEmpty());
    if (ways.isEmpty()) {
      throw new IOException(
          "JupyterLab is not on the PATH, nor is uv, python3 or micromamba to set it up with."
              + " Install one of them. To run a notebook without any: ./beamlab run FILE.ipynb");
    }
    Files.deleteIfExists(log);
    for (Map.Entry<String, List<List<String>>> way : ways.entrySet()) {
      System.err.println("Setting up JupyterLab in " + root + " with " + way.getKey() + ".");
      FileUtils.deleteDirectory(environment.toFile());
      if (succeed(way.getValue())) {
        return;
      }
    }
    throw new IOException("JupyterLab could not be set up. The reasons are in " + log);
  }

  private boolean succeed(List<List<String>> commands) throws IOException, InterruptedException {
    for (List<String> command : commands) {
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
      if (builder.start().waitFor() != 0) {
        return false;
      }
    }
    return true;
  }
}
