package dev.beamlab.library.elements;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/**
 * A value in every element, with its type in a Row.
 *
 * @param part 1 for what is in a KV's value, and otherwise 0
 * @param path a field's position at each level of nesting in that part
 */
@SuppressWarnings("ArrayRecordComponent") // Read for every element, and never compared.
public record Column(String name, FieldType type, int part, int[] path) implements Serializable {

  /** The columns directly inside this one, named by their dotted paths; none unless it is a row. */
  public List<Column> children() {
    return children(name + ".");
  }

  List<Column> children(String prefix) {
    Schema schema = type.getRowSchema();
    List<Column> children = new ArrayList<>();
    for (int i = 0; schema != null && i < schema.getFieldCount(); i++) {
      FieldType own = schema.getField(i).getType();
      int[] longer = Arrays.copyOf(path, path.length + 1);
      longer[path.length] = i;
      FieldType full = own.withNullable(type.getNullable() || own.getNullable());
      children.add(new Column(prefix + schema.nameOf(i), full, part, longer));
    }
    return children;
  }

  public Column named(String other) {
    return new Column(other, type, part, path);
  }

  public boolean isSameAs(Column other) {
    return part == other.part && Arrays.equals(path, other.path);
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
