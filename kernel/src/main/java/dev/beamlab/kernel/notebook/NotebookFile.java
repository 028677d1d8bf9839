package dev.beamlab.kernel.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamlab.evaluator.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An {@code .ipynb} file: its JSON, and those of its cells that are not empty. */
public record NotebookFile(JsonNode json, List<Cell> cells) {
  /**
   * A cell of code or of text.
   *
   * @param number as after "Run All" in a fresh kernel; 0 for a cell that is not run
   * @param json its part of the file
   */
  public record Cell(int number, String source, ObjectNode json) {
    public String name() {
      return "cell " + number;
    }

    public boolean isCode() {
      return json.path("cell_type").asText().equals("code");
    }

    /** Whether it is code, and without the tag {@code skip-execution}. */
    public boolean runs() {
      return number > 0;
    }

    public boolean mayFail() {
      return tags(json).contains("raises-exception");
    }
  }

  public List<Cell> toRun() {
    return cells.stream().filter(Cell::runs).toList();
  }

  /** Its cells that run, each with its name for an id. */
  public CellLayout layout() {
    Map<String, String> sources = new LinkedHashMap<>();
    toRun().forEach(cell -> sources.put(cell.name(), cell.source()));
    return new CellLayout("", sources);
  }

  /** The same, with other values for variables that are declared with literals. */
  public NotebookFile with(Map<String, String> values) {
    List<String> sources = Parameters.set(toRun().stream().map(Cell::source).toList(), values);
    return new NotebookFile(
        json,
        cells.stream()
            .map(it -> it.runs() ? new Cell(it.number, sources.get(it.number - 1), it.json) : it)
            .toList());
  }

  public static NotebookFile read(Path file) throws IOException {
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
    int count = 0;
    for (JsonNode cell : notebook.path("cells")) {
      String source = String.join("", strings(cell.path("source")));
      boolean runs =
          cell.path("cell_type").asText().equals("code") && !tags(cell).contains("skip-execution");
      if (!source.isBlank()) {
        cells.add(new Cell(runs ? ++count : 0, source, (ObjectNode) cell));
      }
    }
    return new NotebookFile(notebook, cells);
  }

  /** A file's text, without a byte order mark. */
  static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "");
  }

  private static List<String> tags(JsonNode cell) {
    return strings(cell.at("/metadata/tags"));
  }

  private static List<String> strings(JsonNode oneOrMany) {
    List<String> strings = new ArrayList<>();
    oneOrMany.forEach(item -> strings.add(item.asText()));
    return oneOrMany.isTextual() ? List.of(oneOrMany.asText()) : strings;
  }
}
