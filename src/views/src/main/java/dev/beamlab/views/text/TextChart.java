package dev.beamlab.views.text;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Chart.Bar;
import dev.beamlab.views.Chart.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Draws charts in ASCII: bars and histograms on their side, lines and scatters on a grid. */
final class TextChart {
  private static final int HEIGHT = 16;
  private static final int WIDEST = 72;
  private static final String MARKS = "*o+x#@%=";
  private static final String HEIGHTS = "_.:-=+*#";

  private TextChart() {}

  static List<String> lines(Chart chart, int width) {
    List<String> lines = new ArrayList<>(List.of(Text.safe(chart.title())));
    if (chart instanceof Chart.Bars bars) {
      addBars(lines, bars.bars(), width);
    } else if (chart instanceof Chart.Histogram histogram) {
      addBars(lines, histogram.bars(), width);
    } else if (chart instanceof Chart.Plot plot) {
      addPlot(lines, plot, width);
    }
    lines.addAll(Text.wrap(Text.safe(chart.note()), width));
    return lines;
  }

  /** A character for each bar, denser for a taller one. */
  static String spark(List<Bar> bars) {
    double tallest = bars.stream().mapToDouble(Bar::value).max().orElse(0);
    StringBuilder spark = new StringBuilder();
    for (Bar bar : bars) {
      spark.append(HEIGHTS.charAt((int) Math.ceil(bar.value() / tallest * (HEIGHTS.length() - 1))));
    }
    return spark.toString();
  }

  private static void addBars(List<String> lines, List<Bar> bars, int width) {
    int labels = bars.stream().mapToInt(bar -> Text.width(Text.safe(bar.label()))).max().orElse(0);
    labels = Math.min(labels, Math.max(10, width / 2));
    int figures = bars.stream().mapToInt(bar -> Axis.number(bar.value()).length()).max().orElse(0);
    int room = Math.max(5, Math.min(WIDEST - 22, width - labels - figures - 5));
    Ruler ruler = new Ruler(Bar.axis(bars), room + 1);
    int zero = ruler.column(0);
    for (Bar bar : bars) {
      int end = ruler.column(bar.value());
      String body = end == zero && bar.value() != 0 ? "|" : "#".repeat(Math.abs(end - zero));
      String line =
          Text.padRight(Text.cut(Text.safe(bar.label()), labels), labels)
              + Text.padLeft(Axis.number(bar.value()), figures + 2)
              + " ".repeat(2 + Math.min(zero, end))
              + body;
      lines.add(line.stripTrailing());
    }
  }

  private static void addPlot(List<String> lines, Chart.Plot plot, int width) {
    Ruler up = new Ruler(plot.y(), HEIGHT);
    String[] labels = new String[HEIGHT];
    Arrays.fill(labels, "");
    plot.y().ticks(5).forEach(tick -> labels[up.column(tick.value())] = tick.label());
    int margin = Arrays.stream(labels).mapToInt(String::length).max().orElse(0);
    Ruler across = new Ruler(plot.x(), Math.max(10, Math.min(WIDEST, width - margin - 3)));
    char[][] grid = new char[HEIGHT][across.width()];
    Arrays.stream(grid).forEach(row -> Arrays.fill(row, ' '));
    List<String> legend = new ArrayList<>();
    for (Chart.Series series : plot.series()) {
      char mark = MARKS.charAt(legend.size() % MARKS.length());
      legend.add(mark + " " + Text.cut(Text.safe(series.name()), 30));
      Point before = series.points().get(0);
      for (Point point : series.points()) {
        int from = across.column(before.x());
        int to = across.column(point.x());
        for (int column = from + 1; plot.joined() && column < to; column++) {
          int row =
              up.column(before.y() + (point.y() - before.y()) * (column - from) / (to - from));
          grid[row][column] = grid[row][column] == ' ' ? '.' : grid[row][column];
        }
        grid[up.column(point.y())][to] = mark;
        before = point;
      }
    }
    for (int row = HEIGHT - 1; row >= 0; row--) {
      String edge = labels[row].isEmpty() ? " |" : " +";
      lines.add((Text.padLeft(labels[row], margin) + edge + new String(grid[row])).stripTrailing());
    }
    String indent = " ".repeat(margin + 2);
    lines.add(indent + across.line());
    lines.add(indent + across.labels());
    lines.add(indent + Text.safe(plot.x().title()));
    if (!plot.series().get(0).name().isEmpty() || legend.size() > 1) {
      lines.add(String.join("   ", legend));
    }
  }
}
