package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Tally;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over one frame after another of the same rows. A frame that only grows costs its new
 * rows; any other is made up from a tree of tallies of blocks of rows.
 */
final class FrameAggregate {
  /** Level 0 of the tree has blocks of this many rows, and each level above of this many blocks. */
  private static final int FAN = 32;

  private final Aggregator call;
  private final List<Tuple> rows;
  private final TupleCoder coder;

  /**
   * For each size of block, those that were used lately. Frames move on, so old ones are dropped.
   */
  private final Map<Long, Tally> blocks = new LinkedHashMap<>(16, 0.75f, true);

  private int[] previous = {};
  private Tally tally = new Tally();
  private @Nullable Object result;

  FrameAggregate(Aggregator call, List<Tuple> rows, TupleCoder coder) {
    this.call = call;
    this.rows = rows;
    this.coder = coder;
  }

  /**
   * @param ranges the start and the end of each
   */
  @Nullable Object of(int[] ranges) {
    if (!Arrays.equals(ranges, previous)) {
      result = call.folds() ? folded(ranges) : sorted(ranges);
      previous = ranges;
    }
    return result;
  }

  private @Nullable Object folded(int[] ranges) {
    if (previous.length == 2 && ranges[0] == previous[0] && ranges[1] >= previous[1]) {
      add(tally, previous[1], ranges[1], 1);
    } else {
      tally = new Tally();
      for (int i = 0; i < ranges.length; i += 2) {
        add(tally, ranges[i], ranges[i + 1], Integer.MAX_VALUE);
      }
    }
    return call.result(tally);
  }

  private void add(Tally into, int from, int to, long largest) {
    for (int row = from; row < to; ) {
      long size = 1;
      while (size * FAN <= Math.min(largest, to - row) && row % (size * FAN) == 0) {
        size *= FAN;
      }
      if (size == 1) {
        call.add(into, rows.get(row).values());
      } else {
        call.function().merge(into, block(row, (int) size));
      }
      row += (int) size;
    }
  }

  private Tally block(int start, int size) {
    long key = (long) size << Integer.SIZE | start;
    Tally block = blocks.get(key);
    if (block == null) {
      block = new Tally();
      add(block, start, start + size, size / FAN);
      blocks.put(key, block);
      if (blocks.size() > 4 * FAN * FAN) {
        blocks.remove(blocks.keySet().iterator().next());
      }
    }
    return block;
  }

  private @Nullable Object sorted(int[] ranges) {
    try (RowFile file = new RowFile(coder)) {
      WholeGroup group = new WholeGroup(call, file, Sorter.MEMORY);
      for (int i = 0; i < ranges.length; i += 2) {
        rows.subList(ranges[i], ranges[i + 1]).forEach(group::add);
      }
      return group.result();
    }
  }
}
