package dev.beamlab.library.tables;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;

/**
 * One of the first records of a CSV file or a sheet, which may be a title, the header or data.
 *
 * @param nextLine the line after it
 * @param texts the columns that the file says are text
 */
record HeadRow(
    List<String> cells,
    long line,
    long nextLine,
    boolean startsQuoted,
    boolean spaced,
    Set<Integer> texts) {
  private static final Pattern FIGURES = Pattern.compile("\\P{L}*\\d\\P{L}*");

  /** Quoted cells, separators and bare numbers. A cell such as '-1' has lost its first quote. */
  private static final Pattern SINGLE_QUOTED =
      Pattern.compile("(?:'[^']*+'|(?<=,)[-+=@][^',]*+'|[-\\d.,;|\\s])++");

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

  HeadRow(Records record, long line) {
    this(
        IntStream.range(0, record.count())
            .mapToObj(i -> Objects.requireNonNullElse(record.cell(i), ""))
            .toList(),
        line,
        line + record.lines(),
        record.count() > 0 && record.startsQuoted(),
        record.spaced(),
        IntStream.range(0, record.count())
            .filter(record::isText)
            .boxed()
            .collect(Collectors.toSet()));
  }

  HeadRow paddedTo(int width) {
    return new HeadRow(
        IntStream.range(0, width).mapToObj(this::cell).toList(),
        line,
        nextLine,
        startsQuoted,
        spaced,
        texts);
  }

  boolean needlesslyQuoted() {
    return startsQuoted && !CsvFormat.needsQuotes(cell(0));
  }

  boolean isSingleQuoted() {
    String text = String.join(",", cells);
    return !startsQuoted
        && cells.stream().anyMatch(cell -> cell.startsWith("'"))
        && SINGLE_QUOTED.matcher("," + text).matches();
  }

  boolean mayBeComment() {
    return !startsQuoted && !texts.contains(0) && cell(0).startsWith("#");
  }

  /** The rows that cannot be comments, if they are enough for a table. */
  static List<HeadRow> withoutComments(List<HeadRow> rows) {
    List<HeadRow> rest = rows.stream().filter(row -> !row.mayBeComment()).toList();
    return rest.size() > 1 ? rest : rows;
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
    return usual(belowTitles(withoutComments(rows)), row -> row.cells.size());
  }

  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** Whether two cells are both numbers, dates, truth values, or figures such as 12:30 and $5. */
  boolean isValueLike(HeadRow other, int column) {
    String cell = cell(column);
    String its = other.cell(column);
    if (texts.contains(column) || look(column) != other.look(column)) {
      return false;
    }
    return look(column).isTyped()
        || Stream.of(cell, its)
            .allMatch(text -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
        || Stream.of(cell, its).allMatch(FIGURES.asMatchPredicate());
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
