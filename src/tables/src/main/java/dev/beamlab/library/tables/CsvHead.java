package dev.beamlab.library.tables;

import dev.beamlab.library.tables.CsvRecords.Quotes;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Works out the separator, quoting and column names of a CSV file or a sheet from its first
 * records.
 *
 * @param declared the columns that the user asked for, which help to find the header
 */
record CsvHead(TableFile file, ReadSettings settings, @Nullable Schema declared) {
  private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');
  private static final int RECORDS = 200;
  private static final int CHARS = 1 << 20;
  private static final String HINT = "sep=";

  /** The first records under one choice of separator, and the fault that cut them short. */
  private record Reading(
      char separator,
      Quotes quotes,
      List<HeadRow> rows,
      @Nullable IllegalArgumentException fault) {}

  CsvLayout layout() throws IOException {
    boolean sheet = file.kind == FileKind.XLSX;
    char hinted = sheet ? 0 : hintedSeparator();
    long start = Math.max(settings.headerLine, hinted == 0 ? 1 : 2);
    char given = settings.separator != 0 ? settings.separator : hinted;
    Reading reading =
        sheet ? readSheet(start) : given != 0 ? read(given, start) : bestReading(start);
    List<HeadRow> rows = reading.rows;
    if (rows.isEmpty() && reading.fault != null) {
      throw reading.fault;
    }
    List<String> names = settings.columnNames;
    boolean quoteOpen = !sheet && settings.quotes && settings.quote == 0 && !rows.isEmpty();
    if (quoteOpen && (names != null || rows.get(0).filled() > 1) && rows.get(0).isSingleQuoted()) {
      return singleQuoted();
    }
    if (names != null || rows.isEmpty()) {
      names = names == null ? List.of() : names;
      return new CsvLayout(
          settings, reading.separator, reading.quotes, names, 0, start, 0, List.of());
    }
    int index =
        settings.headerLine != 0 ? 0 : new HeaderSearch(file, settings, rows).find(declared);
    HeadRow header = rows.get(index);
    if (quoteOpen && header.isSingleQuoted()) {
      return singleQuoted();
    }
    List<HeadRow> table = rows.subList(index, rows.size());
    IntPredicate empty = column -> table.stream().allMatch(row -> row.cell(column).isEmpty());
    int firstColumn = 0;
    while (sheet && empty.test(firstColumn)) {
      firstColumn++;
    }
    int end = header.cells().size();
    // Spreadsheets add empty columns at the end.
    while (empty.test(end - 1)) {
      end--;
    }
    names = names(header.cells().subList(firstColumn, end));
    Quotes quotes = header.needlesslyQuoted() ? Quotes.ALWAYS : reading.quotes;
    char separator = given == 0 && header.cells().size() == 1 ? 0 : reading.separator;
    HeadRow last = settings.unitsRow && index + 1 < rows.size() ? rows.get(index + 1) : header;
    return new CsvLayout(
        settings,
        separator,
        quotes,
        names,
        header.line(),
        last.nextLine(),
        firstColumn,
        List.copyOf(rows.subList(0, index)));
  }

  private CsvLayout singleQuoted() throws IOException {
    return new CsvHead(file, settings.with(s -> s.quote = '\''), declared).layout();
  }

  /** The separator that a first line such as {@code sep=;} gives to Excel, or 0. */
  private char hintedSeparator() throws IOException {
    try (BufferedReader text = file.fromLine(1)) {
      char[] start = new char[HINT.length() + 2];
      String line = new String(start, 0, IOUtils.read(text, start));
      if (line.indexOf('\0') >= 0) {
        throw file.unreadable(new CharacterCodingException());
      }
      return line.matches(HINT + "[^\r\n\"][\r\n]") ? line.charAt(HINT.length()) : 0;
    }
  }

  /**
   * The reading in which most rows have the same number of cells. Among equals, one that leaves no
   * rows above its table wins, and then the wider.
   */
  private Reading bestReading(long start) throws IOException {
    List<Reading> readings = new ArrayList<>();
    for (char separator : SEPARATORS) {
      readings.add(read(separator, start));
    }
    return readings.stream()
        .filter(reading -> HeadRow.width(reading.rows) > 1)
        .max(
            Comparator.comparing(this::hasDeclaredHeader)
                .thenComparing(CsvHead::splitsHeader)
                .thenComparingInt(CsvHead::regularRows)
                .thenComparing(reading -> reading.separator == '\t' && isNamedTsv())
                .thenComparingInt(CsvHead::typedCells)
                .thenComparingInt(reading -> reading.rows.get(0).cells().size()))
        // Most rows are one cell, so the table has one column unless its first row has more.
        .or(() -> readings.stream().filter(CsvHead::splitsFirstRowAndAnother).findFirst())
        .orElse(readings.get(SEPARATORS.indexOf(isNamedTsv() ? '\t' : ',')));
  }

