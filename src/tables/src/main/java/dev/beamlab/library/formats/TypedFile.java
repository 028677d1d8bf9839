package dev.beamlab.library.formats;

import java.io.IOException;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/** A file that states its columns and their types. Every field, at any depth, is nullable. */
public interface TypedFile {
  Schema schema();

  /**
   * The rows of the blocks that start between two offsets.
   *
   * @param columns different positions in the schema. No other column is decoded.
   */
  Cursor rows(int[] columns, long from, long to) throws IOException;

  interface Cursor {
    /** A new array of the next row's values, in the order asked for, or null after the last. */
    @Nullable Object @Nullable [] next() throws IOException;

    /** The number in the whole file, from 1, of the row last given. */
    long number() throws IOException;
  }
}
