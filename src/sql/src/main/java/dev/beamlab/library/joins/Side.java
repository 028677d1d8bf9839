package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.values.PCollection;

/**
 * One input of a join.
 *
 * @param columns under their names in the result, where a KV's value's fields have no prefix
 * @param whole the element itself, or a KV's value
 */
record Side(String label, Columns declared, List<Column> columns, Column whole) {

  static Side of(String label, PCollection<?> input) {
    Columns declared = new Columns(input.getCoder());
    Column whole = declared.wholes().get(declared.isKv() ? 1 : 0);
    List<Column> columns = new ArrayList<>(declared.wholes().subList(0, whole.part()));
    for (Column column : declared.all()) {
      if (column.part() == whole.part()) {
        boolean prefixed = declared.isKv() && !column.isSameAs(whole);
        String name = column.name().substring(prefixed ? whole.name().length() + 1 : 0);
        columns.add(column.named(unusedName(name, "_value", Column.names(columns))));
      }
    }
    return new Side(label, declared, columns, whole);
  }

  /** The name itself if it is free, or else with the suffix, and then with a number too. */
  static String unusedName(String name, String suffix, List<String> taken) {
    String candidate = name;
    for (int n = 1; taken.contains(candidate); n++) {
      candidate = name + suffix + (n == 1 ? "" : n);
    }
    return candidate;
  }

  /** Whether the element, or a KV's value, is spread over columns. */
  boolean hasFields() {
    return columns.stream().noneMatch(whole::isSameAs);
  }

  /** The column that has this name when shown or in the result, or is at this dotted path. */
  Column column(String name) {
    Set<String> known = new LinkedHashSet<>();
    Deque<Column> candidates = new ArrayDeque<>(declared.all());
    candidates.addAll(columns);
    for (Column column; (column = candidates.poll()) != null; known.add(column.name())) {
      if (column.name().equals(name)) {
        return column;
      } else if (name.startsWith(column.name() + ".")) {
        candidates.addAll(column.children());
      }
    }
    if (name.equals(whole.name())) {
      return whole;
    }
    throw new IllegalArgumentException(
        "The %s side has no column \"%s\". Its columns are %s.%s"
            .formatted(label, name, String.join(", ", known), advice()));
  }

  private String advice() {
    if (!declared.gap().isEmpty()) {
      return " " + declared.gap();
    } else if (!declared.isKv() && !hasFields()) {
      return " Its elements have no fields: map them to a record, or join on \"value\".";
    }
    return label.equals("right")
        ? " If the sides name a key differently, use on(\"left name\").equalTo(\"right name\")."
        : "";
  }
}
