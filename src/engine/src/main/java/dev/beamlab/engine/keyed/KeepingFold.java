package dev.beamlab.engine.keyed;

import dev.beamlab.engine.store.Bag;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.EncodedValues;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** Keeps every value, encoded. */
final class KeepingFold extends Fold {
  private static final int BAG_BYTES = 48;

  private final Coder<Object> coder;
  private final ByteSink buffer = new ByteSink();

  KeepingFold(Coder<Object> coder) {
    this.coder = coder;
  }

  private static Bag bag(@Nullable Object accumulator) {
    return (Bag) Objects.requireNonNull(accumulator);
  }

  @Override
  Object start(@Nullable Object value) throws IOException {
    grown += BAG_BYTES;
    return add(new Bag(), value);
  }

  @Override
  Object add(@Nullable Object accumulator, @Nullable Object value) throws IOException {
    Bag bag = bag(accumulator);
    grown += bag.add(buffer.encode(coder, value));
    return bag;
  }

  @Override
  Object merge(List<@Nullable Object> accumulators) {
    Bag first = bag(accumulators.get(0));
    for (int i = 1; i < accumulators.size(); i++) {
      first.addAll(bag(accumulators.get(i)));
    }
    return first;
  }

  @Override
  Object finish(@Nullable Object accumulator) throws IOException {
    return new EncodedValues<>(bag(accumulator), coder).decodedIfSmall();
  }

  @Override
  long weigh(@Nullable Object accumulator) {
    return BAG_BYTES + bag(accumulator).bytesInMemory();
  }

  @Override
  void write(@Nullable Object accumulator, SpillFile file) throws IOException {
    bag(accumulator).writeTo(file);
  }

  @Override
  Object read(SpillFile.Reader in) throws IOException {
    return Bag.readFrom(in);
  }
}
