package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What needs a real terminal, which util-linux's {@code script} provides. */
@EnabledOnOs(OS.LINUX)
class TerminalIT {
  private static final String CTRL_C = "\003";
  private static final String WORKERS =
      "Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().matches(\"(beamlab|direct-runner)-worker.*\")).count()";

  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void fitsTheWidthShowsProgressAndStopsOnCtrlC(Prompt.Host host) throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")));
    String command =
        host.command().stream()
            .filter(w -> !w.equals("-"))
            .map(w -> "'" + w + "'")
            .collect(Collectors.joining(" "));
    ProcessBuilder terminal =
        Prompt.process(
            dir,
            List.of(
                "/usr/bin/script", "-qfec", "stty cols 60 rows 30; exec " + command, "/dev/null"));
    terminal.environment().put("TERM", "vt100");
    try (Prompt prompt = new Prompt(terminal)) {
      assertThat(prompt.greeting()).contains("Type help()");
      assertThat(
              prompt.type(
                  "var p = Pipeline.create();\nshow(p.apply(Create.of(\"y\".repeat(200))))"))
          .contains("\n" + "y".repeat(57) + "...\n");

      prompt.type(
          "var slow = p.apply(Create.of(1, 2)).apply(Filter.by((ProcessFunction<Integer, Boolean>) n -> { Thread.sleep(600_000); return true; }));");
      prompt.press("cache(slow)\n");
      prompt.readUntil(line -> line.contains("Ctrl-C stops"));
      interrupt(prompt);
      assertThat(prompt.type("uncache(slow)")).contains("not cached");

      prompt.type(
          "var q = Pipeline.create();\nq.apply(GenerateSequence.from(0).withRate(20, Duration.standardSeconds(1))).apply(Filter.by(n -> { System.out.println(\"tick \" + n); return true; }));");
      prompt.press("q.run()\n");
      prompt.readUntil(line -> line.matches(".*tick \\d+"));
      assertThat(interrupt(prompt)).contains("Cancelled the run.");

      prompt.press("for (System.out.println(\"busy \" + 1); ; ) {}\n");
      prompt.readUntil(line -> line.contains("busy 1"));
      interrupt(prompt);
      assertThat(prompt.type("System.out.println(\"kept \" + (slow != null));"))
          .contains("kept true");

      // In stock jshell none of our code takes part in this.
      if (host == Prompt.Host.SHELL) {
        prompt.press(
            "System.out.println(\"who\" + 1); var name = new Scanner(System.in).nextLine();\n");
        prompt.readUntil(line -> line.contains("who1"));
        prompt.press("owl\n");
        prompt.readUntil(line -> line.contains("name ==> \"owl\""));
      }
      prompt.press("/exit\n");
    }
  }

  /** Returns once the prompt is back and no worker is left. */
  private static String interrupt(Prompt prompt) {
    prompt.press(CTRL_C);
    return prompt.type("while (" + WORKERS + " > 0) Thread.sleep(20);");
  }
}
