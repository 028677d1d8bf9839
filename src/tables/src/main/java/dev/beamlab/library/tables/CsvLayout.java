package dev.beamlab.library.tables;

import dev.beamlab.library.tables.CsvRecords.Quotes;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a CSV file, or of a sheet.
 *
 * @param separator 0 if the file has one column and so does not show one
 * @param names the columns from left to right, which is none in an empty file
 * @param headerLine the line of the header, or 0 if there is none
 * @param firstColumn how many empty columns a sheet has left of its table
 * @param skipped the records above the header that were found to be titles
 */
record CsvLayout(
    ReadSettings settings,
    char separator,
    Quotes quotes,
    List<String> names,
    long headerLine,
    long firstLine,
    int firstColumn,
    List<HeadRow> skipped)
    implements Layout {

  private char cellSeparator() {
    return separator == 0 ? ',' : separator;
  }

  @Override
  public boolean isSplittable() {
    // A quote in a comment, or after a backslash, hides where rows start.
    return separator < 0x80
        && settings.quoteMark() == '"'
        && settings.comment == 0
        && !settings.backslashEscapes;
  }

  /** Only the last part may end in rows of empty cells, since those at the end are left out. */
  @Override
  public long rowAtOrAfter(RowStarts starts, long offset, long firstRow) throws IOException {
    long filled = starts.filledAtOrAfter(nextRow(starts, offset, firstRow), cellSeparator());
    return nextRow(starts, filled + 1, firstRow);
  }

  private long nextRow(RowStarts starts, long offset, long firstRow) throws IOException {
    return quotes == Quotes.NONE
        ? starts.lineAtOrAfter(offset)
        : starts.rowAtOrAfter(offset, firstRow, cellSeparator());
  }

  @Override
  public RawRows rows(Reader text) {
    return new Rows(new CsvRecords(text, cellSeparator(), quotes, settings));
  }

  @Override
  public RawRows rows(TableFile file) throws IOException {
    return file.kind == FileKind.XLSX
        ? new Rows(new SheetRecords(file, settings, firstLine, firstColumn, names.size()))
        : Layout.super.rows(file);
  }

  @Override
  public boolean survey(RawRows rows, long chars, ColumnGuess table) throws IOException {
    ColumnGuess[] columns = names.stream().map(table::field).toArray(ColumnGuess[]::new);
    while (rows.next()) {
      if (rows instanceof Rows own && fits(own.current)) {
        for (int i = 0; i < columns.length; i++) {
          if (!columns[i].ignored) {
            columns[i].addCell(own.current, i, firstLine - 1 + rows.line());
          }
        }
        table.mayHoldTotals |= rows.mayHoldTotals();
      }
      if (rows.charsRead() > chars) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void refuseTotals(RawRows rows, long chars) throws IOException {
    TotalRows totals = new TotalRows(names);
    while (rows.charsRead() <= chars && rows.next()) {
      if (rows instanceof Rows own && fits(own.current)) {
        totals.check(own.current);
      }
    }
  }

  /** Whether a record has a cell for each column, and nothing in any other cell. */
  private boolean fits(Records record) {
    for (int i = names.size(); i < record.count(); i++) {
      String cell = record.cell(i);
      if (cell != null && !cell.isEmpty()) {
        return false;
      }
    }
    return record.count() >= names.size();
  }

  private final class Rows implements RawRows {
    private final boolean skipTotals = Boolean.FALSE.equals(settings.keepTotals);
    private final boolean keepEmpty =
        settings.keepEmptyRows && settings.kind == FileKind.CSV && names.size() > 1;
    private final Records records;
    private final Records nulls = Records.nulls(names.size(), cellSeparator());

    /**
     * The lines of rows of empty cells. They are given once a row with values is seen to follow.
     */
    private final Queue<Long> empty = new ArrayDeque<>();

    private final Notes notes = new Notes(settings, firstLine, names.size());
    private Records current;

    Rows(Records records) {
      this.records = records;
      current = records;
    }

    @Override
    public boolean next() throws IOException {
      if (current == records && !nextFilled()) {
        return false;
      }
      current = empty.isEmpty() ? records : nulls;
      if (current == nulls) {
        nulls.line = empty.remove();
      }
      return true;
    }

    private boolean nextFilled() throws IOException {
      while (records.next()) {
        if (notes.skips(records)) {
          continue;
        }
        if (skipTotals && TotalRows.isLabelled(records)) {
          empty.clear();
        } else if (records.filled > 0) {
          return true;
        } else if (keepEmpty && records.count() >= names.size()) {
          empty.add(records.line);
        }
      }
      return false;
    }

    @Override
    public Records value() {
      if (!fits(current)) {
        int count = current.count();
        String cause =
            String.format(
                "the row has %d %s, but %s has %d: %s.",
                count,
                count == 1 ? "cell" : "cells",
                headerLine == 0 ? "the list of columns" : "the header on line " + headerLine,
                names.size(),
                Misfit.quote(text()));
        if (new HeadRow(current, line()).mayBeComment()) {
          throw new Misfit(cause + " If it is a comment, add .withComments('#').");
        }
        throw count < names.size()
            ? new Misfit(cause).in(names.get(count))
            : new Misfit(
                cause
                    + " Quote cells that hold the separator, or if the layout was misjudged add"
                    + " .withSeparator(c) or .withHeaderLine(n).");
      }
      return current;
    }

    @Override
    public boolean mayHoldTotals() {
      return settings.keepTotals == null && TotalRows.isLabelled(current);
    }

    @Override
    public @Nullable String skippedAtEnd() {
      String rows = empty.size() == 1 ? "row" : empty.size() + " rows";
      return empty.isEmpty() ? notes.skipped() : "the " + rows + " of empty cells at its end";
    }

    @Override
    public String text() {
      return current.text();
    }

    @Override
    public long line() {
      return current.line;
    }

    @Override
    public long charsRead() {
      return records.charsRead;
    }

    @Override
    public void close() throws IOException {
      records.close();
    }
  }
}
