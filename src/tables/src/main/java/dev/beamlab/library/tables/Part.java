package dev.beamlab.library.tables;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows that start within a range of one file's bytes. */
interface Part extends Closeable {
  boolean next();

  /**
   * The row's fields, as a Row holds them.
   *
   * @throws Misfit if they do not fit
   */
  @Nullable Object[] fields();

  /** The row as a failure. */
  BadRow refused(@Nullable String column, String reason) throws IOException;
}
