package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.functions.WindowCall;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A place in the sorted rows of one partition, with the rows that tie with it: its peers. */
final class Partition {
  final List<Tuple> rows;
  private final SortKey.Order order;

  int index = -1;
  int peersStart;

  /** After the last peer. */
  int peersEnd;

  /** How many groups of peers there have been, this one included. */
  long peerGroups;

  Partition(List<Tuple> rows, List<SortKey> order) {
    this.rows = rows;
    this.order = new SortKey.Order(order);
  }

  boolean advance() {
    if (++index == peersEnd && index < rows.size()) {
      Tuple first = rows.get(index);
      peersStart = index;
      peerGroups++;
      do {
        peersEnd++;
      } while (peersEnd < rows.size() && order.compare(first, rows.get(peersEnd)) == 0);
    }
    return index < rows.size();
  }

  @Nullable Object[] current() {
    return at(index);
  }

  @Nullable Object[] at(int position) {
    return rows.get(position).values();
  }

  /**
   * The first row of the current frame, or the one after its last.
   *
   * @param near where that was for the row before
   */
  int find(WindowCall.Edge edge, boolean inRows, boolean isEnd, int near) {
    SortKey key = edge.key();
    if (edge.target() == null || key == null) {
      int here = inRows ? index + (isEnd ? 1 : 0) : isEnd ? peersEnd : peersStart;
      return (int) Math.max(0, Math.min(rows.size(), here + edge.rows()));
    }
    Object target = edge.target().eval(current());
    IntPredicate before = row -> key.compare(key.value().eval(at(row)), target) < (isEnd ? 1 : 0);
    int found = near;
    // Adding a month can take a later time to an earlier one.
    while (found > 0 && !before.test(found - 1)) {
      found--;
    }
    while (found < rows.size() && before.test(found)) {
      found++;
    }
    return found;
  }
}
