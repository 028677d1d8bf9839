package dev.beamlab.examples;

import static dev.beamlab.examples.Programs.outputOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineCountTest {
  @TempDir Path dir;

  @Test
  void theMinimalProgramsCountTheLicense() throws Exception {
    String lines = Integer.toString(Files.readAllLines(Path.of("LICENSE")).size());
    assertThat(outputOf(MinimalLineCount.class)).containsExactly(lines);
    assertThat(outputOf(MinimalLineCountArgs.class, "--runner=DirectRunner"))
        .containsExactly(lines);
    assertThatThrownBy(() -> outputOf(MinimalLineCountArgs.class, "--runner=Nonesuch"))
        .hasMessageContaining("Nonesuch");
  }

  @Test
  void writesTheCountOfTheInput() throws Exception {
    Path input = Files.writeString(dir.resolve("in.txt"), "a\n\nb");
    outputOf(LineCount.class, "--inputFile=" + input, "--output=" + dir.resolve("count"));
    assertThat(dir.resolve("count")).hasContent("3");
  }

  @Test
  void theOutputIsRequired() {
    assertThatThrownBy(() -> outputOf(LineCount.class, "--inputFile=" + dir.resolve("in.txt")))
        .hasMessageContaining("--output");
  }

  @Test
  void helpDescribesTheOptionsAndLeavesTheJvmRunning() throws Exception {
    assertThat(String.join("\n", outputOf(LineCount.class, "--help")))
        .contains("--inputFile=<String>", "--output=<String>", "whose lines are counted")
        .contains("Default: gs://apache-beam-samples/shakespeare/kinglear.txt");
    assertThat(outputOf(MinimalLineCountArgs.class, "--help"))
        .anyMatch(s -> s.contains("--runner"));
  }
}
