package dev.beamlab.launcher.jupyter;

import dev.beamlab.launcher.boot.User;
import dev.beamlab.launcher.dist.Copies;
import dev.beamlab.launcher.kit.Extras;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** Opens JupyterLab on the course of the beamlab at {@code home}, with the kernel ready. */
public record Lab(Path home, Extras extras) {
  private static final long SHUTDOWN_SECONDS = 10;

  /** Passes {@code options} on to Jupyter, and returns its exit status. */
  public int open(List<String> options) throws InterruptedException {
    try {
      List<String> command = new ArrayList<>(List.of(program().toString()));
      command.add("--MappingKernelManager.default_kernel_name=" + KernelSpec.NAME);
      // Jupyter refuses an option that is given twice.
      if (options.stream().noneMatch(option -> option.matches("--(ServerApp\\.)?ip\\b.*"))) {
        command.add("--ip=127.0.0.1");
      }
      if (System.getProperty("user.name").equals("root") && !options.contains("--allow-root")) {
        command.add("--allow-root");
      }
      command.addAll(options);
      return run(new ProcessBuilder(command).directory(new Copies(home).course().toFile()));
    } catch (IOException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }

  private int run(ProcessBuilder jupyter) throws IOException, InterruptedException {
    // Only this Jupyter sees the kernelspec, and before any that is installed.
    Path data = Files.createTempDirectory("beamlab-lab-");
    new KernelSpec(home, extras).write(data);
    jupyter
        .environment()
        .merge(
            "JUPYTER_PATH", data.toString(), (others, ours) -> ours + File.pathSeparator + others);
    Process process = jupyter.inheritIO().start();
    Runnable end =
        () -> {
          process.destroy();
          process.onExit().completeOnTimeout(process, SHUTDOWN_SECONDS, TimeUnit.SECONDS).join();
          FileUtils.deleteQuietly(data.toFile());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(end));
    return process.waitFor();
  }

  private static Path program() throws IOException, InterruptedException {
    Optional<Path> theirs = PrivateJupyter.onPath("jupyter-lab");
    if (theirs.isPresent()) {
      return theirs.get().toAbsolutePath();
    }
    return new PrivateJupyter(Files.createDirectories(User.cache())).program();
  }
}
