package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.joins.JoinSpec.Route;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/** Checks a join against its two inputs, and then applies its steps. Every kind takes this path. */
public final class JoinSteps<L, R> {
  /** Makes one element of the output from each side's payload, which is null if it is missing. */
  public interface Result<T> extends Serializable {
    T of(@Nullable Tuple left, @Nullable Tuple right) throws IOException;
  }

  /** What two rows with equal keys need, to match. */
  public interface Condition extends Serializable {
    boolean holds(Tuple left, Tuple right);
  }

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
          String.format(
              "The sides' windows differ: %s on the left, %s on the right. Apply the same Window.into"
                  + " to both or, to look rows up in a small table on the right, add broadcast().",
              leftWindows.getClass().getSimpleName(), rightWindows.getClass().getSimpleName()));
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
    return apply(List.of(), coder, List.of(), null, element).setCoder(coder);
  }

  /** Joins into whatever is made of these columns of each side. The caller sets the coder. */
  public <T> PCollection<T> matching(
      List<String> ofLeft, List<String> ofRight, @Nullable Condition condition, Result<T> result) {
    return apply(
        ofLeft.stream().map(left::column).toList(),
        null,
        ofRight.stream().map(right::column).toList(),
        condition,
        result);
  }

  private <T> PCollection<T> pair(List<Output> outputs, SchemaCoder<T> coder) {
    Assembler<T> assembler = new Assembler<>(outputs, coder);
    return apply(assembler.leftColumns, null, assembler.rightColumns, null, assembler)
        .setCoder(coder);
  }

  private <T> PCollection<T> apply(
      List<Column> ofLeft,
      @Nullable Coder<L> wholeLeft,
      List<Column> ofRight,
      @Nullable Condition condition,
      Result<T> result) {
    Extractor<L> lefts = new Extractor<>(left.declared(), keys, JoinKey::left, ofLeft, wholeLeft);
    Extractor<R> rights = new Extractor<>(right.declared(), keys, JoinKey::right, ofRight, null);
    return spec.route() == Route.BROADCAST
        ? lookUp(lefts, rights, condition, result)
        : shuffle(lefts, rights, condition, result);
  }

  private <T> PCollection<T> shuffle(
      Extractor<L> lefts, Extractor<R> rights, @Nullable Condition condition, Result<T> result) {
    boolean bucketed =
        spec.route() == Route.SHUFFLE && isPlainBatch(leftInput) && isPlainBatch(rightInput);
    Kind kind = spec.kind();
    Prepare<L> prepareLeft = new Prepare<>(lefts, keyCoder, kind.keepsLeft, bucketed);
    Prepare<R> prepareRight = new Prepare<>(rights, keyCoder, kind.keepsRight, bucketed);
    HashJoin<T> join =
        new HashJoin<>(
            kind, lefts.payloadCoder, rights.payloadCoder, condition, result, HashJoin.HELD_BYTES);
    return KeyedPCollectionTuple.of(Unnest.LEFT, prepareLeft.applyTo(leftInput, "PrepareLeft"))
        .and(Unnest.RIGHT, prepareRight.applyTo(rightInput, "PrepareRight"))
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

  private <T> PCollection<T> lookUp(
      Extractor<L> lefts, Extractor<R> rights, @Nullable Condition condition, Result<T> result) {
    // In other windows, Beam's in-memory view gives two of its steps the same name.
    boolean inMemory = rightInput.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
    PCollectionView<Map<Tuple, Iterable<Tuple>>> table =
        rightInput
            .apply("PrepareRight", ParDo.of(new LookUp.Entries<>(rights)))
            .setCoder(KvCoder.of(keyCoder, rights.payloadCoder))
            .apply("Broadcast", View.<Tuple, Tuple>asMultimap().inMemory(inMemory));
    return leftInput.apply(
        "LookUp",
        ParDo.of(new LookUp<>(spec.kind(), lefts, table, condition, result)).withSideInputs(table));
  }

  /** Matches the rows that CoGroupByKey brought together. */
  private static final class Unnest<T> extends DoFn<KV<Tuple, CoGbkResult>, T> {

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
}
