package dev.beamlab.session.charts;

import dev.beamlab.views.Chart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces elements to a histogram. */
final class Distribution implements Reduction<Distribution> {
  private final String name;
  private final Bins bins;

  Distribution(Choice choice) {
    name = choice.x().name();
    bins = new Bins(choice.x().isTime());
  }

  @Override
  public boolean add(@Nullable Object x, double y, String series) {
    double position = Measure.of(x);
    if (Double.isFinite(position)) {
      bins.add(position, 0);
    }
    return Double.isFinite(position);
  }

  @Override
  public void add(Distribution other) {
    bins.add(other.bins);
  }

  @Override
  public Chart chart(List<String> notes) {
    int most = (int) Math.max(12, Math.min(40, 2 * Math.sqrt((double) bins.count())));
    return bins.histogram(name, most, String.join(" ", notes));
  }
}
