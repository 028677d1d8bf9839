package dev.beamlab.views.html;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Chart.Bar;
import dev.beamlab.views.Chart.Point;
import dev.beamlab.views.html.Svg.Anchor;
import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Draws a chart. Bars, and the dots of a small plot, tell their values on hover. */
final class SvgChart {
  private static final int WIDTH = 760;
  private static final int TOP = 40;
  private static final int BOTTOM = 340;
  private static final int BAR = 22;
  private static final int FEW_POINTS = 200;

  private final Svg svg;
  private final Axis x;
  private final Axis y;
  private final int left;
  private final int right;

  /** Starts a picture with two axes, and room on its right for a legend this wide. */
  private SvgChart(Markup markup, Chart chart, Axis x, Axis y, int legend) {
    this.x = x;
    this.y = y;
    svg = start(markup, chart, BOTTOM + 48);
    List<Axis.Tick> ticks = y.ticks(6);
    left = 20 + Svg.widest(ticks.stream().map(Axis.Tick::label).toList());
    right = WIDTH - 36 - legend * 4 / 3;
    for (Axis.Tick tick : ticks) {
      svg.rule(left, up(tick.value()), right, up(tick.value()));
      svg.small(left - 8, up(tick.value()) + 4, Anchor.END, tick.label());
    }
    svg.line(left, BOTTOM, right, BOTTOM, Svg.GREY, false);
    for (Axis.Tick tick : x.ticks(x.time() ? 6 : 8)) {
      double at = across(tick.value());
      svg.line(at, BOTTOM, at, BOTTOM + 5, Svg.GREY, false);
      svg.small(at, BOTTOM + 19, Anchor.MIDDLE, tick.label());
    }
    svg.text((left + right) / 2.0, BOTTOM + 39, Anchor.MIDDLE, x.title());
  }

  static void draw(Markup markup, Chart chart) {
    if (chart instanceof Chart.Bars bars) {
      drawBars(markup, bars);
    } else if (chart instanceof Chart.Histogram histogram) {
      new SvgChart(markup, chart, histogram.axis(), Bar.axis(histogram.bars()), 0)
          .drawColumns(histogram.bars());
    } else if (chart instanceof Chart.Plot plot) {
      List<String> names = plot.series().stream().map(s -> Svg.fit(s.name(), 24)).toList();
      new SvgChart(markup, chart, plot.x(), plot.y(), Svg.widest(names)).drawPlot(plot, names);
    }
  }

  private static Svg start(Markup markup, Chart chart, int height) {
    List<String> note = Text.wrap(chart.note(), 110);
    Svg svg = new Svg(markup, WIDTH, height + 16 * note.size(), chart.title());
    svg.heading(chart.title());
    for (int i = 0; i < note.size(); i++) {
      svg.small(2, height + 16 * i + 10, Anchor.START, note.get(i));
    }
    return svg;
  }

  private static void drawBars(Markup markup, Chart.Bars chart) {
    List<Bar> bars = chart.bars();
    Svg svg = start(markup, chart, TOP + BAR * bars.size());
    List<String> labels = bars.stream().map(bar -> Svg.fit(bar.label(), 32)).toList();
    List<String> figures = bars.stream().map(bar -> Axis.number(bar.value())).toList();
    int left = Svg.widest(labels) + 12;
    int room = WIDTH - left - Svg.widest(figures) - 12;
    Axis axis = Bar.axis(bars);
    double zero = left + axis.fraction(0) * room;
    for (int i = 0; i < bars.size(); i++) {
      double top = TOP - 8 + BAR * i;
      double end = left + axis.fraction(bars.get(i).value()) * room;
      String tip = bars.get(i).label() + ": " + figures.get(i);
      svg.text(left - 8, top + 14, Anchor.END, labels.get(i));
      svg.rectangle(Math.min(zero, end), top, Math.abs(end - zero), BAR - 4, Svg.colour(0), tip);
      svg.small(Math.max(zero, end) + 6, top + 13, Anchor.START, figures.get(i));
    }
    svg.line(zero, TOP - 10, zero, TOP - 10 + BAR * bars.size(), Svg.GREY, false);
    svg.end();
  }

  private void drawColumns(List<Bar> bars) {
    double each = (right - left) / (double) bars.size();
    for (int i = 0; i < bars.size(); i++) {
      Bar bar = bars.get(i);
      // A lone outlier must still show beside a million.
      double height = bar.value() == 0 ? 0 : Math.max(2, BOTTOM - up(bar.value()));
      String tip = bar.label() + ": " + Axis.number(bar.value());
      svg.rectangle(left + i * each + 0.5, BOTTOM - height, each - 1, height, Svg.colour(0), tip);
    }
    svg.end();
  }

  private void drawPlot(Chart.Plot plot, List<String> names) {
    boolean few = plot.series().stream().mapToInt(s -> s.points().size()).sum() <= FEW_POINTS;
    for (int i = 0; i < names.size(); i++) {
      List<Point> points = plot.series().get(i).points();
      String colour = Svg.colour(i);
      if (plot.joined()) {
        drawLine(points, colour);
      }
      if (few || !plot.joined() || points.size() == 1) {
        for (Point point : points) {
          String tip = few ? x.label(point.x()) + ": " + Axis.number(point.y()) : "";
          svg.dot(across(point.x()), up(point.y()), few ? 3.5 : 2.5, colour, few ? 1 : 0.55, tip);
        }
      }
      if (!names.get(i).isEmpty()) {
        svg.dot(right + 18, TOP + 20 * i, 5, colour, 1, "");
        svg.text(right + 28, TOP + 20 * i + 4, Anchor.START, names.get(i));
      }
    }
    svg.end();
  }

  private void drawLine(List<Point> points, String colour) {
    if (points.stream().anyMatch(point -> point.low() < point.high())) {
      int n = points.size();
      List<Point> back = IntStream.range(0, n).mapToObj(i -> points.get(n - 1 - i)).toList();
      DoubleStream band = DoubleStream.concat(path(points, Point::high), path(back, Point::low));
      svg.polygon(colour, 0.2, band.toArray());
    }
    svg.polyline(colour, path(points, Point::y).toArray());
  }

  private DoubleStream path(List<Point> points, ToDoubleFunction<Point> height) {
    return points.stream()
        .flatMapToDouble(p -> DoubleStream.of(across(p.x()), up(height.applyAsDouble(p))));
  }

  private double across(double value) {
    return left + x.fraction(value) * (right - left);
  }

  private double up(double value) {
    return BOTTOM - y.fraction(value) * (BOTTOM - TOP);
  }
}
