package dev.beamlab.library.tables;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A cursor over rows that are parsed but not yet typed. */
interface RawRows extends Closeable {
  /**
   * Moves to the next row.
   *
   * @throws Misfit if the text is so broken that no later row can be found
   */
  boolean next() throws IOException;

  /**
   * The row: the {@link Records} that stands at it for CSV, and a map for JSON.
   *
   * @throws Misfit if this row alone is broken
   */
  Object value();

  /** Whether the row is labelled as one of totals, and the user has not said what to do then. */
  default boolean mayHoldTotals() {
    return false;
  }

  /** After the last row: what followed it and was left out, if anything. */
  default @Nullable String skippedAtEnd() {
    return null;
  }

  /** The row as text. */
  String text();

  /** The line on which the row starts, counted from 1 at the start of the text being read. */
  long line();

  /** About how many characters have been read. */
  long charsRead();
}
