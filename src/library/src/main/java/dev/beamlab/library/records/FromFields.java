package dev.beamlab.library.records;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Makes elements of any type that has a schema. A record is made with no Row in between. */
public record FromFields<T>(SchemaCoder<T> coder) implements Serializable {
  /** Takes over the fields, which are in the schema's order and as a Row holds them. */
  @SuppressWarnings("unchecked") // The codec is that of T.
  public T make(@Nullable Object[] fields) {
    return coder instanceof RecordCoder<T> record
        ? (T) record.codec().fromFields(fields)
        : coder
            .getFromRowFunction()
            .apply(Row.withSchema(coder.getSchema()).attachValues(Arrays.asList(fields)));
  }
}
