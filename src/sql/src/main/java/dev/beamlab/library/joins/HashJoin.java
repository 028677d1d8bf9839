package dev.beamlab.library.joins;

import dev.beamlab.library.joins.JoinSteps.Condition;
import dev.beamlab.library.joins.JoinSteps.Result;
import dev.beamlab.library.records.ByteReader;
import dev.beamlab.library.records.ByteWriter;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins the blocks of one group. It holds the smaller side in a table and streams the larger past
 * it. If neither side fits, it holds one piece at a time.
 *
 * @param condition what a pair needs beside equal keys
 * @param heldBytes how many bytes of blocks make a table full
 */
record HashJoin<T>(
    Kind kind,
    TupleCoder leftCoder,
    TupleCoder rightCoder,
    @Nullable Condition condition,
    Result<T> result,
    long heldBytes)
    implements Serializable {

  /** With the table and the decoded rows, about ten times this much memory. */
  static final long HELD_BYTES = 16 << 20;

  void join(Iterable<byte[]> left, Iterable<byte[]> right, Consumer<T> out) throws IOException {
    long rightBytes = sizeUpTo(heldBytes, right);
    long leftBytes = sizeUpTo(rightBytes, left);
    Input lefts = new Input(true, left, leftCoder);
    Input rights = new Input(false, right, rightCoder);
    Input held = leftBytes < rightBytes ? lefts : rights;
    Input streamed = leftBytes < rightBytes ? rights : lefts;
    boolean fits = Math.min(leftBytes, rightBytes) < heldBytes;

    pass(held, streamed, kind.givesPairs, fits, out);
    if (!fits
        && (kind.keepsAlone(streamed.isLeft, true) || kind.keepsAlone(streamed.isLeft, false))) {
      // No one piece could tell whether a streamed row has a match, so the sides change places.
      pass(streamed, held, false, false, out);
    }
  }

  private record Input(boolean isLeft, Iterable<byte[]> blocks, TupleCoder coder) {}

  private static long sizeUpTo(long limit, Iterable<byte[]> blocks) {
    long size = 0;
    for (Iterator<byte[]> each = blocks.iterator(); size < limit && each.hasNext(); ) {
      size += each.next().length;
    }
    return size;
  }

  private void pass(
      Input held, Input streamed, boolean pairs, boolean settlesStreamed, Consumer<T> out)
      throws IOException {
    Iterator<byte[]> blocks = held.blocks.iterator();
    do {
      Map<PackedRow, PackedRow> table = new HashMap<>();
      for (long size = 0; size < heldBytes && blocks.hasNext(); ) {
        byte[] block = blocks.next();
        size += block.length;
        for (PackedRow row = new PackedRow(block, 0); row != null; row = row.next()) {
          row.sibling = table.put(row, row);
        }
      }
      PackedRow match = null;
      for (byte[] block : streamed.blocks) {
        for (PackedRow row = new PackedRow(block, 0); row != null; row = row.next()) {
          // A group has few keys, or one hot one, so the last match is often the next.
          if (!row.equals(match)) {
            match = row.hasKey() ? table.get(row) : null;
          }
          boolean matched =
              match != null && meet(row.payload(streamed.coder), match, held, pairs, out);
          if (settlesStreamed && kind.keepsAlone(streamed.isLeft, matched)) {
            out.accept(make(streamed, row.payload(streamed.coder), null));
          }
        }
      }
      for (PackedRow first : table.values()) {
        for (PackedRow row = first; row != null; row = row.sibling) {
          if (kind.keepsAlone(held.isLeft, row.matched)) {
            out.accept(make(held, row.payload(held.coder), null));
          }
        }
      }
    } while (blocks.hasNext());
  }

  /** Brings a streamed row to the held rows of its key, and tells whether any goes with it. */
  private boolean meet(Tuple other, PackedRow first, Input held, boolean pairs, Consumer<T> out)
      throws IOException {
    if (condition == null && !pairs && first.matched) {
      return true;
    }
    boolean any = false;
    for (PackedRow row = first; row != null; row = row.sibling) {
      if (!pairs && any && row.matched) {
        continue;
      }
      Tuple own = row.payload(held.coder);
      if (condition == null
          || (held.isLeft ? condition.holds(own, other) : condition.holds(other, own))) {
        any = true;
        row.matched = true;
        if (pairs) {
          out.accept(make(held, own, other));
        } else if (condition != null
            && !kind.keepsAlone(held.isLeft, true)
            && !kind.keepsAlone(held.isLeft, false)) {
          break;
        }
      }
    }
    return any;
  }

  private T make(Input side, Tuple own, @Nullable Tuple other) throws IOException {
    return side.isLeft ? result.of(own, other) : result.of(other, own);
  }

  /**
   * One row in a block of them: the bytes of its key, which are empty if the key has a null, and
   * then those of its payload. Rows are equal when their keys are.
   */
  private static final class PackedRow {
    private final byte[] block;
    private final int keyStart;
    private final int keyEnd;
    private final int payloadStart;
    private final int end;

    private @Nullable Tuple payload;

    /** In a table, the next row with the same key. */
    @Nullable PackedRow sibling;

    /** In a table, whether a row of the other side goes with it. */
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
}
