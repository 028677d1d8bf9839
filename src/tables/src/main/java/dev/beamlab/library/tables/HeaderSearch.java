package dev.beamlab.library.tables;

import dev.beamlab.library.tables.HeadRow.Look;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header among a file's first records. Whatever is above it is left out, so a record is
 * passed over only if it is narrower than the table, and doubt is an error.
 *
 * @param rows none of which is empty
 */
record HeaderSearch(TableFile file, ReadSettings settings, List<HeadRow> rows) {
  static final int MAX_ROWS_ABOVE = 50;

  /** As programs name columns, and as nobody writes a title. */
  private static final Pattern IDENTIFIER = Pattern.compile("[a-z][a-z0-9_]*");

  /** The index of the header. */
  int find(@Nullable Schema declared) {
    int searched = Math.min(rows.size(), MAX_ROWS_ABOVE);
    for (int i = 0; declared != null && i < searched; i++) {
      if (rows.get(i).names(declared, settings) && (rows.get(i).filled() > 1 || i == byShape())) {
        return i;
      }
    }
    int width = HeadRow.width(rows);
    List<HeadRow> others = rows.stream().filter(row -> !isComment(row, width)).toList();
    return rows.indexOf(others.get(new HeaderSearch(file, settings, others).unnamed()));
  }

  /** The header, if no field names it and no row is plainly a comment. */
  private int unnamed() {
    int searched = Math.min(rows.size(), MAX_ROWS_ABOVE);
    int header = byShape();
    boolean shown = typedColumnsBelow(header).length > 0;
    if (header == 1
        && !shown
        && !followsGap(header)
        && rows.get(0).filled() == 1
        && IDENTIFIER.matcher(rows.get(0).cell(0)).matches()) {
      return 0;
    }
    if (looksLikeData(header, shown)) {
      throw doubt(
          header,
          " looks like data, not like a header. If the file has no header, name its"
              + " columns with .withoutHeader(\"a\", \"b\", ...). Otherwise add"
              + " .withHeaderLine(n), and .withSeparator(c) if the cells are split wrongly.");
    }
    HeadRow found = rows.get(header);
    int above = header > 0 && !shown && !followsGap(header) ? header - 1 : firstLikeData(header);
    if (above >= 0) {
      throw doubt(
          above,
          String.format(
              " could be a title, or part of the table. Add .withHeaderLine(%d) if the header is %s, or .withHeaderLine(%d) if it is the first line.",
              found.line(), Misfit.quote(String.join(" | ", found.cells())), rows.get(0).line()));
    }
    if (found.mayBeComment()
        && found.cell(0).length() > 1
        && (!shown || found.spaced() || found.filled() == 1)) {
      throw doubt(
          header,
          String.format(
              " could be a comment or the header. Add .withComments('#') if it is a comment, or .withHeaderLine(%d) if it is the header.",
              found.line()));
    }
    for (int i = header + (settings.unitsRow ? 2 : 1); i < searched; i++) {
      if (looksLikeSecondHeader(header, i)) {
        throw doubt(
            i,
            String.format(
                " has words above columns of numbers or dates. Add .withUnitsRow() to skip a"
                    + " row of units, .withHeaderLine(%d) if it is the real header, or"
                    + " .withHeaderLine(%d) if it is data.",
                rows.get(i).line(), rows.get(header).line()));
      }
    }
    return header;
  }

  /** The first of two rows above the header with numbers in the same column, or -1. */
  private int firstLikeData(int header) {
    for (int i = 0; i + 1 < header; i++) {
      List<HeadRow> pair = rows.subList(i, i + 2);
      if (IntStream.range(0, rows.get(i).cells().size())
          .anyMatch(column -> pair.stream().allMatch(row -> row.look(column) == Look.NUMBER))) {
        return i;
      }
    }
    return -1;
  }

  private IllegalArgumentException doubt(int index, String reason) {
    HeadRow row = rows.get(index);
    return new Misfit(Misfit.quote(String.join(" | ", row.cells())) + reason).at(file, row.line());
  }

