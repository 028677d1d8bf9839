package dev.beamlab.launcher.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.launcher.boot.Launch;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.beam.sdk.util.ReleaseInfo;

/** Jars that are too large for every session to have: Flink's, or the library's optional ones. */
record Extra(String name, List<String> artifacts, List<String> exclusions) {
  static final String FLINK = "flink";

  static List<Extra> all() {
    Extra flink =
        new Extra(
            FLINK,
            List.of(
                "org.apache.beam:beam-runners-flink-1.20:"
                    + ReleaseInfo.getReleaseInfo().getSdkVersion(),
                "org.apache.flink:flink-clients:1.20.3",
                "org.apache.flink:flink-runtime-web:1.20.3"),
            List.of());
    var inKit = EnumSet.of(OptionalJar.AVRO, OptionalJar.PROTOBUF, OptionalJar.PUBSUB);
    return Stream.concat(Stream.of(flink), EnumSet.complementOf(inKit).stream().map(Extra::of))
        .toList();
  }

  static Extra of(OptionalJar jar) {
    return new Extra(jar.name().toLowerCase(Locale.ROOT), jar.artifacts(), jar.exclusions());
  }

  static Extra named(String name) {
    return all().stream()
        .filter(extra -> extra.name.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new SessionError(
                    "There is no extra called \"" + name + "\".",
                    "--with and %s take any of %s."
                        .formatted(Extras.VARIABLE, all().stream().map(Extra::name).toList())));
  }

  /** The jar that lists its jars, which are fetched if this is their first use. */
  Path jar() throws IOException, InterruptedException {
    Path kit = KitJar.path();
    if (!Files.exists(jarBeside(kit))) {
      System.err.println("Adding " + name + " to beamlab. The first time may take a minute.");
      // Maven's resolver would start the log, and look for services, before the extras are there.
      Process assembly =
          new ProcessBuilder(
                  Launch.java(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  kit.toString(),
                  ExtrasAssembly.class.getName(),
                  kit.toString(),
                  name)
              .redirectErrorStream(true)
              .start();
      String output = new String(assembly.getInputStream().readAllBytes(), UTF_8);
      if (assembly.waitFor() != 0) {
        throw new SessionError(
            "Cannot add " + name + ": " + output.strip().replaceFirst("(?s)\\R\\s+at .*", ""),
            "Its first use needs a Maven repository, and the right to write to " + kit.getParent());
      }
    }
    return jarBeside(kit);
  }

  Path jarBeside(Path kit) {
    return kit.resolveSibling(ExtrasAssembly.DIRECTORY).resolve(name).resolve("extra.jar");
  }
}
