package dev.beamlab.engine.state;

import dev.beamlab.engine.store.Bag;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import dev.beamlab.engine.store.Chunk;
import dev.beamlab.engine.store.EncodedValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.util.VarInt;

/** A bag of encoded values. Its older chunks may be in the store, and adding never loads them. */
final class BagSlot<T> extends Slot implements BagState<T> {
  /** One call may add more than fits in memory, so a bag this large does not wait for its end. */
  private static final int LARGE_BYTES = 1 << 20;

  private final Coder<T> coder;
  private Bag newest = new Bag();
  private long id;
  private int storedChunks;

  BagSlot(Cell cell, Coder<T> coder) {
    super(cell);
    this.coder = coder;
  }

  @Override
  public void add(T value) {
    cell.lane.movedTo(cell);
    try {
      weigh(weight() + newest.add(cell.lane.buffer.encode(coder, value)));
      if (cell.lane.isFull() && weight() > LARGE_BYTES) {
        storeNewest();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void storeNewest() {
    if (storedChunks == 0) {
      id = cell.lane.newId();
    }
    for (Chunk chunk : newest.chunks()) {
      cell.lane.store.put(keyOf(storedChunks++), chunk);
    }
    newest = new Bag();
    weigh(0);
  }

  private byte[] keyOf(int chunk) {
    ByteSink key = Lane.contentsOf(id);
    key.writeInt(chunk);
    return key.toArray();
  }

  @Override
  public EncodedValues<T> read() {
    cell.lane.readFrom(cell);
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < storedChunks; i++) {
      chunks.add(Objects.requireNonNull(cell.lane.store.get(keyOf(i))));
    }
    chunks.addAll(newest.chunks());
    return new EncodedValues<>(Bag.of(chunks), coder);
  }

  @Override
  public BagSlot<T> readLater() {
    return this;
  }

  @Override
  boolean isCleared() {
    return storedChunks == 0 && newest.isEmpty();
  }

  @Override
  void empty() {
    while (storedChunks > 0) {
      cell.lane.store.remove(keyOf(--storedChunks));
    }
    newest = new Bag();
  }

  @Override
  void save(ByteSink out) throws IOException {
    storeNewest();
    VarInt.encode(id, out);
    VarInt.encode(storedChunks, out);
  }

  @Override
  void restore(ByteSource in) throws IOException {
    id = VarInt.decodeLong(in);
    storedChunks = VarInt.decodeInt(in);
  }
}
