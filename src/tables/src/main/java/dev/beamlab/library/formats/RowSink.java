package dev.beamlab.library.formats;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes one file of rows, whose values are as a Row holds them. */
public interface RowSink {
  /**
   * Adds a row.
   *
   * @throws IllegalArgumentException if the format cannot hold a value
   */
  void write(@Nullable Object[] row) throws IOException;

  void finish() throws IOException;
}
