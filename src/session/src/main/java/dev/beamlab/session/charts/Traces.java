package dev.beamlab.session.charts;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Axis;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Chart.Point;
import dev.beamlab.views.Chart.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reduces elements to a line, or to a scatter, for each series. */
final class Traces implements Reduction<Traces> {
  /** As many as there are colours that can be told apart. */
  static final int MOST_SERIES = 8;

  private static final int MOST_KEPT = 500;
  private static final int MOST_DOTS = 2000;

  /** One series: bins for a line, or a sample for a scatter. */
  private final class Trace {
    final String name;
    final Bins bins = new Bins(choice.x().isTime());
    final Sample sample = new Sample(MOST_DOTS);
    long count;

    Trace(String name) {
      this.name = name;
    }
  }

  private final Choice choice;
  private final boolean joined;
  private final Map<String, Trace> traces = new HashMap<>();

  Traces(Choice choice) {
    this.choice = choice;
    joined = choice.kind() == Choice.Kind.LINE;
  }

  @Override
  public boolean add(@Nullable Object x, double y, String series) {
    double position = Measure.of(x);
    if (!Double.isFinite(position)) {
      return false;
    }
    Trace trace = trace(series);
    trace.count++;
    if (joined) {
      trace.bins.add(position, y);
    } else {
      trace.sample.add(position, y);
    }
    return true;
  }

  @Override
  public void add(Traces other) {
    for (Trace part : other.traces.values()) {
      Trace trace = trace(part.name);
      trace.count += part.count;
      trace.bins.add(part.bins);
      trace.sample.add(part.sample);
    }
  }

  @Override
  public Chart chart(List<String> notes) {
    Comparator<Trace> byName = Comparator.comparing(trace -> trace.name);
    List<Trace> shown =
        traces.values().stream()
            .sorted(Comparator.comparingLong((Trace trace) -> -trace.count).thenComparing(byName))
            .limit(MOST_SERIES)
            .sorted(byName)
            .toList();
    long elements = shown.stream().mapToLong(trace -> trace.count).sum();
    List<Series> series = new ArrayList<>();
    DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
    DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
    for (Trace trace : shown) {
      int share = (int) Math.ceil((double) MOST_DOTS * trace.count / elements);
      List<Point> points = joined ? trace.bins.points() : trace.sample.points(share);
      series.add(new Series(trace.name, points));
      for (Point point : points) {
        xs.accept(point.x());
        ys.accept(point.low());
        ys.accept(point.high());
      }
    }
    List<String> all = new ArrayList<>();
    if (traces.size() > MOST_SERIES) {
      all.add("The " + MOST_SERIES + " series with most elements, of " + traces.size() + ".");
    }
    if (xs.getCount() < elements && (joined || elements > MOST_DOTS)) {
      String how =
          joined
              ? "%,d points for %,d elements: each is the mean of its neighbours."
              : "%,d points for %,d elements: a sample, with the extremes.";
      all.add(String.format(Locale.ROOT, how, xs.getCount(), elements));
    }
    all.addAll(notes);
    String y = Objects.requireNonNull(choice.y()).name();
    return new Chart.Plot(
        y + " by " + choice.x().name(),
        joined,
        Axis.around(choice.x().name(), xs.getMin(), xs.getMax(), choice.x().isTime()),
        Axis.around(y, ys.getMin(), ys.getMax(), false),
        series,
        String.join(" ", all));
  }

  private Trace trace(String name) {
    if (traces.size() == MOST_KEPT && !traces.containsKey(name)) {
      throw new SessionError(
          String.format(
              "Column \"%s\" has over %d values, too many to be series.",
              Objects.requireNonNull(choice.series()).name(), MOST_KEPT),
          "Name only x and y, as in chart(pc, \"x\", \"y\"), or filter first.");
    }
    return traces.computeIfAbsent(name, Trace::new);
  }
}
