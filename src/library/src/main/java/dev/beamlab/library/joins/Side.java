package dev.beamlab.library.joins;

import dev.beamlab.library.records.RowForm;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join, seen as a table.
 *
 * @param whole the element itself, or a KV's value
 */
record Side(String label, RowForm form, List<Column> columns, Column whole, boolean isKv) {

  static Side of(String label, PCollection<?> input) {
    RowForm form = new RowForm(input.getCoder());
    Column whole = new Column("value", form.type(), new int[0]);
    List<Column> columns = new ArrayList<>();
    boolean isKv = input.getCoder() instanceof KvCoder;
    if (isKv) {
      columns.add(whole.children().get(0));
      whole = whole.children().get(1);
    }
    boolean hasFields = whole.type().getTypeName() == TypeName.ROW;
    for (Column column : hasFields ? whole.children() : List.of(whole)) {
      columns.add(column.named(unusedName(column.name(), "_value", names(columns))));
    }
    return new Side(label, form, columns, whole, isKv);
  }

  static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  /** The name itself if it is free, or else with the suffix, and then with a number too. */
  static String unusedName(String name, String suffix, List<String> taken) {
    String candidate = name;
    for (int n = 1; taken.contains(candidate); n++) {
      candidate = name + suffix + (n == 1 ? "" : n);
    }
    return candidate;
  }

  /** The column of this name, or at this dotted path. */
  Column column(String name) {
    Column found = find(name, columns);
    if (found != null) {
      return found.named(name);
    }
    List<String> known = new ArrayList<>();
    for (Column column : columns) {
      known.add(column.name());
      if (name.startsWith(column.name() + ".")) {
        column.children().forEach(child -> known.add(column.name() + "." + child.name()));
      }
    }
    throw new IllegalArgumentException(
        "The %s side has no column \"%s\". Its columns are %s.%s"
            .formatted(label, name, String.join(", ", known), advice()));
  }

  private String advice() {
    if (!isKv && whole.type().getTypeName() != TypeName.ROW) {
      return " Its elements have no schema: use records, Rows or @DefaultSchema, and in a job call"
          + " Coders.register(pipeline).";
    }
    return label.equals("right")
        ? " If the sides name a key differently, use on(\"left name\").equalTo(\"right name\")."
        : "";
  }

  private static @Nullable Column find(String name, List<Column> among) {
    for (Column column : among) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    for (Column column : among) {
      if (name.startsWith(column.name() + ".")) {
        Column inner = find(name.substring(column.name().length() + 1), column.children());
        if (inner != null) {
          return inner;
        }
      }
    }
    return null;
  }
}
