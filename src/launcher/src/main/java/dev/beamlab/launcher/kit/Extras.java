package dev.beamlab.launcher.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.beamlab.launcher.boot.Launch;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The extras that a session has asked for. */
public final class Extras {
  /** The environment variable that names them in any host. */
  public static final String VARIABLE = "BEAMLAB_WITH";

  private final Set<Extra> chosen = EnumSet.noneOf(Extra.class);

  /** Takes names with commas between them. */
  Extras(String names) {
    for (String name : names.split("[,\\s]+", -1)) {
      if (!name.isEmpty()) {
        chosen.add(named(name));
      }
    }
  }

  /** Those that the environment names, and these. */
  public static Extras requested(String names) {
    return new Extras(System.getenv().getOrDefault(VARIABLE, "") + "," + names);
  }

  /** All that there are. */
  public static Extras all() {
    return of(EnumSet.allOf(Extra.class));
  }

  /** Every choice of one or more. */
  public static List<Extras> combinations() {
    return Sets.powerSet(EnumSet.allOf(Extra.class)).stream()
        .filter(choice -> !choice.isEmpty())
        .map(Extras::of)
        .toList();
  }

  private static Extras of(Set<Extra> choice) {
    Extras extras = new Extras("");
    extras.chosen.addAll(choice);
    return extras;
  }

  public boolean isEmpty() {
    return chosen.isEmpty();
  }

  /** The jar that lists the kit and these extras, which are fetched if this is their first use. */
  public Path jar() throws IOException, InterruptedException {
    Path kit = KitJar.path();
    if (isEmpty()) {
      return kit;
    }
    if (!Files.exists(jarBeside(kit))) {
      System.err.println("Adding " + this + " to beamlab. The first time may take a minute.");
      // Maven's resolver would start the log, and look for services, before the extras are there.
      Process assembly =
          new ProcessBuilder(
                  Launch.java(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  kit.toString(),
                  ExtrasAssembly.class.getName(),
                  kit.toString(),
                  toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(assembly.getInputStream().readAllBytes(), UTF_8);
      if (assembly.waitFor() != 0) {
        throw new SessionError(
            "Cannot add " + this + ": " + output.strip().replaceFirst("(?s)\\R\\s+at .*", ""),
            "Its first use needs a Maven repository, and the right to write to " + kit.getParent());
      }
    }
    return jarBeside(kit);
  }

  /** As {@link #VARIABLE} takes them. */
  @Override
  public String toString() {
    return String.join(",", chosen.stream().map(Extra::toString).toList());
  }

  List<String> artifacts() {
    List<String> artifacts = new ArrayList<>();
    chosen.forEach(extra -> artifacts.addAll(extra.artifacts()));
    return artifacts;
  }

  /** A name for their files. */
  String name() {
    return toString().replace(',', '-');
  }

  Path jarBeside(Path kit) {
    return kit.resolveSibling("beamlab-" + name() + ".jar");
  }

  private static Extra named(String name) {
    try {
      return Extra.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new SessionError(
          "There is no extra called \"" + name + "\".",
          "--with and " + VARIABLE + " take any of " + Arrays.toString(Extra.values()) + ".");
    }
  }
}
