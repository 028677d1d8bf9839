package dev.beamlab.library.tables;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;

/** One of a CSV file's first records, which may be a title, the header or data. */
record HeadRow(List<String> cells, long line, boolean needlesslyQuoted, boolean spaced) {
  /** What a cell looks like. */
  enum Look {
    EMPTY,
    WORD,
    NUMBER,
    DATE;

    boolean isTyped() {
      return this == NUMBER || this == DATE;
    }
  }

  static HeadRow of(CsvRecords record, long line) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < record.count(); i++) {
      cells.add(Objects.requireNonNullElse(record.cell(i), ""));
    }
    boolean quoted = !cells.isEmpty() && record.startsQuoted();
    return new HeadRow(
        cells, line, quoted && !CsvFormat.needsQuotes(cells.get(0)), record.spaced());
  }

  /** The most common measure of the rows, and the largest of those that are equally common. */
  static int usual(List<HeadRow> rows, ToIntFunction<HeadRow> measure) {
    Map<Integer, Integer> counts = new HashMap<>();
    rows.forEach(row -> counts.merge(measure.applyAsInt(row), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The rows below any first rows of one cell, if those rows are a table of several columns. */
  static List<HeadRow> belowTitles(List<HeadRow> rows) {
    List<HeadRow> rest = rows.stream().dropWhile(row -> row.cells.size() == 1).toList();
    return rest.size() > 1 && rest.stream().allMatch(row -> row.cells.size() > 1) ? rest : rows;
  }

  /** The number of cells that the rows of the table usually have. */
  static int width(List<HeadRow> rows) {
    return usual(belowTitles(rows), row -> row.cells.size());
  }

  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** The line after this record. */
  long nextLine() {
    return line + (String.join(",", cells) + ",").lines().count();
  }

  Look look(int column) {
    String cell = cell(column);
    if (cell.isBlank()) {
      return Look.EMPTY;
    }
    if (Numerals.plain(cell, '.') != null || Numerals.plain(cell, ',') != null) {
      return Look.NUMBER;
    }
    DateSpellings dates = new DateSpellings(null);
    return dates.parse(cell, true) != null || dates.parse(cell, false) != null
        ? Look.DATE
        : Look.WORD;
  }

  int typedCells() {
    return (int) IntStream.range(0, cells.size()).filter(i -> look(i).isTyped()).count();
  }

  /** Whether it names every column of {@code schema} that has to come from the file. */
  boolean names(Schema schema, ReadSettings settings) {
    ColumnNames names = new ColumnNames(cells);
    return schema.getFieldNames().stream()
        .allMatch(name -> name.equals(settings.fileColumn) || !names.closestTo(name).isEmpty());
  }
}
