package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.store.Keys;
import dev.beamlab.engine.store.Scratch;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.Never;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Trigger;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Groups or combines where each window fires once, when the watermark passes its end. Each worker
 * folds elements into tables of its own, one per lane, and spills them if memory runs short. When a
 * window is due, each lane's tables are merged and emitted.
 */
public final class GroupStep extends WindowedStep {
  private static final int ELEMENTS_PER_TASK = 16;
  private static final int SMALL_ELEMENTS = 100_000;
  private static final int REVIEW_GROUPS = 1 << 16;

  private final @Nullable Combiner combiner;
  private final @Nullable CombineCheck check;
  private final List<Gatherer> gatherers = new CopyOnWriteArrayList<>();

  /** Without a combiner, emits each group's values. */
  public GroupStep(String name, Edge input, @Nullable Combiner combiner) {
    super(name, input, combiner == null ? Trait.READ_ONLY : Trait.USER_CODE);
    this.combiner = combiner;
    check = combiner == null ? null : new CombineCheck(combiner, input);
  }

  /** Whether each window of this input has just one pane, which this step can give. */
  public static boolean suits(Edge input) {
    WindowingStrategy<?, ?> windowing = input.windowing();
    Trigger trigger = windowing.getTrigger();
    boolean onTime =
        trigger instanceof DefaultTrigger || trigger instanceof AfterWatermark.FromEndOfWindow;
    if (!input.isStreaming()) {
      // Nothing is ever late.
      return onTime || trigger instanceof Never.NeverTrigger;
    }
    return onTime
        && windowing.getAllowedLateness().getMillis() == 0
        && windowing.getTimestampCombiner() == TimestampCombiner.END_OF_WINDOW;
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Gatherer gatherer = new Gatherer(worker);
    gatherers.add(gatherer);
    return gatherer;
  }

  /** One lane's groups, in memory and on disk. */
  private static final class Lane {
    final Deque<GroupTable> tables = new ArrayDeque<>();
    final List<SortedRun> runs = new ArrayList<>();
  }

  @Override
  protected long takeTurn(Run run, long watermark) throws IOException {
    if (check != null) {
      check.verify();
    }
    BoundedWindow earliest = earliestWindow();
    if (earliest != null && isDue(earliest, watermark)) {
      List<Lane> lanes = new ArrayList<>();
      for (int i = 0; i < run.lanes(); i++) {
        lanes.add(new Lane());
      }
      List<Scratch.Lease> leases = new ArrayList<>();
      long elements = 0;
      for (Gatherer gatherer : gatherers) {
        elements += gatherer.elements;
        leases.add(gatherer.handOver(lanes));
      }
      // The count depends on the data alone, so a write downstream always makes as many shards.
      long most = elements < SMALL_ELEMENTS ? run.settings().parallelism() : lanes.size();
      int count = (int) Math.max(1, Math.min(most, elements / ELEMENTS_PER_TASK));
      Task.Share<Lane> fire =
          (share, worker) -> ((Gatherer) worker.operator(this)).fire(share, watermark);
      run.execute(this, Task.sharing(lanes, count, fire));
      leases.forEach(Scratch.Lease::release);
      earliest = earliestWindow();
    }
    setEarliestWaiting(earliest);
    return END_OF_TIME;
  }

  @Override
  protected long oldestKept(Run run) {
    return gatherers.stream().mapToLong(gatherer -> gatherer.oldest).min().orElse(NO_ORIGIN);
  }

  private static boolean isDue(BoundedWindow window, long watermark) {
    return watermark >= END_OF_TIME || window.maxTimestamp().getMillis() < watermark;
  }

  private @Nullable BoundedWindow earliestWindow() {
    BoundedWindow earliest = null;
    for (Gatherer gatherer : gatherers) {
      earliest = earlier(earliest, gatherer.earliest);
    }
    return earliest;
  }

  @Override
  protected void close() {
    gatherers.clear();
  }

  private final class Gatherer extends Operator {
    private final GroupRules rules;
    private final Fold fold;
    private final Run run;
    private final @Nullable GroupTable[] tables;
    private final List<KV<Integer, SortedRun>> spilled = new ArrayList<>();
    private SpillFile file;
    private int offersLeft;
    private long newGroups;
    private long elementsAtReview;
    private Scratch.Lease lease;
    private @Nullable BoundedWindow earliest;
    private long earliestEnd = Long.MAX_VALUE;
    private long oldest = NO_ORIGIN;
    private long elements;

    Gatherer(Worker worker) {
      super(GroupStep.this, worker);
      run = worker.run();
      fold =
          combiner == null
              ? new KeepingFold(input().kvCoder().getValueCoder())
              : new CombiningFold(combiner, run.settings().checks());
      offersLeft = run.settings().checks() && check != null ? CombineCheck.OFFERS : 0;
      rules = new GroupRules(input(), fold);
      tables = new GroupTable[run.lanes()];
      lease = run.scratch().lease();
      file = new SpillFile(run.scratch());
    }

