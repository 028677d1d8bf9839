package dev.beamlab.session.charts;

import dev.beamlab.views.Chart;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one thread keeps of the elements of a chart. */
interface Reduction<R extends Reduction<R>> {
  /** Takes one element's columns. False if it has no place on the chart, as with a null. */
  boolean add(@Nullable Object x, double y, String series);

  void add(R other);

  /** Called once, after at least one element. The notes come after any of its own. */
  Chart chart(List<String> notes);
}
