package dev.beamlab.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code install-kernel}, {@code run} on a notebook, and {@code lab} with stand-ins for Python. */
class JupyterCommandsIT {
  private record Ended(int status, String output) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path directory;

  @Test
  void installsAKernelspecThatStartsThisCheckout() throws Exception {
    assertThat(beamlab(Map.of(), "install-kernel", "--prefix", "my env").status()).isZero();
    JsonNode spec =
        JSON.readTree(
            directory.resolve("my env/share/jupyter/kernels/beamlab/kernel.json").toFile());
    assertThat(spec.path("argv"))
        .map(JsonNode::asText)
        .containsExactly(Prompt.HOME.toRealPath() + "/beamlab", "kernel", "{connection_file}");
    assertThat(spec.path("interrupt_mode").asText()).isEqualTo("message");
  }

  @Test
  void runsANotebookUpToItsFirstUnexpectedError() throws Exception {
    List<Map<String, ?>> cells =
        List.of(
            Map.of("cell_type", "markdown", "source", "Not code."),
            code("var p = Pipeline.create();\nshow(p.apply(Create.of(\"owl\")))"),
            code("printf(\"skipped\")", "skip-execution"),
            code("throw new IOException(\"on purpose\");", "raises-exception"),
            code("6 * 7"),
            code("int zero = 0;\n1 / zero"),
            code("printf(\"too late\")"));
    JSON.writeValue(directory.resolve("birds.ipynb").toFile(), Map.of("cells", cells));
    Ended run = beamlab(Map.of(), "run", "birds.ipynb");
    assertThat(run.output())
        .containsSubsequence("owl", "on purpose", "42\n", "at cell 4, line 2:   1 / zero")
        .endsWith("birds.ipynb stopped at cell 4.\n")
        .doesNotContain("skipped", "too late");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void stepsThroughANotebookACellForEachKey() throws Exception {
    List<Map<String, ?>> cells =
        List.of(
            Map.of("cell_type", "markdown", "source", "# Owls\n![A barn](barn.png)"),
            code("int owls = 6; owls * 7"),
            code("owls * 100"),
            code("owls * 200", "skip-execution"),
            code("owls * 300", "skip-execution"),
            code("owls * 400"));
    JSON.writeValue(directory.resolve("owls.ipynb").toFile(), Map.of("cells", cells));
    Process process = start(Map.of(), "run", "--step", "owls.ipynb");
    try (Writer keys = process.outputWriter()) {
      keys.write("\n" + "t" + "owls +\n5\n" + "s" + "\n" + "r" + "q");
    }
    assertThat(ended(process).output())
        .containsSubsequence(
            "# Owls", "[Picture: A barn]", "cell 1 of 3", "\n42\n", "11\n", "1800\n", "owls * 400")
        .doesNotContain("600", "1200", "2400");
  }

  @Test
  void savesOutputsWithoutMachinePaths() throws Exception {
    Path file = directory.resolve("saved.ipynb");
    List<Map<String, ?>> cells =
        List.of(
            code("var id = display(\"old\"); updateDisplay(id, \"new\"); printf(scratch(\"a\"));"),
            code("show(Pipeline.create().apply(Create.of(1))); new File(\"b\").getAbsolutePath()"),
            code("int zero = 0; 1 / zero", "raises-exception"));
    JSON.writeValue(file.toFile(), Map.of("cells", cells));
    assertThat(beamlab(Map.of(), "run", "--save", "saved.ipynb").status()).isZero();
    JsonNode saved = JSON.readTree(file.toFile()).path("cells");
    assertThat(saved.at("/0/outputs/0/data/text~1plain/0").asText()).isEqualTo("new");
    assertThat(saved.at("/0/outputs/1/text/0").asText()).isEqualTo(".../scratch/a");
    assertThat(saved.at("/1/outputs/0/data/text~1html/0").asText()).contains("<table");
    assertThat(saved.at("/1/outputs/1/data/text~1plain/0").asText()).isEqualTo("b");
    assertThat(saved.at("/2/outputs/0/ename").asText()).isEqualTo("ArithmeticException");
  }

  @Test
  void refusesWhatIsNoNotebook() throws Exception {
    Files.writeString(directory.resolve("cut.ipynb"), "{\"cells\": [");
    Ended cut = beamlab(Map.of(), "run", "cut.ipynb");
    assertThat(cut.output()).startsWith("cut.ipynb is not a notebook");
    assertThat(cut.status()).isEqualTo(2);
  }

  @Test
  void labSetsUpJupyterOnceWithTheFirstToolThatWorks() throws Exception {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    for (String tool :
        List.of("dirname", "find", "head", "ls", "cksum", "cut", "mv", "touch", "mkdir", "cp")) {
      script(bin.resolve(tool), "PATH=/usr/bin:/bin exec " + tool + " \"$@\"");
    }
    Map<String, String> environment =
        Map.of("PATH", bin.toString(), "XDG_CACHE_HOME", directory.toString());
    assertThat(beamlab(environment, "lab").output()).contains("nor is uv, python3 or micromamba");

    Path lab =
        script(
            directory.resolve("fake-lab"), "pwd; echo \"$@\"; ls \"${JUPYTER_PATH%%:*}\"/kernels");
    script(bin.resolve("uv"), "exit 1");
    script(
        bin.resolve("micromamba"), "mkdir -p \"$4/bin\"; cp '" + lab + "' \"$4/bin/jupyter-lab\"");
    Ended first = beamlab(environment, "lab", "--no-browser", "--port=8999");
    assertThat(first.output())
        .containsSubsequence(
            "with uv",
            "with micromamba",
            "/notebooks\n",
            "--ip=127.0.0.1",
            "--no-browser --port=8999\nbeamlab\n")
        .doesNotContainIgnoringCase("token");
    assertThat(first.status()).isZero();
    assertThat(beamlab(environment, "lab").output())
        .doesNotContain("Setting up")
        .endsWith("beamlab\n");
  }

  private static Map<String, ?> code(String source, String... tags) {
    return Map.of("cell_type", "code", "source", List.of(source), "metadata", Map.of("tags", tags));
  }

  private static Path script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }

  private Ended beamlab(Map<String, String> environment, String... arguments) throws Exception {
    return ended(start(environment, arguments));
  }

  private Process start(Map<String, String> environment, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Prompt.HOME.resolve("beamlab").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = Prompt.process(directory, command);
    builder.environment().putAll(environment);
    return builder.start();
  }

  private static Ended ended(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
