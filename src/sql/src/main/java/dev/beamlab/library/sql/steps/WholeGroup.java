package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Tally;
import org.jspecify.annotations.Nullable;

/** Works out any aggregate from all the rows of a group. */
final class WholeGroup {
  private final Aggregator call;
  private final Tally tally = new Tally();
  private final @Nullable Sorter sorter;

  WholeGroup(Aggregator call, RowFile file, long memory) {
    this.call = call;
    this.sorter = call.folds() ? null : new Sorter(call.order(), call.distinct(), file, memory);
  }

  void add(Tuple row) {
    if (sorter == null) {
      call.add(tally, row.values());
    } else if (call.takes(row.values())) {
      sorter.add(row);
    }
  }

  @Nullable Object result() {
    return sorter == null ? call.result(tally) : call.ofSorted(sorter.sorted());
  }
}
