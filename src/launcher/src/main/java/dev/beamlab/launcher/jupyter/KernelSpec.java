package dev.beamlab.launcher.jupyter;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.launcher.boot.User;
import dev.beamlab.launcher.kit.Extras;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Tells Jupyter how to start the kernel of the beamlab at {@code home}. */
public record KernelSpec(Path home, Extras extras) {
  static final String NAME = "beamlab";

  /** The command of {@code ./beamlab} that Jupyter runs. */
  public static final String COMMAND = "kernel";

  /** Installs under {@code prefix}, or with none for this user. Returns the exit status. */
  public int install(@Nullable Path prefix) {
    Path data = prefix == null ? userData() : prefix.resolve("share").resolve("jupyter");
    try {
      System.out.println("Installed the kernel " + NAME + " in " + write(data));
      return 0;
    } catch (IOException e) {
      System.err.println("Cannot write to " + data + " (" + e + "). Choose a place with --prefix.");
      return 1;
    }
  }

  /** Writes it into one of Jupyter's data directories, and returns where. */
  Path write(Path data) throws IOException {
    Path directory =
        Files.createDirectories(data.toAbsolutePath().resolve("kernels").resolve(NAME));
    // A Jupyter that starts from the desktop may not have this JDK on its PATH.
    Map<String, String> environment =
        new TreeMap<>(Map.of("JAVA_HOME", System.getProperty("java.home")));
    if (!extras.isEmpty()) {
      environment.put(Extras.VARIABLE, extras.toString());
    }
    Map<String, Object> spec =
        Map.of(
            "argv", command(User.ON_WINDOWS),
            "display_name", "Java (beamlab)",
            "language", "java",
            "interrupt_mode", "message",
            "env", environment);
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(directory.resolve("kernel.json").toFile(), new TreeMap<>(spec));
    writeExtension(data.resolve("labextensions").resolve(NAME));
    return directory;
  }

  /** Through it JupyterLab tells the kernel of cells that are emptied, split, merged or moved. */
  private static void writeExtension(Path directory) throws IOException {
    byte[] script =
        IOUtils.toByteArray(Objects.requireNonNull(KernelSpec.class.getResource("extension.js")));
    // Browsers keep an extension's files for good.
    String file = "static/remoteEntry." + DigestUtils.sha256Hex(script).substring(0, 20) + ".js";
    Files.createDirectories(directory.resolve("static"));
    Files.write(directory.resolve(file), script);
    Object build = Map.of("load", file, "extension", "./extension");
    new ObjectMapper()
        .writeValue(
            directory.resolve("package.json").toFile(),
            Map.of(
                "name",
                NAME,
                "version",
                "1.0.0",
                "jupyterlab",
                Map.of("extension", true, "_build", build)));
  }

  /**
   * VS Code starts no batch file itself. Without {@code call}, cmd.exe would drop the quotes of a
   * path that has spaces.
   */
  List<String> command(boolean onWindows) {
    String shell = System.getenv().getOrDefault("ComSpec", "cmd.exe");
    List<String> command =
        new ArrayList<>(
            onWindows
                ? List.of(shell, "/d", "/c", "call", home.resolve("beamlab.cmd").toString())
                : List.of(home.resolve("beamlab").toString()));
    command.addAll(List.of(COMMAND, "{connection_file}"));
    return command;
  }

  private static Path userData() {
    Path shared =
        User.directory(
            User.ON_WINDOWS ? "APPDATA" : "XDG_DATA_HOME", User.home().resolve(".local/share"));
    return User.directory(
        "JUPYTER_DATA_DIR",
        SystemUtils.IS_OS_MAC ? User.home().resolve("Library/Jupyter") : shared.resolve("jupyter"));
  }
}
