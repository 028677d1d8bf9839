package dev.beamlab.launcher.boot;

import java.io.File;
import java.nio.file.Path;

/** Where this user's files go. Nothing that a session writes needs beamlab's own directory. */
public final class User {
  public static final boolean ON_WINDOWS = File.separatorChar == '\\';

  private User() {}

  /** Jupyter goes by HOME, and Java by the password file. */
  public static Path home() {
    return directory(ON_WINDOWS ? "USERPROFILE" : "HOME", Path.of(System.getProperty("user.home")));
  }

  /** For what can be made again. It may not exist yet. */
  public static Path cache() {
    return directory(ON_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME", home().resolve(".cache"))
        .resolve("beamlab");
  }

  /** The directory that an environment variable names, if it is set. */
  public static Path directory(String variable, Path otherwise) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty() ? otherwise : Path.of(value).toAbsolutePath();
  }
}
