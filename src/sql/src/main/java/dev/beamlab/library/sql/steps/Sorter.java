package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.functions.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Sorts any number of rows. What does not fit in memory goes to a file, in sorted runs. */
final class Sorter {
  /** For each thread. */
  static final long MEMORY =
      Math.min(
          256 << 20,
          Runtime.getRuntime().maxMemory() / 12 / Runtime.getRuntime().availableProcessors());

  private final SortKey.Order order;
  private final boolean distinct;
  private final RowFile file;
  private final long memory;
  private final List<List<Tuple>> runs = new ArrayList<>();
  private final Collection<Tuple> held;
  private long bytes;

  /**
   * @param distinct whether to keep only one of the rows that tie
   */
  Sorter(List<SortKey> keys, boolean distinct, RowFile file, long memory) {
    this.order = new SortKey.Order(keys);
    this.distinct = distinct;
    this.file = file;
    this.memory = memory;
    this.held = distinct ? new TreeSet<>(order) : new ArrayList<>();
  }

  void add(Tuple row) {
    if (held.add(row)) {
      bytes += 48 + weigh(Arrays.asList(row.values()));
    }
    if (bytes > memory) {
      runs.add(file.append(drain().iterator(), 1));
    }
  }

  /** Good until the file is closed. */
  List<Tuple> sorted() {
    List<Tuple> last = drain();
    if (runs.isEmpty()) {
      return last;
    }
    runs.add(last);
    Iterator<Tuple> merged =
        com.google.common.collect.Iterators.mergeSorted(
            runs.stream().map(List::iterator).toList(), order);
    if (distinct) {
      Tuple[] previous = new Tuple[1];
      merged =
          com.google.common.collect.Iterators.filter(
              merged,
              row -> {
                boolean fresh = previous[0] == null || order.compare(previous[0], row) != 0;
                previous[0] = row;
                return fresh;
              });
    }
    return file.append(merged, RowFile.PAGES_FOR_FRAMES);
  }

  private List<Tuple> drain() {
    List<Tuple> rows = new ArrayList<>(held);
    rows.sort(order);
    held.clear();
    bytes = 0;
    return rows;
  }

  /** About how much of the heap a value takes. */
  private static long weigh(@Nullable Object value) {
    if (value instanceof String text) {
      return 48 + 2L * text.length();
    } else if (value == null || value instanceof Long || value instanceof Double) {
      return 24;
    } else if (value instanceof byte[] bytes) {
      return 24L + bytes.length;
    }
    Collection<?> parts =
        value instanceof Row row
            ? row.getValues()
            : value instanceof Map<?, ?> map
                ? List.of(map.keySet(), map.values())
                : value instanceof Collection<?> items ? items : List.of();
    long sum = parts.isEmpty() ? 96 : 24;
    for (Object part : parts) {
      sum += weigh(part);
    }
    return sum;
  }
}
