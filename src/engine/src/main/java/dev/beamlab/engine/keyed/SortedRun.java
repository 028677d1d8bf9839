package dev.beamlab.engine.keyed;

import dev.beamlab.engine.store.Keys;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/** A table of groups on disk, in the order of their hashes. */
record SortedRun(SpillFile file, long from, long to) {
  private static final int BATCH_BYTES = 1 << 20;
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
    return new SortedRun(file, from, file.size());
  }

  /** About how much memory a group takes, its accumulator aside. */
  static int overhead(Object identity) {
    return GROUP_BYTES + Keys.weigh(identity);
  }

  private record Head(Group group, int run, SpillFile.Reader rest) {}

  static void merge(List<SortedRun> runs, GroupRules rules, Batches batches) throws Exception {
    PriorityQueue<Head> heads =
        new PriorityQueue<>(
            (a, b) ->
                a.group.hash != b.group.hash
                    ? Integer.compare(a.group.hash, b.group.hash)
                    : Integer.compare(a.run, b.run));
    for (SortedRun run : runs) {
      SpillFile.Reader reader = run.file.reader(run.from, run.to);
      heads.add(new Head(rules.read(reader), heads.size(), reader));
    }
    GroupTable table = new GroupTable(rules.merging);
    long bytes = 0;
    while (!heads.isEmpty()) {
      Head head = heads.remove();
      bytes += overhead(head.group.identity) + rules.fold.weigh(head.group.accumulator);
      rules.insert(table, head.group);
      if (head.rest.hasMore()) {
        heads.add(new Head(rules.read(head.rest), head.run, head.rest));
      }
      if (heads.isEmpty()
          || (bytes > BATCH_BYTES && heads.element().group.hash != head.group.hash)) {
        batches.accept(table);
        table = new GroupTable(rules.merging);
        bytes = 0;
      }
    }
  }
}
