package dev.beamlab.library.joins;

import dev.beamlab.library.records.ByteReader;
import dev.beamlab.library.records.ByteWriter;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row in a block of them: the bytes of its key, which are empty if the key has a null, and then
 * those of its payload. Rows are equal when their keys are.
 */
final class PackedRow {
  private final byte[] block;
  private final int keyStart;
  private final int keyEnd;
  private final int payloadStart;
  private final int end;

  private @Nullable Tuple payload;

  /** In a table, the next row with the same key. */
  @Nullable PackedRow sibling;

  /** In a table, on the first row of a key: whether the other side has that key. */
  boolean matched;

  PackedRow(byte[] block, int start) {
    ByteReader in = new ByteReader(block, start);
    this.block = block;
    this.keyStart = in.skipBytes();
    this.keyEnd = in.position();
    this.payloadStart = in.skipBytes();
    this.end = in.position();
  }

  /** The row after this one in its block. */
  @Nullable PackedRow next() {
    return end == block.length ? null : new PackedRow(block, end);
  }

  boolean hasKey() {
    return keyEnd > keyStart;
  }

  Tuple payload(TupleCoder coder) throws IOException {
    if (payload == null) {
      payload = coder.read(new ByteReader(block, payloadStart));
    }
    return payload;
  }

  @Override
  public int hashCode() {
    return ByteWriter.hash(block, keyStart, keyEnd);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedRow that
        && Arrays.equals(block, keyStart, keyEnd, that.block, that.keyStart, that.keyEnd);
  }
}