  private int byShape() {
    int width = HeadRow.width(rows);
    boolean several = rows.stream().anyMatch(r -> r.cells().size() <= width && r.filled() > 1);
    int usual =
        Math.min(
            width,
            Math.max(HeadRow.usual(HeadRow.belowTitles(rows), HeadRow::filled), several ? 2 : 1));
    int full = 0;
    while (full < rows.size() && !isFull(rows.get(full), usual, width)) {
      full++;
    }
    int wide = 0;
    while (wide < full && (rows.get(wide).filled() < 2 || isComment(rows.get(wide), width))) {
      wide++;
    }
    if (full == rows.size() || full > MAX_ROWS_ABOVE) {
      return wide < full ? wide : 0;
    }
    // A narrow row of several cells is a header too short for its rows, unless a better one
    // follows.
    boolean better =
        rows.get(full).typedCells() == 0
            && (followsGap(full) || typedColumnsBelow(full).length > 0);
    if (better || afterSentences(full) != full) {
      return afterSentences(full);
    }
    // With nothing else to go by, these may be a column of sentences that hold the separator.
    boolean words = rows.get(full).typedCells() == 0;
    return words && (rows.get(full).spaced() || full > rows.size() - full) ? 0 : wide;
  }

  /** A title such as "Sales, 2024" has two cells, but a space and an empty line give it away. */
  private int afterSentences(int first) {
    int next = first;
    while (next < rows.size() - 1 && (rows.get(next).spaced() || rows.get(next).filled() == 1)) {
      next++;
    }
    HeadRow row = rows.get(next);
    boolean header =
        followsGap(next)
            && !row.spaced()
            && row.typedCells() == 0
            && IntStream.of(typedColumnsBelow(next)).anyMatch(column -> isWord(row, column));
    return header ? next : first;
  }

  private boolean isFull(HeadRow row, int usual, int width) {
    // Data frames are saved with a nameless first column.
    boolean indexed = !rows.get(rows.size() - 1).cell(0).isBlank();
    int nameless = indexed && row.cell(0).isBlank() && row.cells().size() >= width ? 1 : 0;
    return row.filled() + nameless >= usual && !isComment(row, width);
  }

  private static boolean isComment(HeadRow row, int width) {
    return row.mayBeComment() && row.cells().size() != width;
  }

  private boolean followsGap(int index) {
    return index > 0 && rows.get(index).line() > rows.get(index - 1).nextLine();
  }

  /**
   * Whether a cell is a value of the same kind as one below it, years apart. Where no column has
   * {@code shown} it to be the header, a word that comes again and again below itself counts too.
   */
  private boolean looksLikeData(int index, boolean shown) {
    HeadRow row = rows.get(index);
    List<HeadRow> below = rows.subList(index + 1, rows.size());
    for (int i = 0; i < row.cells().size(); i++) {
      int column = i;
      String cell = row.cell(column);
      boolean yearHeading =
          isYear(cell)
              && (below.isEmpty()
                  ? index == 0
                  : !below.stream().allMatch(data -> isYear(data.cell(column))));
      boolean value =
          below.isEmpty()
              ? row.isValueLike(row, column)
              : below.stream().anyMatch(data -> row.isValueLike(data, column));
      long repeats =
          below.stream()
              .filter(data -> data.cell(column).equals(cell) && !data.cells().equals(row.cells()))
              .count();
      if (!yearHeading && (value || (!shown && !cell.isBlank() && repeats > 1))) {
        return true;
      }
    }
    return false;
  }

  private boolean looksLikeSecondHeader(int header, int index) {
    boolean afterGap = followsGap(index);
    if (!afterGap && index != header + 1) {
      return false;
    }
    HeadRow row = rows.get(index);
    int[] typed = typedColumnsBelow(index);
    List<String> words =
        IntStream.of(typed).filter(column -> isWord(row, column)).mapToObj(row::cell).toList();
    if (words.isEmpty()
        || row.typedCells() > 0
        || row.cells().size() < rows.get(header).cells().size()) {
      return false;
    }
    // A first row of data may have one odd value, or the same one several times, beside its text.
    boolean nothingElse = row.filled() == words.size() && row.cells().size() > 1;
    boolean belowSentence = rows.get(header).spaced() && !row.spaced();
    return afterGap || nothingElse || belowSentence || Set.copyOf(words).size() > 1;
  }

  /** The columns in which there are numbers or dates below a row, and no words. */
  private int[] typedColumnsBelow(int index) {
    List<HeadRow> below = rows.subList(index + 1, rows.size());
    return IntStream.range(0, rows.get(index).cells().size())
        .filter(column -> below.stream().allMatch(row -> !isWord(row, column)))
        .filter(
            column ->
                below.stream()
                    .anyMatch(row -> row.look(column).isTyped() && !row.texts().contains(column)))
        .toArray();
  }

  private boolean isWord(HeadRow row, int column) {
    return row.look(column) == Look.WORD && !settings.isNull(row.cell(column));
  }

  private static boolean isYear(String cell) {
    return cell.length() == 4
        && Numerals.skipDigits(cell, 0) == 4
        && cell.compareTo("1800") >= 0
        && cell.compareTo("2100") <= 0;
  }
}
