package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.kernel.notebook.NotebookFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the Java in the manual, and compares what it prints. docs/architecture.md has the rules. */
class DocsIT {
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#\\s]+)(#[^)]*)?\\)");

  /** {@code -Dpages=REGEX} chooses some. */
  static List<String> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Prompt.HOME.resolve("docs"))) {
      return Stream.concat(Stream.of("README.md"), docs.map(page -> "docs/" + page.getFileName()))
          .filter(page -> page.endsWith(".md"))
          .filter(Pattern.compile(System.getProperty("pages", "")).asPredicate())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everySnippetDoesWhatThePageSays(String page) throws IOException {
    List<Snippet> snippets = Snippet.in(Prompt.HOME.resolve(page));
    if (snippets.isEmpty()) {
      return;
    }
    Classroom kernel = Classroom.cleared();
    SoftAssertions all = new SoftAssertions();
    for (Snippet snippet : snippets) {
      String place = page + ":" + snippet.line();
      Classroom.Shown shown =
          snippet.mark().equals("<!-- compiled only -->")
              ? kernel.compile(place, snippet.code())
              : kernel.run(place, snippet.code());
      all.assertThat(shown.failed())
          .as("whether %s fails. It showed:%n%s", place, shown.text())
          .isEqualTo(snippet.mark().equals("<!-- fails -->"));
      snippet
          .output()
          .ifPresent(
              output ->
                  all.assertThat(tidy(shown.text()))
                      .as("what %s shows", place)
                      .matches(like(output)));
    }
    all.assertAll();
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    for (String page : pages()) {
      linksExist(Prompt.HOME.resolve(page), Files.readString(Prompt.HOME.resolve(page)));
    }
    for (String name : CourseIT.notebooks()) {
      Path file = Classroom.NOTEBOOKS.resolve(name);
      NotebookFile.read(file).cells().stream()
          .filter(cell -> !cell.isCode())
          .forEach(cell -> linksExist(file, cell.source()));
    }
  }

  private static void linksExist(Path file, String markdown) {
    assertThat(LINK.matcher(markdown).results().map(link -> file.resolveSibling(link.group(1))))
        .as("dead links in %s", file)
        .filteredOn(Files::notExists)
        .isEmpty();
  }

  /** Three dots, and no more, stand for any text. */
  private static Pattern like(String output) {
    return Pattern.compile(
        Arrays.stream(tidy(output).split("(?<!\\.)\\.{3}(?!\\.)", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")),
        Pattern.DOTALL);
  }

  private static String tidy(String text) {
    return text.lines().map(String::stripTrailing).collect(Collectors.joining("\n")).strip();
  }
}
