package dev.beamlab.engine.store;

import java.io.IOException;

/** A few whole encoded records, small enough to be read at once. */
public sealed interface Chunk {
  /** The sink's contents, as one record. */
  static Chunk of(ByteSink record) {
    return new InMemory(record.toArray(), record.size(), 1);
  }

  default ByteSource reader() throws IOException {
    return new ByteSource(load(), 0, length());
  }

  int length();

  int count();

  /** An array that starts with the records. */
  byte[] load() throws IOException;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record InMemory(byte[] load, int length, int count) implements Chunk {}

  record OnDisk(SpillFile file, long offset, int length, int count) implements Chunk {
    @Override
    public byte[] load() throws IOException {
      byte[] bytes = new byte[length];
      file.read(offset, bytes, length);
      return bytes;
    }
  }
}
