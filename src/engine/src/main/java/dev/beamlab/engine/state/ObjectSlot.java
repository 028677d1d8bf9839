package dev.beamlab.engine.state;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.apache.beam.sdk.state.CombiningState;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.state.WatermarkHoldState;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * State that is one object. As on a cluster, the object stays as it is for the rest of the bundle
 * in which it is written, and later bundles get what its coder makes of it.
 */
abstract class ObjectSlot<T> extends Slot {
  private static final int BYTES_PER_ENCODED_BYTE = 4;
  private static final int USUAL_GAP = 16;
  private static final int BYTES_PER_WRITE = 256;

  private final Coder<T> coder;
  private final Copier copier;
  @Nullable T value;
  private boolean isWritten;
  private boolean awaitsCopy;
  private long writes;
  private long nextWeighing;

  ObjectSlot(Cell cell, Coder<T> coder) {
    super(cell);
    this.coder = coder;
    copier = cell.lane.copierFor(coder);
  }

  final void set(@Nullable T written) {
    value = written;
    isWritten = true;
    if (!awaitsCopy && !copier.isExact(written)) {
      awaitsCopy = true;
      cell.lane.uncopied.add(this);
    }
    if (written instanceof byte[] bytes) {
      weigh(bytes.length);
    } else if (written instanceof String text) {
      weigh(2L * text.length());
    } else if (!(written instanceof Long || written instanceof Instant)
        && ++writes >= nextWeighing) {
      int size = encodedSize();
      weigh((long) BYTES_PER_ENCODED_BYTE * size);
      // The gap grows with the value, which keeps the cost of weighing constant per write.
      nextWeighing = writes + Math.min(writes, Math.max(USUAL_GAP, size / BYTES_PER_WRITE));
    }
  }

  private int encodedSize() {
    try {
      return cell.lane.buffer.encode(coder, value).size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("unchecked") // The copier has this slot's coder.
  final void copy() throws IOException {
    awaitsCopy = false;
    value = (T) copier.copy(value);
  }

  @Override
  final boolean isCleared() {
    return !isWritten;
  }

  @Override
  final void empty() {
    if (awaitsCopy) {
      cell.lane.uncopied.remove(this);
    }
    value = null;
    isWritten = false;
    awaitsCopy = false;
    writes = 0;
    nextWeighing = 0;
  }

  @Override
  final void save(ByteSink out) throws IOException {
    coder.encode(value, out);
  }

  @Override
  final void restore(ByteSource in) throws IOException {
    set(coder.decode(in));
  }

  static final class Value<T> extends ObjectSlot<T> implements ValueState<T> {
    Value(Cell cell, Coder<T> coder) {
      super(cell, coder);
    }

    @Override
    public void write(@Nullable T input) {
      if (input == null) {
        clear();
      } else {
        set(input);
      }
    }

    @Override
    public @Nullable T read() {
      return value;
    }

    @Override
    public Value<T> readLater() {
      return this;
    }
  }

  static final class Combining<I, A, O> extends ObjectSlot<A> implements CombiningState<I, A, O> {
    private final Combine.CombineFn<I, A, O> fn;

    Combining(Cell cell, Coder<A> coder, Combine.CombineFn<I, A, O> fn) {
      super(cell, coder);
      this.fn = fn;
    }

    private @Nullable A accumulator() {
      return isCleared() ? fn.createAccumulator() : value;
    }

    @Override
    public void add(I input) {
      set(fn.addInput(accumulator(), input));
    }

    @Override
    public O read() {
      // The output may be the accumulator, which must not change once it has been given out.
      return fn.extractOutput(
          mergeAccumulators(Arrays.asList(fn.createAccumulator(), accumulator())));
    }

    @Override
    public @Nullable A getAccum() {
      cell.lane.readFrom(cell);
      return accumulator();
    }

    @Override
    public void addAccum(A other) {
      cell.lane.movedTo(cell);
      set(mergeAccumulators(Arrays.asList(accumulator(), other)));
    }

    @Override
    public A mergeAccumulators(Iterable<A> accumulators) {
      return fn.mergeAccumulators(accumulators);
    }

    @Override
    public Combining<I, A, O> readLater() {
      return this;
    }
  }

  static final class Hold extends ObjectSlot<Instant> implements WatermarkHoldState {
    private final TimestampCombiner combiner;

    Hold(Cell cell, TimestampCombiner combiner) {
      super(cell, InstantCoder.of());
      this.combiner = combiner;
    }

    @Override
    public void add(Instant time) {
      set(value == null ? time : combiner.combine(value, time));
    }

    @Override
    public @Nullable Instant read() {
      return value;
    }

    @Override
    public TimestampCombiner getTimestampCombiner() {
      return combiner;
    }

    @Override
    public Hold readLater() {
      return this;
    }
  }
}
