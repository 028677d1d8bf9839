package dev.beamlab.views;

import java.util.List;

/** What one look at a collection found. */
public record Preview(List<Column> columns, List<List<Cell>> rows, boolean truncated)
    implements View {
  /** A heading, and the type of the values under it; the type is empty when they differ. */
  public record Column(String name, String type) {}

  /** A whole table of our own figures. */
  public static Preview of(List<String> headings, List<List<Cell>> rows) {
    return new Preview(headings.stream().map(name -> new Column(name, "")).toList(), rows, false);
  }

  /** Whether a column holds numbers, and otherwise only nulls. */
  public boolean isNumeric(int column) {
    return rows.stream()
        .map(row -> row.get(column).kind())
        .filter(kind -> kind != Cell.Kind.NULL)
        .distinct()
        .toList()
        .equals(List.of(Cell.Kind.NUMBER));
  }
}