    @Override
    protected void process(@Nullable Object value, Envelope envelope) throws IOException {
      KV<?, ?> element = (KV<?, ?>) Objects.requireNonNull(value);
      if (drop(run, element, envelope)) {
        return;
      }
      BoundedWindow window = envelope.window();
      long timestamp = envelope.timestamp().getMillis();

      Object identity = rules.keys.guess(element.getKey());
      if (offersLeft > 0) {
        offer(identity, window, element.getValue());
      }
      int hash = rules.hash(identity, window);
      Group first = tableFor(hash).find(identity, hash, window);
      Group group = first == null ? null : rules.joinable(first, window);
      if (group == null) {
        Object settled = Keys.settle(identity);
        if (!settled.equals(identity)) {
          process(KV.of(settled, element.getValue()), envelope);
          return;
        }
        // Origins only rise, so the first element has the oldest.
        group = new Group(identity, hash, window, timestamp, origin());
        group.accumulator = fold.start(element.getValue());
        newGroups++;
        keep(group);
      } else {
        Object accumulator = fold.add(group.accumulator, element.getValue());
        // Most folds work in place, and storing the reference again costs a GC barrier.
        if (accumulator != group.accumulator) {
          group.accumulator = accumulator;
        }
      }

      rules.note(group, timestamp, 1);
      elements++;
      if (fold.grown != 0) {
        account();
      }
    }

    private void offer(Object identity, BoundedWindow window, @Nullable Object value)
        throws IOException {
      offersLeft--;
      if (check != null) {
        check.offer(identity, window, value);
      }
    }

    private GroupTable tableFor(int hash) {
      int lane = Keys.lane(hash, tables.length);
      GroupTable table = tables[lane];
      if (table == null) {
        table = new GroupTable(rules.merging);
        tables[lane] = table;
      }
      return table;
    }

    private void keep(Group group) {
      rules.insert(tableFor(group.hash), group);
      fold.grown += SortedRun.overhead(group.identity);
      oldest = Math.min(oldest, group.origin);
      long end = group.window.maxTimestamp().getMillis();
      if (end < earliestEnd) {
        earliestEnd = end;
        earliest = group.window;
      }
    }

    private void account() throws IOException {
      boolean full = lease.grow(fold.grown);
      fold.grown = 0;
      if (!full && newGroups >= REVIEW_GROUPS) {
        // If keys seldom repeat the tables save nothing, and cost the garbage collector dearly.
        if (!isStreaming() && elements - elementsAtReview < newGroups + newGroups / 5) {
          encodeTables();
          full = lease.grow(file.bytesInMemory());
        }
        newGroups = 0;
        elementsAtReview = elements;
      }
      if (full) {
        file.moveToDisk();
        encodeTables();
      }
    }

    private void encodeTables() throws IOException {
      for (int lane = 0; lane < tables.length; lane++) {
        GroupTable table = tables[lane];
        if (table != null) {
          spilled.add(KV.of(lane, SortedRun.write(table, rules, file)));
          tables[lane] = null;
        }
      }
      file.commit();
      lease.release();
    }

    @Override
    protected void close() {
      Arrays.fill(tables, null);
      spilled.clear();
      file = new SpillFile(run.scratch());
    }

    /** Gives up everything gathered, and the lease that covers it. */
    Scratch.Lease handOver(List<Lane> lanes) {
      for (int lane = 0; lane < tables.length; lane++) {
        GroupTable table = tables[lane];
        if (table != null) {
          lanes.get(lane).tables.add(table);
          tables[lane] = null;
        }
      }
      for (KV<Integer, SortedRun> stored : spilled) {
        lanes.get(stored.getKey()).runs.add(stored.getValue());
      }
      spilled.clear();
      file = new SpillFile(run.scratch());
      earliest = null;
      earliestEnd = Long.MAX_VALUE;
      oldest = NO_ORIGIN;
      elements = 0;
      Scratch.Lease covering = lease;
      lease = run.scratch().lease();
      return covering;
    }

    void fire(List<Lane> lanes, long watermark) throws Exception {
      for (Lane lane : lanes) {
        if (!lane.runs.isEmpty()) {
          SpillFile rest = new SpillFile(run.scratch());
          while (!lane.tables.isEmpty()) {
            lane.runs.add(SortedRun.write(lane.tables.remove(), rules, rest));
          }
          rest.commit();
          SortedRun.merge(lane.runs, rules, table -> fire(table, watermark));
          lane.runs.clear();
        } else if (!lane.tables.isEmpty()) {
          GroupTable table = lane.tables.remove();
          while (!lane.tables.isEmpty()) {
            rules.insertAll(table, lane.tables.remove());
          }
          fire(table, watermark);
        }
      }
    }

    private void fire(GroupTable table, long watermark) throws Exception {
      Output output = worker.output(output());
      for (Group first : table.groups()) {
        if (rules.merging) {
          for (Group group : rules.mergeWindows(first)) {
            fire(group, watermark, output);
          }
        } else {
          fire(first, watermark, output);
        }
      }
    }

    private void fire(Group group, long watermark, Output output) throws IOException {
      if (!isDue(group.window, watermark)) {
        keep(group);
        elements += group.count;
        fold.grown += fold.weigh(group.accumulator);
        account();
        return;
      }
      if (run.settings().profile()) {
        keyCounts().add(group.identity, group.count);
      }
      Object result = fold.finish(group.accumulator);
      group.accumulator = null;
      output.emit(
          KV.of(rules.keys.keyOf(group.identity), result),
          new Envelope(rules.outputTime(group), group.window, PaneInfo.ON_TIME_AND_ONLY_FIRING));
    }
  }
}
