package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamlab.kernel.notebook.NotebookFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes each lesson as a learner would: every cell, and each exercise blank and then solved. */
class CourseIT {
  /** {@code -Dlessons=REGEX} chooses some. */
  static List<String> notebooks() throws IOException {
    try (Stream<Path> files = Files.list(Classroom.NOTEBOOKS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".ipynb"))
          .filter(Pattern.compile(System.getProperty("lessons", "")).asPredicate())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("notebooks")
  void runsAndEachBlankFailsAndEachSolutionPasses(String name) throws IOException {
    Deque<Snippet> solutions = new ArrayDeque<>();
    if (!name.equals("welcome.ipynb")) {
      solutions.addAll(
          Snippet.in(Classroom.NOTEBOOKS.resolve("solutions/" + name.replace(".ipynb", ".md"))));
      assertThat(solutions).hasSizeBetween(2, 3);
    }
    Classroom kernel = Classroom.cleared();
    List<Path> before = files(kernel.directory);
    for (NotebookFile.Cell cell : NotebookFile.read(Classroom.NOTEBOOKS.resolve(name)).toRun()) {
      String id = cell.json().path("id").asText();
      Classroom.Shown shown = kernel.run(id, cell.source());
      String story = cell.source() + "\nshowed:\n" + shown.text();
      assertThat(shown.failed()).as(story).isEqualTo(cell.mayFail());
      if (cell.json().at("/metadata/tags").toString().contains("\"exercise\"")) {
        assertThat(shown.text())
            .as(story)
            .contains(cell.mayFail() ? "failed" : "Not as expected")
            .doesNotContain("Correct");
        String solution = solutions.remove().code();
        assertThat(checkIn(solution)).isEqualTo(checkIn(cell.source()));
        Classroom.Shown solved = kernel.run(id, solution);
        assertThat(solved.text()).as(solution).contains("Correct").doesNotContain("Not as");
        assertThat(solved.failed()).as(solved.text()).isFalse();
      } else {
        assertThat(shown.text()).as(story).doesNotContain("Not as expected");
      }
    }
    assertThat(solutions).as("solutions with no exercise").isEmpty();
    assertThat(files(kernel.directory)).as("files beside the lesson").isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("notebooks")
  void isSavedWithItsOutputsAndNoMachinePath(String name) throws IOException {
    Path file = Classroom.NOTEBOOKS.resolve(name);
    for (NotebookFile.Cell cell : NotebookFile.read(file).toRun()) {
      JsonNode json = cell.json();
      assertThat(json.path("execution_count").asInt()).as(cell.source()).isEqualTo(cell.number());
      assertThat(json.path("outputs")).as(cell.source()).isNotEmpty();
      assertThat(json.path("outputs").findValuesAsText("output_type").contains("error"))
          .as(cell.source())
          .isEqualTo(cell.mayFail());
    }
    assertThat(Files.readAllLines(file))
        .noneMatch(
            Pattern.compile(
                    "(?<![\\w.])/(tmp|home|root|Users|var|usr|opt|private)/|\\b[A-Z]:\\\\\\\\"
                        + "|beamlab-session|"
                        + Pattern.quote(Prompt.HOME + "/"))
                .asPredicate());
  }

  private static String checkIn(String code) {
    return code.substring(code.indexOf("\ncheck(")).strip();
  }

  private static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.sorted().toList();
    }
  }
}