  private static boolean splitsFirstRowAndAnother(Reading reading) {
    List<HeadRow> split = reading.rows.stream().filter(row -> row.cells().size() > 1).toList();
    return split.size() > 1 && split.get(0).equals(reading.rows.get(0));
  }

  private boolean hasDeclaredHeader(Reading reading) {
    return declared != null
        && reading.rows.stream()
            .limit(HeaderSearch.MAX_ROWS_ABOVE)
            .anyMatch(row -> row.names(declared, settings));
  }

  /**
   * Whether the first row of the usual width is words, as a header is and a row of lists is not.
   */
  private static boolean splitsHeader(Reading reading) {
    List<HeadRow> rows = HeadRow.withoutComments(reading.rows);
    int usual = HeadRow.width(rows);
    int first = 0;
    while (rows.get(first).cells().size() != usual) {
      first++;
    }
    return first == 0 || rows.get(first).typedCells() == 0;
  }

  private static int regularRows(Reading reading) {
    int usual = HeadRow.width(reading.rows);
    return (int) reading.rows.stream().filter(row -> row.cells().size() == usual).count();
  }

  private static int typedCells(Reading reading) {
    return reading.rows.stream().mapToInt(HeadRow::typedCells).sum();
  }

  private boolean isNamedTsv() {
    return file.name().toLowerCase(Locale.ROOT).matches(".*\\.(tsv|tab)(\\.\\w+)?");
  }

  private Reading read(char separator, long start) throws IOException {
    Reading reading = read(separator, settings.quotes ? Quotes.MINIMAL : Quotes.NONE, start);
    if (reading.fault == null || separator != '\t' || settings.quote != 0) {
      return reading;
    }
    // Tab-separated files often quote nothing, and then a cell may start with a quote.
    Reading unquoted = read(separator, Quotes.NONE, start);
    boolean regular = !unquoted.rows.isEmpty() && regularRows(unquoted) == unquoted.rows.size();
    return regular && unquoted.rows.get(0).cells().size() > 1 ? unquoted : reading;
  }

  /** As a spreadsheet would save it, with as many cells in each row as in the widest. */
  private Reading readSheet(long start) throws IOException {
    Reading sheet =
        read(new SheetRecords(file, settings, start, 0, 0), '\0', Quotes.MINIMAL, start);
    if (!Boolean.TRUE.equals(settings.keepNotes)) {
      Notes.removeLast(sheet.rows);
    }
    int width = sheet.rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0);
    sheet.rows.replaceAll(row -> row.paddedTo(width));
    return sheet;
  }

  private Reading read(char separator, Quotes quotes, long start) throws IOException {
    return read(
        new CsvRecords(file.fromLine(start), separator, quotes, settings),
        separator,
        quotes,
        start);
  }

  private Reading read(Records records, char separator, Quotes quotes, long start)
      throws IOException {
    List<HeadRow> rows = new ArrayList<>();
    long chars = 0;
    try (records) {
      try {
        while (rows.size() < RECORDS && (rows.size() < 3 || chars < CHARS) && records.next()) {
          HeadRow row = new HeadRow(records, start - 1 + records.line);
          if (row.filled() > 0) {
            rows.add(row);
            chars += row.cells().stream().mapToInt(cell -> cell.length() + 1).sum();
          }
        }
        return new Reading(separator, quotes, rows, null);
      } catch (Misfit e) {
        return new Reading(separator, quotes, rows, e.at(file, start - 1 + records.line));
      }
    }
  }

  /** The header's names made unique. */
  private static List<String> names(List<String> header) {
    List<String> given = header.stream().map(String::strip).toList();
    Set<String> taken = new HashSet<>(given);
    Set<String> used = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      String name = given.get(i);
      if (name.isEmpty() || !used.add(name)) {
        String stem = name.isEmpty() ? "column" : name;
        int number = name.isEmpty() ? i + 1 : 2;
        while (!taken.add(stem + "_" + number)) {
          number++;
        }
        name = stem + "_" + number;
      }
      names.add(name);
    }
    return names;
  }
}
