package dev.beamlab.views.text;

import dev.beamlab.views.Cell;
import dev.beamlab.views.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Fits a table to a width: first by cutting the widest text, then by leaving out last columns. */
final class TextTable {
  private static final String GAP = "  ";
  private static final int NARROWEST = 12;

  /** A column's heading and cells. Numbers are never cut, since a cut number is a wrong one. */
  private record Column(List<String> lines, boolean numeric, int widestCell) {
    int widthWithin(int limit) {
      int whole = Math.max(widestCell, Text.width(lines.get(0)));
      return Math.min(whole, numeric ? Math.max(limit, widestCell) : limit);
    }
  }

  private TextTable() {}

  static List<String> lines(Preview table, int width) {
    List<Column> all = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      all.add(column(table, i));
    }
    int shown = Math.min(all.size(), width);
    while (shown > 1 && total(all.subList(0, shown), NARROWEST) > width) {
      shown--;
    }
    List<Column> columns = all.subList(0, shown);
    int limit = width;
    while (limit > NARROWEST && total(columns, limit) > width) {
      limit--;
    }
    int fitting = limit;
    int[] widths = columns.stream().mapToInt(column -> column.widthWithin(fitting)).toArray();

    List<String> lines = new ArrayList<>();
    for (int row = 0; row <= table.rows().size(); row++) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < shown; i++) {
        String cell = Text.cut(columns.get(i).lines().get(row), widths[i]);
        cells.add(
            columns.get(i).numeric()
                ? Text.padLeft(cell, widths[i])
                : Text.padRight(cell, widths[i]));
      }
      lines.add(String.join(GAP, cells).stripTrailing());
      if (row == 0) {
        cells.replaceAll(heading -> "-".repeat(Text.width(heading)));
        lines.add(String.join(GAP, cells));
      }
    }
    if (shown < all.size()) {
      String hidden =
          all.stream().skip(shown).map(c -> c.lines().get(0)).collect(Collectors.joining(", "));
      lines.add(Text.cut(Text.count(all.size() - shown, "more column") + ": " + hidden, width));
    }
    return lines;
  }

  private static Column column(Preview table, int index) {
    List<Cell> cells = table.rows().stream().map(row -> row.get(index)).toList();
    List<String> lines = new ArrayList<>(List.of(Text.safe(table.columns().get(index).name())));
    cells.forEach(cell -> lines.add(Text.safe(cell.text())));
    return new Column(
        lines,
        table.isNumeric(index),
        lines.stream().skip(1).mapToInt(Text::width).max().orElse(0));
  }

  private static int total(List<Column> columns, int limit) {
    return columns.stream().mapToInt(column -> column.widthWithin(limit) + GAP.length()).sum()
        - GAP.length();
  }
}
