package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.cloudstandin.LocalCloud;
import dev.beamlab.session.host.JdkPackages;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Does the work of a job on the stand-in: in a new JVM that has the staged files and Flink. */
final class Workers {
  private static final Pattern ENGINE =
      Pattern.compile(
          "(flink-(?!runtime-web)|beam-runners-(flink|java-job)|kryo|minlog|objenesis|chill|commons-(cli|collections|math)|lz4|javassist|async-prof).*");

  private Workers() {}

  static List<String> staged(JsonNode job) {
    return job.at("/environment/workerPools/0/packages").findValuesAsText("location");
  }

  static void run(LocalCloud cloud, JsonNode job, Path parent) throws Exception {
    Path directory = Files.createTempDirectory(parent, "workers");
    List<String> classPath = new ArrayList<>();
    for (String location : staged(job)) {
      classPath.add(
          Files.write(directory.resolve(classPath.size() + ".jar"), cloud.storage().get(location))
              .toString());
    }
    try (Stream<Path> extras =
        Files.list(Prompt.HOME.resolve("src/launcher/target/kit/extras/lib"))) {
      extras
          .filter(jar -> ENGINE.matcher(jar.getFileName().toString()).matches())
          .forEach(jar -> classPath.add(jar.toString()));
    }
    classPath.add(
        Path.of(
                org.github.jamm.MemoryMeter.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI())
            .toString());
    JsonNode options = job.at("/environment/sdkPipelineOptions");
    // Without this the job would look for Google's own storage.
    assertThat(options.at("/options/gcsEndpoint").asText()).startsWith("http://127.0.0.1:");
    Files.writeString(directory.resolve("options.json"), options.toString());
    Files.write(
        directory.resolve("pipeline.pb"),
        cloud.storage().get(options.at("/options/pipelineUrl").asText()));

    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx1g"));
    JdkPackages.FLINK.forEach(
        name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-cp",
            String.join(File.pathSeparator, classPath),
            Path.of(Workers.class.getResource("/Replay.java").toURI()).toString()));
    File log = directory.resolve("log").toFile();
    Process process = Prompt.process(directory, command).redirectOutput(log).start();
    boolean done = process.waitFor(3, TimeUnit.MINUTES) && process.exitValue() == 0;
    process.destroyForcibly();
    cloud.jobs().end(job.path("id").asText(), done ? "DONE" : "FAILED");
    assertThat(done).as(Files.readString(log.toPath())).isTrue();
  }
}
