package dev.beamlab.remote;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;

/**
 * The secret starts of the paths of a local cluster's REST API. Each is kept where only its owner's
 * other sessions can read it.
 *
 * @param owner allows everything
 * @param console allows looking and cancelling. Links hold it, and so do saved notebooks, so it
 *     must not let anyone run code.
 */
record ClusterKeys(String owner, String console) {
  /** For a cluster that asks for none. */
  static final ClusterKeys NONE = new ClusterKeys("/", "/");

  private static final String CONFIG = "config.yaml";
  private static final String OLDER_CONFIG = "flink-conf.yaml";

  static ClusterKeys random() {
    return new ClusterKeys("/" + UUID.randomUUID() + "/", "/" + UUID.randomUUID() + "/");
  }

  /** Those of this user's latest cluster on a port, which may have ended. */
  static Optional<ClusterKeys> of(int port) {
    try {
      List<String> lines = Files.readAllLines(file(port));
      return Optional.of(new ClusterKeys(lines.get(0), lines.get(1)));
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  void save(int port) throws IOException {
    // Only its owner can read a temporary file.
    Path part = Files.createTempFile(Files.createDirectories(directory()), "", ".part");
    Files.move(Files.write(part, List.of(owner, console)), file(port), ATOMIC_MOVE);
  }

  void forget(int port) {
    if (of(port).equals(Optional.of(this))) {
      var unused = file(port).toFile().delete();
    }
  }

  /**
   * Writes a configuration with which Flink's own client gets in, and returns its directory.
   *
   * @param base the directory of one to start from
   * @param parent private to this user
   */
  Path addTo(Optional<String> base, Path parent) throws IOException {
    // Flink prefers the older name too.
    String name =
        base.filter(it -> Files.exists(Path.of(it, OLDER_CONFIG))).isPresent()
            ? OLDER_CONFIG
            : CONFIG;
    String settings = base.isPresent() ? Files.readString(Path.of(base.get(), name)) : "";
    Path directory = Files.createTempDirectory(parent, "client");
    Files.writeString(
        directory.resolve(name),
        settings.replaceAll("(?m)^rest\\.path:.*", "")
            + "\nrest.path: "
            + StringUtils.chop(owner)
            + "\n");
    return directory;
  }

  private static Path file(int port) {
    return directory().resolve(Integer.toString(port));
  }

  private static Path directory() {
    return Path.of(System.getProperty("user.home"), ".cache", "beamlab", "flink");
  }
}
