package dev.beamlab.library.joins;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/** A value in one side's elements, reached by a field's position at each level of nesting. */
@SuppressWarnings("ArrayRecordComponent") // Read for every element, and never compared.
record Column(String name, FieldType type, int[] path) implements Serializable {

  /** The columns directly inside this one; none unless it is a row. */
  List<Column> children() {
    Schema schema = type.getRowSchema();
    List<Column> children = new ArrayList<>();
    for (int i = 0; schema != null && i < schema.getFieldCount(); i++) {
      Field field = schema.getField(i);
      int[] longer = Arrays.copyOf(path, path.length + 1);
      longer[path.length] = i;
      boolean nullable = type.getNullable() || field.getType().getNullable();
      children.add(new Column(field.getName(), field.getType().withNullable(nullable), longer));
    }
    return children;
  }

  Column named(String other) {
    return new Column(other, type, path);
  }

  boolean isSameAs(Column other) {
    return Arrays.equals(path, other.path);
  }
}
