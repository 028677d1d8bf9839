package dev.beamlab.library.joins;

import dev.beamlab.library.records.Tuple;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionView;
import org.jspecify.annotations.Nullable;

/** Matches each left row against a broadcast right side. */
final class LookUp<L, T> extends DoFn<KV<Tuple, L>, T> {
  private static final long serialVersionUID = 1;

  private final PCollectionView<Map<Tuple, Iterable<Tuple>>> view;
  private final Match<L, T> match;

  // Some runners build the map anew on each request, so it is kept while the window is the same.
  private transient @Nullable Map<Tuple, Iterable<Tuple>> table;
  private transient @Nullable BoundedWindow tableWindow;

  LookUp(PCollectionView<Map<Tuple, Iterable<Tuple>>> view, Match<L, T> match) {
    this.view = view;
    this.match = match;
  }

  /** A triggered side input may have changed since the last bundle. */
  @StartBundle
  public void forgetTable() {
    table = null;
  }

  @ProcessElement
  public void process(ProcessContext context, BoundedWindow window, OutputReceiver<T> out) {
    Map<Tuple, Iterable<Tuple>> current = table;
    if (current == null || !window.equals(tableWindow)) {
      current = context.sideInput(view);
      table = current;
      tableWindow = window;
    }
    KV<Tuple, L> row = context.element();
    Iterable<Tuple> right = current.get(row.getKey());
    match.emit(Collections.singletonList(row.getValue()), right == null ? List.of() : right, out);
  }
}
