package dev.beamlab.library.joins;

import dev.beamlab.library.records.Tuple;
import java.io.IOException;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;

/** Matches the rows that CoGroupByKey brought together. */
final class Unnest<T> extends DoFn<KV<Tuple, CoGbkResult>, T> {

  static final TupleTag<byte[]> LEFT = new TupleTag<>("left");
  static final TupleTag<byte[]> RIGHT = new TupleTag<>("right");

  private final HashJoin<T> join;

  Unnest(HashJoin<T> join) {
    this.join = join;
  }

  @ProcessElement
  public void process(@Element KV<Tuple, CoGbkResult> group, OutputReceiver<T> out)
      throws IOException {
    join.join(group.getValue().getAll(LEFT), group.getValue().getAll(RIGHT), out::output);
  }
}
