package dev.beamlab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.kernel.client.KernelClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.sdk.util.ReleaseInfo;

/**
 * Starts the programs that are timed, all on the benchmark's own JDK.
 *
 * @param home the directory that holds {@code beamlab} and {@code startup.jsh}
 */
record Programs(Path home, Path scratch) {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>peer</groupId><artifactId>peer</artifactId><version>1</version>
        <dependencies><dependency>
          <groupId>org.apache.beam</groupId><artifactId>beam-sdks-java-core</artifactId>
          <version>%1$s</version>
        </dependency><dependency>
          <groupId>org.apache.beam</groupId><artifactId>beam-runners-direct-java</artifactId>
          <version>%1$s</version>
        </dependency></dependencies>
      </project>
      """;

  /** One of the JDK's programs. */
  static ProcessBuilder jdk(String name, String... arguments) {
    return command(Path.of(System.getProperty("java.home"), "bin", name), arguments);
  }

  ProcessBuilder beamlab(String... arguments) {
    return command(home.resolve("beamlab"), arguments);
  }

  ProcessBuilder beamlabKernel() {
    return beamlab("kernel", "{connection_file}");
  }

  /** Stock jshell with beamlab in it, reading a terminal or else a pipe. */
  ProcessBuilder stockShell(boolean piped) {
    String startup = home.resolve("startup.jsh").toString();
    return piped ? jdk("jshell", "--startup", startup, "-") : jdk("jshell", "--startup", startup);
  }

  /** A session's jars as Maven gives them, without the kit's overlay. */
  String kitJars() {
    return home.resolve("src/launcher/target/kit/lib") + File.separator + "*";
  }

  /** What a user who had no beamlab would put on jshell's class path. Asks Maven only once. */
  String directRunnerJars() throws IOException {
    Path list = scratch.resolve("direct.txt");
    if (!Files.exists(list)) {
      Path pom = scratch.resolve("direct.pom");
      Files.writeString(pom, POM.formatted(ReleaseInfo.getReleaseInfo().getSdkVersion()));
      String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
      String outputFile = "-Dmdep.outputFile=" + list;
      output(command(Path.of("mvn"), "-B", "-q", "-f", pom.toString(), goal, outputFile));
    }
    return Files.readString(list).strip();
  }

  /** What a script printed as "figure LABEL NUMBER". */
  record Figures(String shown) {
    double[] of(String label) {
      return shown
          .lines()
          .filter(line -> line.startsWith("figure " + label + " "))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .toArray();
    }
  }

  Figures run(String script) throws IOException {
    Path file = Files.writeString(scratch.resolve("figures.jsh"), script);
    return new Figures(output(beamlab("run", file.toString())));
  }

  /** Runs a program that must succeed, and gives all that it prints. */
  static String output(ProcessBuilder command) throws IOException {
    Process process = command.start();
    String shown = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command.command().get(0) + " failed:\n" + shown);
    }
    return shown;
  }

  static KernelClient kernel(ProcessBuilder command) throws IOException {
    return new KernelClient(command.redirectOutput(ProcessBuilder.Redirect.DISCARD));
  }

  /** With its output in one stream, and kept from Google's metadata server. */
  private static ProcessBuilder command(Path program, String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(program.toString()).redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("NO_GCE_CHECK", "true");
    return builder;
  }
}
