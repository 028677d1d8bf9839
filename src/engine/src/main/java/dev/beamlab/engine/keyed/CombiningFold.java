package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Sum;
import org.jspecify.annotations.Nullable;

/** Applies a CombineFn, and estimates its accumulators' sizes by encoding one now and then. */
final class CombiningFold extends Fold {
  private static final int OBJECT_BYTES = 32;
  private static final int BYTES_PER_ENCODED_BYTE = 4;
  private static final int USUAL_GAP = 256;

  private final Combine.CombineFn<Object, Object, Object> fn;
  private final Coder<Object> coder;
  private final @Nullable Copier copier;
  private final ByteSink buffer = new ByteSink();
  private long freshBytes;
  private int startGap = 1;
  private int startsToSample = 1;
  private int addGap = 1;
  private int addsToSample = 1;

  CombiningFold(Combiner combiner, boolean checked) {
    fn = combiner.fn().build();
    coder = combiner.accumulatorCoder();
    Class<?> family = fn.getClass().getEnclosingClass();
    // Encoding and merging change nothing in these, whose groups are often many and small.
    boolean isPlain = family == Sum.class || family == Count.class;
    copier = checked && !isPlain ? new Copier(coder) : null;
  }

  @Override
  @Nullable Object start(@Nullable Object value) throws IOException {
    Object accumulator = fn.addInput(fn.createAccumulator(), value);
    if (--startsToSample == 0) {
      freshBytes = OBJECT_BYTES + (long) BYTES_PER_ENCODED_BYTE * encodedSize(accumulator);
      startGap = Math.min(2 * startGap, USUAL_GAP);
      startsToSample = startGap;
    }
    grown += freshBytes;
    return accumulator;
  }

  @Override
  @Nullable Object add(@Nullable Object accumulator, @Nullable Object value) throws IOException {
    return --addsToSample > 0 ? fn.addInput(accumulator, value) : addWeighing(accumulator, value);
  }

  private @Nullable Object addWeighing(@Nullable Object accumulator, @Nullable Object value)
      throws IOException {
    int before = encodedSize(accumulator);
    Object result = fn.addInput(accumulator, value);
    int after = encodedSize(result);
    grown += (long) BYTES_PER_ENCODED_BYTE * (after - before) * addGap;
    // The gap grows with the accumulator, which keeps the cost of weighing constant per element.
    addGap = (int) Math.min(2L * addGap, Math.max(USUAL_GAP, after));
    addsToSample = addGap;
    return result;
  }

  private int encodedSize(@Nullable Object accumulator) throws IOException {
    return buffer.encode(coder, accumulator).size();
  }

  @Override
  @Nullable Object merge(List<@Nullable Object> accumulators) {
    return fn.mergeAccumulators(accumulators);
  }

  /** With checks, an accumulator is encoded and merged, spilled or not, as on DirectRunner. */
  @Override
  @Nullable Object finish(@Nullable Object accumulator) throws IOException {
    if (copier == null) {
      return fn.extractOutput(accumulator);
    }
    Object shipped = copier.copy(fn.compact(accumulator));
    return fn.extractOutput(
        merge(Arrays.asList(fn.createAccumulator(), shipped, fn.createAccumulator())));
  }

  @Override
  long weigh(@Nullable Object accumulator) {
    return freshBytes;
  }

  @Override
  void write(@Nullable Object accumulator, SpillFile file) throws IOException {
    coder.encode(fn.compact(accumulator), file.tail());
  }

  @Override
  @Nullable Object read(SpillFile.Reader in) throws IOException {
    return coder.decode(in);
  }
}
