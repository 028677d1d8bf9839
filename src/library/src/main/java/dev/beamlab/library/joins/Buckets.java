package dev.beamlab.library.joins;

import dev.beamlab.library.records.ByteWriter;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** An open block of rows for each bucket, all in one array so that adding a row is one write. */
final class Buckets {
  private static final int BITS = 12;

  /** Not a power of two, which would put every block's end in the same few cache sets. */
  private static final int BLOCK_BYTES = 1000;

  private final byte[] blocks = new byte[BLOCK_BYTES << BITS];
  private final int[] sizes = new int[1 << BITS];

  /** Adds a row to the bucket for this hash, and hands over any block that is full. */
  void add(int hash, ByteWriter row, ObjIntConsumer<byte[]> full) {
    int bucket = hash >>> (Integer.SIZE - BITS);
    if (row.size() > BLOCK_BYTES) {
      full.accept(row.toByteArray(), bucket);
      return;
    }
    if (sizes[bucket] + row.size() > BLOCK_BYTES) {
      full.accept(take(bucket), bucket);
    }
    row.copyTo(blocks, bucket * BLOCK_BYTES + sizes[bucket]);
    sizes[bucket] += row.size();
  }

  /** Hands over every block that has a row. */
  void drain(ObjIntConsumer<byte[]> out) {
    for (int bucket = 0; bucket < sizes.length; bucket++) {
      if (sizes[bucket] > 0) {
        out.accept(take(bucket), bucket);
      }
    }
  }

  private byte[] take(int bucket) {
    int start = bucket * BLOCK_BYTES;
    byte[] block = Arrays.copyOfRange(blocks, start, start + sizes[bucket]);
    sizes[bucket] = 0;
    return block;
  }
}
