package dev.beamlab.library.joins;

import dev.beamlab.library.records.ByteWriter;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** An open block of rows for each bucket, all in one array so that adding a row is one write. */
final class Buckets {
  private static final int BITS = 12;

  /** Not a power of two, which would put every block's end in the same few cache sets. */
  private static final int BLOCK_BYTES = 1000;

  private final byte[] blocks = new byte[BLOCK_BYTES << BITS];
  private final int[] sizes = new int[1 << BITS];

  static int bucketOf(int hash) {
    return hash >>> (Integer.SIZE - BITS);
  }

  /** Adds a row to a bucket, and gives the block of that bucket that is now full, if any. */
  byte @Nullable [] add(int bucket, ByteWriter row) {
    if (row.size() > BLOCK_BYTES) {
      return row.toByteArray();
    }
    byte[] full = sizes[bucket] + row.size() > BLOCK_BYTES ? take(bucket) : null;
    row.copyTo(blocks, bucket * BLOCK_BYTES + sizes[bucket]);
    sizes[bucket] += row.size();
    return full;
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
