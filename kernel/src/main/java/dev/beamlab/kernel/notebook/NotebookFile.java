package dev.beamlab.kernel.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the code in an {@code .ipynb} file. */
final class NotebookFile {
  /**
   * @param name as after "Run All" in a fresh kernel, which numbers no empty cell
   * @param mayFail whether it is tagged {@code raises-exception}
   */
  record Cell(String name, String source, boolean mayFail) {}

  private NotebookFile() {}

  /** The cells to run: those with code and without the tag {@code skip-execution}. */
  static List<Cell> codeCells(Path file) throws IOException {
    JsonNode notebook;
    try {
      notebook = new ObjectMapper().readTree(text(file));
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is not a notebook: " + e.getOriginalMessage(), e);
    }
    if (!notebook.path("cells").isArray()) {
      throw new IOException(file + " is not a notebook of format 4: it has no list of cells.");
    }
    String language = notebook.at("/metadata/kernelspec/language").asText("java");
    if (!language.equalsIgnoreCase("java")) {
      throw new IOException(file + " is a notebook for " + language + ", not Java.");
    }
    List<Cell> cells = new ArrayList<>();
    for (JsonNode cell : notebook.path("cells")) {
      String source = String.join("", strings(cell.path("source")));
      List<String> tags = strings(cell.at("/metadata/tags"));
      if (cell.path("cell_type").asText().equals("code")
          && !source.isBlank()
          && !tags.contains("skip-execution")) {
        cells.add(
            new Cell("cell " + (cells.size() + 1), source, tags.contains("raises-exception")));
      }
    }
    return cells;
  }

  /** A file's text, without a byte order mark. */
  static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "");
  }

  private static List<String> strings(JsonNode oneOrMany) {
    List<String> strings = new ArrayList<>();
    oneOrMany.forEach(item -> strings.add(item.asText()));
    return oneOrMany.isTextual() ? List.of(oneOrMany.asText()) : strings;
  }
}
