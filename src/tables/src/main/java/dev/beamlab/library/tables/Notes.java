package dev.beamlab.library.tables;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Notices the notes below a sheet's table: rows of one text cell, after an empty row. */
final class Notes {
  private static final Pattern LABEL =
      Pattern.compile("(?i)\\s*((source|note)s?\\s*:|[*\u00a9]+ )");

  private final ReadSettings settings;
  private final long linesBefore;
  private final int columns;
  private long last;

  /** The line and the text of the first note since the last row of data, or 0. */
  private long first;

  private String text = "";

  Notes(ReadSettings settings, long firstLine, int columns) {
    this.settings = settings;
    this.columns = columns;
    linesBefore = firstLine - 1;
  }

  /** Takes what may be notes off a sheet's first rows, so that they do not shape its table. */
  static void removeLast(List<HeadRow> rows) {
    int end = rows.size();
    for (int i = end - 1;
        i > 0 && rows.get(i).filled() == 1 && !rows.get(i).texts().isEmpty();
        i--) {
      end = rows.get(i).line() > rows.get(i - 1).nextLine() ? i : end;
    }
    if (rows.stream().anyMatch(row -> row.filled() > 1)) {
      rows.subList(end, rows.size()).clear();
    }
  }

  /** Whether the next record is a note. Refuses one that could as well be data. */
  boolean skips(Records row) {
    if (settings.kind != FileKind.XLSX
        || row.filled == 0
        || Boolean.TRUE.equals(settings.keepNotes)) {
      return false;
    }
    String lone = row.filled == 1 ? textOf(row) : "";
    boolean labelled = !lone.isEmpty() && LABEL.matcher(lone).lookingAt();
    boolean starts =
        first == 0 && row.line > last + 1 && !lone.isEmpty() && (columns > 1 || labelled);
    last = row.line;
    if (starts) {
      first = last;
      text = lone;
    }
    boolean doubt = starts ? !labelled || columns == 1 : first != 0 && lone.isEmpty();
    if (doubt && settings.keepNotes == null) {
      row.line = first;
      throw new Misfit(
          Misfit.quote(text)
              + " stands alone after an empty row, and could be a note or data. Add"
              + " .withoutNotes() to leave out such rows, or .withNotes() to read them as data.");
    }
    first = lone.isEmpty() ? 0 : first;
    return first != 0;
  }

  private static String textOf(Records row) {
    return IntStream.range(0, row.count())
        .filter(row::isText)
        .mapToObj(row::cell)
        .reduce("", String::concat);
  }

  @Nullable String skipped() {
    String rows = first == last ? "row " : "rows " + (linesBefore + first) + " to ";
    return first == 0
        ? null
        : rows + (linesBefore + last) + ", from " + Misfit.quote(text) + ", below the table";
  }
}
