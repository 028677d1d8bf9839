package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.joins.JoinSteps.Result;
import dev.beamlab.library.records.Tuple;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionView;
import org.jspecify.annotations.Nullable;

/** Matches each left element against a broadcast right side. */
final class LookUp<L, T> extends DoFn<L, T> {

  /** Makes the entries of the broadcast table. */
  static final class Entries<R> extends DoFn<R, KV<Tuple, Tuple>> {

    private final Extractor<R> extractor;

    Entries(Extractor<R> extractor) {
      this.extractor = extractor;
    }

    @ProcessElement
    public void process(@Element R element, OutputReceiver<KV<Tuple, Tuple>> out)
        throws IOException {
      Columns.Cells row = extractor.columns.cells(element);
      Tuple key = extractor.key(row);
      if (!key.hasNull()) {
        out.output(KV.of(key, extractor.payload(element, row)));
      }
    }
  }

  private final Kind kind;
  private final Extractor<L> extractor;
  private final PCollectionView<Map<Tuple, Iterable<Tuple>>> view;
  private final JoinSteps.@Nullable Condition condition;
  private final Result<T> result;

  // Some runners build the map anew on each request, so it is kept while the window is the same.
  private transient @Nullable Map<Tuple, Iterable<Tuple>> table;
  private transient @Nullable BoundedWindow tableWindow;

  LookUp(
      Kind kind,
      Extractor<L> extractor,
      PCollectionView<Map<Tuple, Iterable<Tuple>>> view,
      JoinSteps.@Nullable Condition condition,
      Result<T> result) {
    this.condition = condition;
    this.kind = kind;
    this.extractor = extractor;
    this.view = view;
    this.result = result;
  }

  /** A triggered side input may have changed since the last bundle. */
  @StartBundle
  public void forgetTable() {
    table = null;
  }

  @ProcessElement
  public void process(ProcessContext context, BoundedWindow window) throws IOException {

    if (table == null || !window.equals(tableWindow)) {
      table = context.sideInput(view);
      tableWindow = window;
    }
    Columns.Cells row = extractor.columns.cells(context.element());
    Iterable<Tuple> matches = table.get(extractor.key(row));
    if (matches == null && !kind.keepsLeft) {
      return;
    }
    Tuple payload = extractor.payload(context.element(), row);
    boolean matched = false;
    for (Tuple match : matches == null ? List.<Tuple>of() : matches) {
      if (condition == null || condition.holds(payload, match)) {
        matched = true;
        if (!kind.givesPairs) {
          break;
        }
        context.output(result.of(payload, match));
      }
    }
    if (kind.keepsAlone(true, matched)) {
      context.output(result.of(payload, null));
    }
  }
}
