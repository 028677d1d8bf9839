package dev.beamlab.engine.state;

import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.beam.sdk.state.ReadableState;
import org.apache.beam.sdk.state.State;
import org.jspecify.annotations.Nullable;

/** One piece of a cell's state, as the engine sees it. */
abstract class Slot implements State {
  private static final int OBJECT_BYTES = 120;

  final Cell cell;
  private long weight;

  Slot(Cell cell) {
    this.cell = cell;
    cell.grow(OBJECT_BYTES);
  }

  abstract boolean isCleared();

  abstract void empty();

  /** Writes what {@link #restore} needs, having moved anything large to the lane's store. */
  abstract void save(ByteSink out) throws IOException;

  abstract void restore(ByteSource in) throws IOException;

  @Override
  public final void clear() {
    empty();
    weigh(0);
    cell.lane.mayBeEmpty(cell);
  }

  public final ReadableState<Boolean> isEmpty() {
    return later(this::isCleared);
  }

  /** Says about how much memory the contents take now. */
  final void weigh(long bytes) {
    cell.grow(bytes - weight);
    weight = bytes;
  }

  final long weight() {
    return weight;
  }

  static <T extends @Nullable Object> ReadableState<T> later(Supplier<T> value) {
    return new ReadableState<>() {
      @Override
      public T read() {
        return value.get();
      }

      @Override
      public ReadableState<T> readLater() {
        return this;
      }
    };
  }
}
