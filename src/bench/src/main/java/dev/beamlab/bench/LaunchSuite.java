package dev.beamlab.bench;

import dev.beamlab.session.Kit;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.beam.sdk.util.ReleaseInfo;

/** The wait from typing a command to seeing a three-element result, in each terminal host. */
public final class LaunchSuite implements Suite {
  private static final int RUNS = 5;
  private static final String PIPELINE =
      """
      var p = Pipeline.create();
      var doubled = p.apply(Create.of(1, 2, 3)).apply(MapElements.into(TypeDescriptors.strings()).via(n -> "result " + 2 * n));
      """;
  private static final String LOOK = PIPELINE + "show(doubled);\n";
  private static final String PRINT =
      PIPELINE
          + "doubled.apply(Filter.by(s -> { System.out.println(s); return true; })).getPipeline().run();\n";

  @Override
  public String name() {
    return "launch";
  }

  @Override
  public void run(Track track) throws Exception {
    String jshell = Path.of(System.getProperty("java.home"), "bin", "jshell").toString();
    // The jars as Maven gives them, without the kit's overlay.
    String kit = track.home().resolve("src/launcher/target/kit/lib") + File.separator + "*";
    String imports = Kit.imports();
    Path all = Files.writeString(track.scratch().resolve("all.jsh"), imports);
    Path beam =
        Files.writeString(
            track.scratch().resolve("beam.jsh"),
            imports
                .lines()
                .filter(line -> !line.matches(".*(beamlab|extensions).*"))
                .collect(Collectors.joining("\n")));
    Path look = Files.writeString(track.scratch().resolve("look.jsh"), LOOK);
    Path print = Files.writeString(track.scratch().resolve("print.jsh"), PRINT);
    String startup = track.home().resolve("startup.jsh").toString();

    Map<String, ProcessBuilder> hosts = new LinkedHashMap<>();
    hosts.put("./beamlab", typing(look, track.home().resolve("beamlab").toString()));
    hosts.put(
        "jshell, DirectRunner's jars",
        typing(
            print,
            jshell,
            "--class-path",
            directRunnersJars(track),
            "--startup",
            beam.toString(),
            "-"));
    hosts.put("startup.jsh", typing(look, jshell, "--startup", startup, "-"));
    hosts.put(
        "jshell, the same jars",
        typing(print, jshell, "--class-path", kit, "--startup", all.toString(), "-"));

    Race race = track.race("Launch to first result");
    for (Map.Entry<String, ProcessBuilder> host : hosts.entrySet()) {
      firstResult(host.getValue());
      double[] seconds = new double[RUNS];
      for (int i = 0; i < RUNS; i++) {
        seconds[i] = firstResult(host.getValue());
      }
      race.add(host.getKey(), seconds);
    }
    race.faster("./beamlab", "jshell, DirectRunner's jars", 2);
    race.within("startup.jsh", "jshell, the same jars", 1);
  }

  private static ProcessBuilder typing(Path input, String... command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder.redirectInput(input.toFile()).redirectErrorStream(true);
  }

  private static double firstResult(ProcessBuilder host) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = host.start();
    List<String> seen = new ArrayList<>();
    try (BufferedReader screen = process.inputReader()) {
      for (String line = screen.readLine(); line != null; line = screen.readLine()) {
        seen.add(line);
        if (seen.containsAll(List.of("result 2", "result 4", "result 6"))) {
          double seconds = (System.nanoTime() - start) / 1e9;
          screen.transferTo(Writer.nullWriter());
          process.waitFor();
          return seconds;
        }
      }
    }
    throw new IllegalStateException(host.command() + " gave no result: " + seen);
  }

  /** What a user who had no beamlab would put on the class path. */
  private static String directRunnersJars(Track track) throws IOException, InterruptedException {
    Path pom =
        Files.writeString(
            track.scratch().resolve("pom.xml"),
            """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>peer</groupId><artifactId>peer</artifactId><version>1</version>
              <dependencies><dependency>
                <groupId>org.apache.beam</groupId>
                <artifactId>beam-runners-direct-java</artifactId>
                <version>%s</version>
              </dependency></dependencies>
            </project>
            """
                .formatted(ReleaseInfo.getReleaseInfo().getSdkVersion()));
    Path jars = track.scratch().resolve("jars.txt");
    String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
    new ProcessBuilder("mvn", "-B", "-q", "-f", pom.toString(), goal, "-Dmdep.outputFile=" + jars)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    return Files.readString(jars).strip();
  }
}
