package dev.beamlab.library.tables;

import java.io.IOException;
import java.io.Reader;

/** How one file holds its rows. */
sealed interface Layout permits CsvLayout, JsonLayout {

  /** What separates cells, or 0 if nothing does. */
  char separator();

  /** The line at which {@link #rows} expects to start, counted from 1. */
  long firstLine();

  /** Whether {@link #rows} can also start at any later row. */
  boolean isSplittable();

  /** The offset of a row at or after {@code offset}, at which the file may be cut. */
  long rowAtOrAfter(RowStarts starts, long offset, long firstRow) throws IOException;

  RawRows rows(Reader text) throws IOException;

  /** All the rows. */
  default RawRows rows(TableFile file) throws IOException {
    return rows(file.fromLine(firstLine()));
  }

  /** Adds the first rows to {@code table}, and says whether they were all the rows. */
  boolean survey(RawRows rows, long chars, ColumnGuess table) throws IOException;

  /** Throws {@link Misfit} at the first of those rows that holds the sum of the ones above it. */
  default void refuseTotals(RawRows rows, long chars) throws IOException {}
}
