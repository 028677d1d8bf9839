package dev.beamlab.launcher.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.beamlab.launcher.boot.Launch;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.util.ReleaseInfo;

/** The extras that a session has asked for. */
public record Extras(Set<Extra> chosen) {
  /** The environment variable that names them in any host. */
  public static final String VARIABLE = "BEAMLAB_WITH";

  /** A part of Beam that is too large for every session to have. */
  public enum Extra {
    FLINK,
    SQL;

    /** What to ask Maven for. */
    private Stream<String> artifacts() {
      String beam = ReleaseInfo.getReleaseInfo().getSdkVersion();
      return switch (this) {
        case FLINK ->
            Stream.of(
                "org.apache.beam:beam-runners-flink-1.20:" + beam,
                "org.apache.flink:flink-clients:1.20.3",
                "org.apache.flink:flink-runtime-web:1.20.3");
        case SQL -> Stream.of("org.apache.beam:beam-sdks-java-extensions-sql:" + beam);
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Takes names with commas between them. */
  static Extras parse(String names) {
    Set<Extra> chosen = EnumSet.noneOf(Extra.class);
    for (String name : names.split("[,\\s]+", -1)) {
      if (!name.isEmpty()) {
        chosen.add(named(name));
      }
    }
    return new Extras(chosen);
  }

  /** Those that the environment names, and these. */
  public static Extras requested(String names) {
    return parse(System.getenv().getOrDefault(VARIABLE, "") + "," + names);
  }

  /** All that there are. */
  public static Extras all() {
    return new Extras(EnumSet.allOf(Extra.class));
  }

  /** Every choice of one or more. */
  public static List<Extras> combinations() {
    return Sets.powerSet(all().chosen).stream()
        .filter(choice -> !choice.isEmpty())
        .map(Extras::new)
        .toList();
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
    return chosen.stream().flatMap(Extra::artifacts).toList();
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
