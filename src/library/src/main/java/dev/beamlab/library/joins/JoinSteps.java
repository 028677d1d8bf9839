package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.joins.Extractor.Payload;
import dev.beamlab.library.joins.JoinSpec.Route;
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
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.WindowingStrategy;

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
    if (spec.route() != Route.BROADCAST && !leftWindows.isCompatible(rightWindows)) {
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
    Coder<L> coder = leftInput.getCoder();
    Result<L> element =
        (own, none) ->
            CoderUtils.decodeFromByteArray(
                coder, (byte[]) requireNonNull(requireNonNull(own).get(0)));
    return apply(Payload.encoded(coder), Payload.columns(right, List.of()), element)
        .setCoder(coder);
  }

  private <T> PCollection<T> pair(List<Output> outputs, SchemaCoder<T> coder) {
    Assembler<T> assembler = new Assembler<>(outputs, coder);
    return apply(
            Payload.columns(left, assembler.leftColumns()),
            Payload.columns(right, assembler.rightColumns()),
            assembler)
        .setCoder(coder);
  }

  private <T> PCollection<T> apply(
      Payload<L> leftPayload, Payload<R> rightPayload, Result<T> result) {
    Kind kind = spec.kind();
    Extractor<L> lefts = new Extractor<>(left, keys, JoinKey::left, kind.keepsLeft, leftPayload);
    Extractor<R> rights =
        new Extractor<>(right, keys, JoinKey::right, kind.keepsRight, rightPayload);
    return spec.route() == Route.BROADCAST
        ? lookUp(lefts, rights, result)
        : shuffle(lefts, rights, result);
  }

  private <T> PCollection<T> shuffle(Extractor<L> lefts, Extractor<R> rights, Result<T> result) {
    boolean bucketed =
        spec.route() == Route.SHUFFLE && isPlainBatch(leftInput) && isPlainBatch(rightInput);
    Prepare<L> prepareLeft = new Prepare<>(lefts, keyCoder, bucketed);
    Prepare<R> prepareRight = new Prepare<>(rights, keyCoder, bucketed);
    HashJoin<T> join =
        new HashJoin<>(
            spec.kind(), lefts.payloadCoder(), rights.payloadCoder(), result, HashJoin.HELD_BYTES);
    return KeyedPCollectionTuple.of(
            Unnest.LEFT,
            leftInput
                .apply("PrepareLeft", ParDo.of(prepareLeft))
                .setCoder(prepareLeft.outputCoder()))
        .and(
            Unnest.RIGHT,
            rightInput
                .apply("PrepareRight", ParDo.of(prepareRight))
                .setCoder(prepareRight.outputCoder()))
        .apply("CoGroupByKey", CoGroupByKey.create())
        .apply("Unnest", ParDo.of(new Unnest<>(join)));
  }

  /** Whether every key gets one pane with the same timestamp, so that keys may share a group. */
  private static boolean isPlainBatch(PCollection<?> input) {
    WindowingStrategy<?, ?> windowing = input.getWindowingStrategy();
    return input.isBounded() == PCollection.IsBounded.BOUNDED
        && windowing.getWindowFn() instanceof GlobalWindows
        && windowing.getTrigger() instanceof DefaultTrigger
        && windowing.getTimestampCombiner() == TimestampCombiner.END_OF_WINDOW;
  }

  private <T> PCollection<T> lookUp(Extractor<L> lefts, Extractor<R> rights, Result<T> result) {
    // In other windows, Beam's in-memory view gives two of its steps the same name.
    boolean inMemory = rightInput.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
    PCollectionView<Map<Tuple, Iterable<Tuple>>> table =
        rightInput
            .apply("PrepareRight", ParDo.of(new LookUp.Entries<>(rights)))
            .setCoder(KvCoder.of(keyCoder, rights.payloadCoder()))
            .apply("Broadcast", View.<Tuple, Tuple>asMultimap().inMemory(inMemory));
    return leftInput.apply(
        "LookUp", ParDo.of(new LookUp<>(spec.kind(), lefts, table, result)).withSideInputs(table));
  }
}
