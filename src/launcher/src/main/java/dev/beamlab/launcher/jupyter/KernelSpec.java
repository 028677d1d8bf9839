package dev.beamlab.launcher.jupyter;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamlab.launcher.kit.Extras;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Tells Jupyter how to start the kernel of the checkout at {@code home}. */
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
    List<String> argv = new ArrayList<>(List.of(home.resolve("beamlab").toString()));
    if (!extras.isEmpty()) {
      argv.addAll(List.of("--with", extras.toString()));
    }
    argv.addAll(List.of(COMMAND, "{connection_file}"));
    Map<String, Object> spec =
        Map.of(
            "argv", argv,
            "display_name", "Java (beamlab)",
            "language", "java",
            "interrupt_mode", "message",
            // A Jupyter that starts from the desktop may not have this JDK on its PATH.
            "env", Map.of("JAVA_HOME", System.getProperty("java.home")));
    new ObjectMapper()
        .writerWithDefaultPrettyPrinter()
        .writeValue(directory.resolve("kernel.json").toFile(), new TreeMap<>(spec));
    return directory;
  }

  /** The directory that an environment variable names. */
  static Optional<Path> setting(String variable) {
    return Optional.ofNullable(System.getenv(variable)).filter(v -> !v.isEmpty()).map(Path::of);
  }

  /** Jupyter goes by HOME, and Java by the password file. */
  static Path userHome() {
    return setting("HOME").orElse(Path.of(System.getProperty("user.home")));
  }

  private static Path userData() {
    return setting("JUPYTER_DATA_DIR")
        .orElse(
            SystemUtils.IS_OS_MAC
                ? userHome().resolve("Library/Jupyter")
                : setting("XDG_DATA_HOME")
                    .orElse(userHome().resolve(".local/share"))
                    .resolve("jupyter"));
  }
}
