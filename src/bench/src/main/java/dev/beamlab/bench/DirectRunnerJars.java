package dev.beamlab.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.sdk.util.ReleaseInfo;

/** What a user who had no beamlab would put on jshell's class path. */
final class DirectRunnerJars {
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

  private DirectRunnerJars() {}

  /** Asks Maven once for each run of the benchmark. */
  static String classPath(Track track) throws IOException {
    Path list = track.scratch().resolve("direct.txt");
    if (!Files.exists(list)) {
      Path pom =
          Files.writeString(
              track.scratch().resolve("direct.pom"),
              POM.formatted(ReleaseInfo.getReleaseInfo().getSdkVersion()));
      String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
      Processes.output(
          Processes.of(
              List.of("mvn", "-B", "-q", "-f", pom.toString(), goal, "-Dmdep.outputFile=" + list)));
    }
    return Files.readString(list).strip();
  }
}
