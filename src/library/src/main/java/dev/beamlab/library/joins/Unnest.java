package dev.beamlab.library.joins;

import dev.beamlab.library.records.Tuple;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;

/** Matches the rows that CoGroupByKey brought together. */
final class Unnest<L, T> extends DoFn<KV<Tuple, CoGbkResult>, T> {
  private static final long serialVersionUID = 1;

  final TupleTag<L> leftTag = new TupleTag<>("left");
  final TupleTag<Tuple> rightTag = new TupleTag<>("right");
  private final Match<L, T> match;

  Unnest(Match<L, T> match) {
    this.match = match;
  }

  @ProcessElement
  public void process(@Element KV<Tuple, CoGbkResult> group, OutputReceiver<T> out) {
    Iterable<L> left = group.getValue().getAll(leftTag);
    Iterable<Tuple> right = group.getValue().getAll(rightTag);
    if (group.getKey().hasNull()) {
      match.emit(left, List.of(), out);
      match.emit(List.of(), right, out);
    } else {
      match.emit(left, right, out);
    }
  }
}
