package dev.beamlab.engine.keyed;

import dev.beamlab.engine.store.Keys;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of groups, encoded in the order of their hashes. */
record SortedRun(SpillFile file, long from, long to, int keys, long leastHash, long mostHash) {
  private static final int BATCH_BYTES = 256 << 10;
  private static final int GROUP_BYTES = 96;

  /** Takes tables, each of which has all that any run holds for the keys in it. */
  @FunctionalInterface
  interface Batches {
    void accept(GroupTable table) throws Exception;
  }

  /** The run can be read once the file is committed. */
  static SortedRun write(GroupTable table, GroupRules rules, SpillFile file) throws IOException {
    List<Group> groups = table.groups();
    long[] order = new long[groups.size()];
    for (int i = 0; i < order.length; i++) {
      order[i] = (long) groups.get(i).hash << 32 | i;
    }
    Arrays.sort(order);
    long from = file.size();
    for (long entry : order) {
      for (Group group = groups.get((int) entry); group != null; group = group.next) {
        rules.write(group, file);
      }
    }
    return new SortedRun(
        file, from, file.size(), order.length, order[0] >> 32, order[order.length - 1] >> 32);
  }

  /** About how much memory a group takes, its accumulator aside. */
  static int overhead(Object identity) {
    return GROUP_BYTES + Keys.weigh(identity);
  }

  /** A run being read, and its next group. */
  private static final class Cursor {
    final SpillFile.Reader rest;
    @Nullable Group next;

    Cursor(SortedRun run, GroupRules rules) throws IOException {
      rest = run.file.reader(run.from, run.to);
      next = rules.read(rest);
    }
  }

  /** Goes through the runs together, one range of hashes at a time. */
  static void merge(List<SortedRun> runs, GroupRules rules, Batches batches) throws Exception {
    List<Cursor> cursors = new ArrayList<>();
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long bytes = 0;
    for (SortedRun run : runs) {
      cursors.add(new Cursor(run, rules));
      least = Math.min(least, run.leastHash);
      most = Math.max(most, run.mostHash);
      bytes += run.to - run.from + (long) GROUP_BYTES * run.keys;
    }
    long width = (most - least) / (1 + bytes / BATCH_BYTES) + 1;
    for (long end = least + width; end - width <= most; end += width) {
      GroupTable table = new GroupTable(rules.merging);
      for (Cursor cursor : cursors) {
        while (cursor.next != null && cursor.next.hash < end) {
          rules.insert(table, cursor.next);
          cursor.next = cursor.rest.hasMore() ? rules.read(cursor.rest) : null;
        }
      }
      batches.accept(table);
    }
  }
}
