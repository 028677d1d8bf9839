package dev.beamlab.library.records;

import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** Everything about one Java type: its bytes, its type in a schema and its form in a Row. */
interface Codec {
  /** The type that stands for this one in a schema. */
  FieldType fieldType();

  void write(Object value, ByteWriter out) throws IOException;

  Object read(ByteReader in) throws IOException;

  /** The form that a Row holds. */
  default @Nullable Object toField(Object value) {
    return value;
  }

  /** The reverse of {@link #toField}. */
  default Object fromField(Object field) {
    return field;
  }

  /** The value that a null in a Row stands for. */
  default @Nullable Object absent() {
    return null;
  }

  /** The codecs of the values inside this one. */
  default List<Codec> parts() {
    return List.of();
  }

  /** Adds a sentence for each field, at or under this path, whose equal values may encode apart. */
  default void explainNondeterminism(String path, List<String> reasons) {
    for (Codec part : parts()) {
      part.explainNondeterminism(path, reasons);
    }
  }

  /** Whether values with the same bytes are always equal, and others never. */
  default boolean consistentWithEquals() {
    return parts().stream().allMatch(Codec::consistentWithEquals);
  }

  default void writeNullable(@Nullable Object value, ByteWriter out) throws IOException {
    out.writeByte(value == null ? 0 : 1);
    if (value != null) {
      write(value, out);
    }
  }

  default @Nullable Object readNullable(ByteReader in) throws IOException {
    return in.readByte() == 0 ? null : read(in);
  }

  default @Nullable Object toNullableField(@Nullable Object value) {
    return value == null ? null : toField(value);
  }

  default @Nullable Object fromNullableField(@Nullable Object field) {
    return field == null ? absent() : fromField(field);
  }
}
