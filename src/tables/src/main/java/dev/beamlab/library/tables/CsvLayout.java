package dev.beamlab.library.tables;

import dev.beamlab.library.tables.CsvRecords.Quotes;
import java.io.IOException;
import java.io.Reader;
import java.util.List;

/**
 * The layout of a CSV file.
 *
 * @param separator 0 if the file has one column and so does not show one
 * @param names the columns from left to right, which is none in an empty file
 * @param headerLine the line of the header, or 0 if there is none
 */
record CsvLayout(
    ReadSettings settings,
    char separator,
    Quotes quotes,
    List<String> names,
    long headerLine,
    long firstLine)
    implements Layout {

  private char cellSeparator() {
    return separator == 0 ? ',' : separator;
  }

  @Override
  public boolean isSplittable() {
    return separator < 0x80;
  }

  @Override
  public long rowAtOrAfter(RowStarts starts, long offset, long firstRow) throws IOException {
    return quotes == Quotes.NONE
        ? starts.lineAtOrAfter(offset)
        : starts.rowAtOrAfter(offset, firstRow, cellSeparator());
  }

  @Override
  public RawRows rows(Reader text) {
    return new Rows(text);
  }

  @Override
  public boolean survey(RawRows rows, long chars, ColumnGuess table) throws IOException {
    ColumnGuess[] columns = names.stream().map(table::field).toArray(ColumnGuess[]::new);
    while (rows.next()) {
      if (rows instanceof Rows record && fits(record)) {
        for (int i = 0; i < columns.length; i++) {
          if (!columns[i].ignored) {
            columns[i].addCell(record, i, firstLine - 1 + rows.line());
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
      if (rows instanceof Rows record && fits(record)) {
        totals.check(record);
      }
    }
  }

  /** Whether a record has a cell for each column, and nothing in any other cell. */
  private boolean fits(CsvRecords record) {
    for (int i = names.size(); i < record.count(); i++) {
      String cell = record.cell(i);
      if (cell != null && !cell.isEmpty()) {
        return false;
      }
    }
    return record.count() >= names.size();
  }

  private final class Rows extends CsvRecords implements RawRows {
    private final boolean skipTotals = Boolean.FALSE.equals(settings.keepTotals);

    Rows(Reader text) {
      super(text, cellSeparator(), CsvLayout.this.quotes);
    }

    @Override
    public boolean next() throws IOException {
      while (super.next()) {
        boolean total = skipTotals && TotalRows.isLabelled(this);
        if (filled() > 0 && !total) {
          return true;
        }
      }
      return false;
    }

    @Override
    public CsvRecords value() {
      if (!fits(this)) {
        int count = count();
        String cause =
            String.format(
                "the row has %d %s, but %s has %d: %s.",
                count,
                count == 1 ? "cell" : "cells",
                headerLine == 0 ? "the list of columns" : "the header on line " + headerLine,
                names.size(),
                Misfit.quote(text()));
        throw count < names.size()
            ? new Misfit(cause).in(names.get(count))
            : new Misfit(
                cause
                    + " Quote cells that hold the separator, or if the layout was misjudged add"
                    + " .withSeparator(c) or .withHeaderLine(n).");
      }
      return this;
    }

    @Override
    public boolean mayHoldTotals() {
      return settings.keepTotals == null && TotalRows.isLabelled(this);
    }
  }
}
