package dev.beamlab.library.joins;

import dev.beamlab.library.joins.Prepare.Payload;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.Row;

/** Checks a join against its two inputs, and then applies its steps. Every kind takes this path. */
public final class JoinSteps<L, R> {
  private final JoinSpec spec;
  private final PCollection<L> leftInput;
  private final PCollection<R> rightInput;
  private final Side left;
  private final Side right;
  private final List<JoinKey> keys;
  private final TupleCoder keyCoder;

  public JoinSteps(JoinSpec spec, PCollection<L> leftInput, PCollection<R> rightInput) {
    this.spec = spec;
    this.leftInput = leftInput;
    this.rightInput = rightInput;
    checkInputsGoTogether();
    this.left = Side.of("left", leftInput);
    this.right = Side.of("right", rightInput);
    this.keys = JoinKey.resolve(spec, left, right);
    this.keyCoder =
        new TupleCoder(keys.stream().map(key -> Field.of(key.left().name(), key.type())).toList());
    try {
      keyCoder.verifyDeterministic();
    } catch (NonDeterministicException e) {
      throw new IllegalArgumentException(
          "Cannot join on this key: " + String.join(" ", e.getReasons()), e);
    }
  }

  private void checkInputsGoTogether() {
    if (!leftInput.getPipeline().equals(rightInput.getPipeline())) {
      throw new IllegalArgumentException(
          "The two sides belong to different pipelines. Build both from the same Pipeline.");
    }
    WindowFn<?, ?> leftWindows = leftInput.getWindowingStrategy().getWindowFn();
    WindowFn<?, ?> rightWindows = rightInput.getWindowingStrategy().getWindowFn();
    if (!spec.broadcast() && !leftWindows.isCompatible(rightWindows)) {
      throw new IllegalArgumentException(
          "The sides' windows differ: %s on the left, %s on the right."
                  .formatted(
                      leftWindows.getClass().getSimpleName(),
                      rightWindows.getClass().getSimpleName())
              + " Apply the same Window.into to both or, to look rows up in a small table on the"
              + " right, add broadcast().");
    }
  }

  /** Joins into flat rows. */
  public PCollection<Row> toRows() {
    List<Output> outputs = Output.flat(spec.kind(), left, right, keys);
    Schema schema =
        outputs.stream().map(out -> Field.of(out.name(), out.type())).collect(Schema.toSchema());
    return pair(outputs, RowCoder.of(schema));
  }

  /** Joins into the type of this coder. */
  public <T> PCollection<T> into(SchemaCoder<T> coder) {
    String name = coder.getEncodedTypeDescriptor().getRawType().getSimpleName();
    return pair(Output.into(name, coder.getSchema(), spec.kind(), left, right, keys), coder);
  }

  /** Keeps the left elements that have a match or, for an anti join, that have none. */
  public PCollection<L> filter() {
    Match<L, L> match = Match.filter(spec.kind() == Kind.SEMI);
    return apply((element, row) -> element, leftInput.getCoder(), List.of(), match)
        .setCoder(leftInput.getCoder());
  }

  private <T> PCollection<T> pair(List<Output> outputs, SchemaCoder<T> coder) {
    Assembler<T> assembler = new Assembler<>(outputs, coder);
    return apply(
            Prepare.columns(assembler.leftColumns()),
            coderFor(assembler.leftColumns()),
            assembler.rightColumns(),
            Match.pairs(spec.kind(), assembler))
        .setCoder(coder);
  }

  private <V, T> PCollection<T> apply(
      Payload<L, V> leftPayload, Coder<V> leftCoder, List<Column> rightColumns, Match<V, T> match) {
    Prepare<L, V> prepareLeft =
        new Prepare<>(left, keys, JoinKey::left, spec.kind().keepsLeft, leftPayload);
    Prepare<R, Tuple> prepareRight =
        new Prepare<>(
            right, keys, JoinKey::right, spec.kind().keepsRight, Prepare.columns(rightColumns));
    PCollection<KV<Tuple, V>> lefts =
        leftInput
            .apply("PrepareLeft", ParDo.of(prepareLeft))
            .setCoder(KvCoder.of(keyCoder, leftCoder));
    PCollection<KV<Tuple, Tuple>> rights =
        rightInput
            .apply("PrepareRight", ParDo.of(prepareRight))
            .setCoder(KvCoder.of(keyCoder, coderFor(rightColumns)));
    if (spec.broadcast()) {
      // In other windows, Beam's in-memory view gives two of its steps the same name.
      boolean inMemory = rights.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
      PCollectionView<Map<Tuple, Iterable<Tuple>>> table =
          rights.apply("Broadcast", View.<Tuple, Tuple>asMultimap().inMemory(inMemory));
      return lefts.apply("LookUp", ParDo.of(new LookUp<>(table, match)).withSideInputs(table));
    }
    Unnest<V, T> unnest = new Unnest<>(match);
    return KeyedPCollectionTuple.of(unnest.leftTag, lefts)
        .and(unnest.rightTag, rights)
        .apply("CoGroupByKey", CoGroupByKey.create())
        .apply("Unnest", ParDo.of(unnest));
  }

  private static TupleCoder coderFor(List<Column> columns) {
    return new TupleCoder(columns.stream().map(c -> Field.of(c.name(), c.type())).toList());
  }
}
