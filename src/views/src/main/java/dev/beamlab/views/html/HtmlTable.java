package dev.beamlab.views.html;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Preview;
import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws a table. Its script, where one runs, adds sorting and a filter. */
final class HtmlTable {
  /** A browser takes seconds over more than this. */
  private static final int MOST_CELLS = 50_000;

  private static final int LONG_TEXT = 80;
  private static final int HISTOGRAM_HEIGHT = 20;

  private HtmlTable() {}

  /** How many of the table's rows are drawn. */
  static int rowsDrawn(Preview table) {
    return Math.min(table.rows().size(), MOST_CELLS / Math.max(1, table.columns().size()));
  }

  /** {@code histograms} has one for each row, to go in a last column, or is empty. */
  static void draw(Markup html, Preview table, List<List<Chart.Bar>> histograms) {
    List<Boolean> numeric =
        IntStream.range(0, table.columns().size()).mapToObj(table::isNumeric).toList();
    html.open("div", "class", "bl-table").open("table").open("thead").open("tr");
    for (int i = 0; i < numeric.size(); i++) {
      Preview.Column column = table.columns().get(i);
      html.open("th", "class", numeric.get(i) ? "bl-number" : "").text(column.name());
      if (!column.type().isEmpty()) {
        html.text(" ").element("small", column.type());
      }
      html.close();
    }
    if (!histograms.isEmpty()) {
      html.element("th", "histogram");
    }
    html.close().close().open("tbody");
    for (int row = 0; row < rowsDrawn(table); row++) {
      html.open("tr");
      for (int i = 0; i < numeric.size(); i++) {
        cell(html, table.rows().get(row).get(i), numeric.get(i));
      }
      if (!histograms.isEmpty()) {
        histogram(html, histograms.get(row));
      }
      html.close();
    }
    html.close().close().close();
  }

  /** Made of plain boxes, which a sanitizer lets through where it would drop SVG. */
  private static void histogram(Markup html, List<Chart.Bar> bars) {
    Axis axis = Chart.Bar.axis(bars);
    html.open("td");
    for (Chart.Bar bar : bars) {
      long height = (long) Math.ceil(axis.fraction(bar.value()) * HISTOGRAM_HEIGHT);
      String style =
          String.format(
              Locale.ROOT,
              "display:inline-block;vertical-align:bottom;width:7px;margin-right:1px;height:%dpx;"
                  + "border-bottom:%dpx solid %s",
              HISTOGRAM_HEIGHT - height,
              height,
              Svg.colour(0));
      html.element(
          "span", "", "title", bar.label() + ": " + Axis.number(bar.value()), "style", style);
    }
    html.close();
  }

  private static void cell(Markup html, Cell cell, boolean numericColumn) {
    String kind =
        cell.kind() == Cell.Kind.TEXT || cell.kind() == Cell.Kind.NUMBER
            ? ""
            : "bl-" + cell.kind().name().toLowerCase(Locale.ROOT);
    html.open("td", "class", (kind + (numericColumn ? " bl-number" : "")).strip());
    String brief = Text.cut(Text.safe(cell.text()), LONG_TEXT);
    if (cell.text().length() > LONG_TEXT || cell.text().contains("\n")) {
      html.open("details").element("summary", brief).element("div", cell.text()).close();
    } else if (cell.kind() == Cell.Kind.NULL && !cell.text().isEmpty()) {
      html.element("i", cell.text());
    } else {
      html.text(cell.text());
    }
    html.close();
  }
}
