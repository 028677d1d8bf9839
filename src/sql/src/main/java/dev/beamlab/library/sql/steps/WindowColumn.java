package dev.beamlab.library.sql.steps;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.AggregateFunction;
import dev.beamlab.library.sql.functions.WindowCall;
import dev.beamlab.library.sql.functions.WindowFunction;
import org.jspecify.annotations.Nullable;

/** The values of one call with OVER, for each row of a partition in turn. */
final class WindowColumn {
  private final WindowCall call;
  private final Partition partition;
  private final @Nullable FrameAggregate aggregate;
  private int start;
  private int end;

  /** Rows from the first of these to before the second are known to have a null argument. */
  private int nullsStart;

  private int nullsEnd;

  WindowColumn(WindowCall call, Partition partition, TupleCoder coder) {
    this.call = call;
    this.partition = partition;
    this.aggregate =
        call.function() instanceof AggregateFunction
            ? new FrameAggregate(call.aggregator(), partition.rows, coder)
            : null;
  }

  @Nullable Object value() {
    if (aggregate != null) {
      return aggregate.of(frame());
    }
    long size = partition.rows.size();
    return switch ((WindowFunction) call.function()) {
      case ROW_NUMBER -> (Object) (partition.index + 1L);
      case RANK -> (Object) (partition.peersStart + 1L);
      case DENSE_RANK -> (Object) partition.peerGroups;
      case PERCENT_RANK -> (Object) (partition.peersStart / Math.max(1.0, size - 1.0));
      case CUME_DIST -> (Object) (partition.peersEnd / (double) size);
      case NTILE -> (Object) tile(size, (Long) requireNonNull(argument(0)));
      case LAG -> neighbour(false);
      case LEAD -> neighbour(true);
      case FIRST_VALUE -> valueAt(nth(frame(), 1, true));
      case LAST_VALUE -> valueAt(nth(frame(), 1, false));
      case NTH_VALUE -> valueAt(nth(frame(), (Long) requireNonNull(argument(1)), true));
    };
  }

  private @Nullable Object argument(int position) {
    return call.arguments().get(position).eval(partition.current());
  }

  private @Nullable Object valueAt(int row) {
    return row < 0 ? null : call.arguments().get(0).eval(partition.at(row));
  }

  /** The first tiles have one row more than the rest. */
  private long tile(long size, long tiles) {
    long small = size / tiles;
    long inLarge = size % tiles * (small + 1);
    int index = partition.index;
    return 1 + (index < inLarge ? index / (small + 1) : size % tiles + (index - inLarge) / small);
  }

  private @Nullable Object neighbour(boolean ahead) {
    Long offset = call.arguments().size() > 1 ? (Long) argument(1) : Long.valueOf(1);
    int index = partition.index;
    if (offset == null || offset == 0) {
      return offset == null ? null : valueAt(index);
    }
    boolean forward = ahead == (offset > 0);
    int[] side = forward ? new int[] {index + 1, partition.rows.size()} : new int[] {0, index};
    int row = nth(side, Math.abs(Math.max(-Long.MAX_VALUE, offset)), forward);
    return row < 0 && call.arguments().size() > 2 ? argument(2) : valueAt(row);
  }

  /** Counts rows from one end of some ranges, and gives the position reached or else -1. */
  private int nth(int[] ranges, long wanted, boolean forward) {
    long count = wanted;
    for (int i = 0; i < ranges.length; i += 2) {
      int from = ranges[forward ? i : ranges.length - 2 - i];
      int to = ranges[forward ? i + 1 : ranges.length - 1 - i];
      if (!call.ignoresNulls()) {
        if (count <= to - from) {
          return (int) (forward ? from + count - 1 : to - count);
        }
        count -= to - from;
        continue;
      }
      int step = forward ? 1 : -1;
      for (int row = forward ? from : to - 1; row >= from && row < to; row += step) {
        if (row >= nullsStart && row < nullsEnd) {
          row = forward ? nullsEnd - 1 : nullsStart;
        } else if (valueAt(row) == null) {
          // Remembering the gap keeps a long one from being crossed again for each of its rows.
          boolean adjoins = row == nullsEnd || row == nullsStart - 1;
          nullsStart = adjoins ? Math.min(row, nullsStart) : row;
          nullsEnd = adjoins ? Math.max(row + 1, nullsEnd) : row + 1;
        } else if (--count == 0) {
          return row;
        }
      }
    }
    return -1;
  }

  /** The current frame, as the starts and ends of some ranges of rows. */
  private int[] frame() {
    start = partition.find(call.start(), call.inRows(), false, start);
    end = partition.find(call.end(), call.inRows(), true, end);
    int row = partition.index;
    int[] edges =
        switch (call.exclusion()) {
          case NOTHING -> new int[] {start, end};
          case CURRENT_ROW -> new int[] {start, row, row + 1, end};
          case GROUP -> new int[] {start, partition.peersStart, partition.peersEnd, end};
          case TIES ->
              new int[] {start, partition.peersStart, row, row + 1, partition.peersEnd, end};
        };
    for (int i = 0; i < edges.length; i++) {
      edges[i] = Math.max(start, Math.min(end, edges[i]));
    }
    return edges;
  }
}
