package dev.beamlab.launcher.jupyter;

import dev.beamlab.launcher.boot.User;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A JupyterLab of our own, for a machine that has none. It touches no other Python. */
final class PrivateJupyter {
  private static final String PACKAGE = "jupyterlab==4.6.4";
  private static final String PYTHON = User.ON_WINDOWS ? "python" : "python3";

  /** A program that can install it, and the commands that do. */
  private record Way(String program, List<List<String>> commands) {}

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
        FileChannel.open(
            environment.resolveSibling("jupyterlab.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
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
    List<Way> ways =
        Stream.of(
                new Way(
                    "uv",
                    List.of(
                        List.of("uv", "venv", root),
                        List.of("uv", "pip", "install", "--python", python, PACKAGE))),
                new Way(
                    PYTHON,
                    List.of(
                        List.of(PYTHON, "-m", "venv", root),
                        List.of(python, "-m", "pip", "install", "--retries", "1", PACKAGE))),
                new Way(
                    "micromamba",
                    List.of(
                        List.of(
                            "micromamba",
                            "create",
                            "-y",
                            "-p",
                            root,
                            "-c",
                            "conda-forge",
                            PACKAGE))))
            .filter(way -> onPath(way.program()).isPresent())
            .toList();
    if (ways.isEmpty()) {
      throw new IOException(
          "JupyterLab is not on the PATH, nor is uv, python3 or micromamba to set it up with."
              + " Install one of them. To run a notebook without any: ./beamlab run FILE.ipynb");
    }
    Files.deleteIfExists(log);
    for (Way way : ways) {
      System.err.println("Setting up JupyterLab in " + root + " with " + way.program() + ".");
      FileUtils.deleteDirectory(environment.toFile());
      if (succeeds(way)) {
        return;
      }
    }
    throw new IOException("JupyterLab could not be set up. The reasons are in " + log);
  }

  private boolean succeeds(Way way) throws IOException, InterruptedException {
    for (List<String> command : way.commands()) {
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
