package dev.beamlab.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test in both terminal hosts, on a new pipeline {@code p} and a new directory. */
@ParameterizedClass
@EnumSource(Prompt.Host.class)
abstract class InEveryHost {
  /** These end with this JVM, when their input closes. */
  private static final Map<Prompt.Host, Prompt> PROMPTS = new EnumMap<>(Prompt.Host.class);

  @Parameter Prompt.Host host;
  Prompt prompt;
  Path dir;

  @BeforeEach
  void startOnANewPipeline() throws IOException {
    Path scratch = Files.createDirectories(Path.of("target", "scratch").toAbsolutePath());
    prompt = PROMPTS.computeIfAbsent(host, unused -> new Prompt(host, scratch));
    dir = Files.createTempDirectory(scratch, "test");
    type("var p = Pipeline.create(); String dir = \"" + dir + "/\";");
  }

  @AfterEach
  void removeTheDirectory() throws IOException {
    FileUtils.deleteDirectory(dir.toFile());
  }

  String type(String source) {
    // The writes of earlier tests stay behind in their pipelines.
    return prompt.type(source).replaceAll("Not in this pipeline, but in an earlier one.*\n", "");
  }

  /** The collection's elements, sorted, after anything that the look printed. */
  String sorted(String collection) {
    return type("System.out.println(collect("
            + collection
            + ").stream().map(String::valueOf).sorted().toList());")
        .strip();
  }

  /** The indented line that follows "Fix" in an error. */
  static String fixIn(String error) {
    return error.substring(error.indexOf("Fix")).lines().skip(1).findFirst().orElseThrow().strip();
  }
}
