package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.beam.sdk.io.CountingSource;
import org.apache.beam.sdk.io.UnboundedSource;
import org.jspecify.annotations.Nullable;

/**
 * Reads an unbounded source: a little from each split in every round or, given a limit, all the way
 * to that limit as a bounded input.
 */
public final class UnboundedReadStep extends Step {
  private static final int POLL_ELEMENTS = 1 << 16;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long IDLE_MILLIS = 5;
  private static final long REMEMBER_IDS_NANOS = TimeUnit.MINUTES.toNanos(10);

  /** The least time between checkpoints while one is waiting, which may be for hours. */
  private static final long CHECKPOINT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** When to stop reading; {@code Long.MAX_VALUE} for never. */
  public record Limit(long records, long millis) {}

  private final UnboundedSource<?, ?> source;
  private final @Nullable Limit limit;
  private final List<Split> splits = new ArrayList<>();
  private boolean started;
  private final Function<UnboundedSource.UnboundedReader<?>, Leases> lessor;

  /** A message may come again until it has been acknowledged, and for a while afterwards. */
  private final Set<ByteBuffer> seenIds = ConcurrentHashMap.newKeySet();

  private final Deque<Acknowledged> acknowledged = new ArrayDeque<>();

  private record Acknowledged(List<ByteBuffer> ids, long nanoTime) {}

  public UnboundedReadStep(
      String name,
      UnboundedSource<?, ?> source,
      @Nullable Limit limit,
      Function<UnboundedSource.UnboundedReader<?>, Leases> lessor) {
    super(name, List.of(), limit == null ? new Trait[] {Trait.UNBOUNDED} : new Trait[0]);
    this.source = new SerializedCode<UnboundedSource<?, ?>>(source).build();
    this.limit = limit;
    this.lessor = lessor;
    // A sequence starts afresh in each run, whatever was finalized.
    if (source.getClass().getEnclosingClass() != CountingSource.class) {
      with(Trait.FINALIZES);
    }
  }

  @Override
  protected long takeTurn(Run run, long watermark) throws Exception {
    if (!started) {
      started = true;
      split(run);
    }
    if (limit != null) {
      readToLimit(run, limit.millis);
      return END_OF_TIME;
    }
    while (!acknowledged.isEmpty()
        && System.nanoTime() - acknowledged.element().nanoTime > REMEMBER_IDS_NANOS) {
      acknowledged.remove().ids.forEach(seenIds::remove);
    }
    List<Task> tasks = new ArrayList<>();
    for (Split split : splits) {
      if (!split.isFinished()) {
        tasks.add(
            worker -> {
              split.poll(worker);
              split.checkpoint(run);
            });
      }
    }
    run.execute(this, tasks);
    long least = END_OF_TIME;
    for (Split split : splits) {
      least = Math.min(least, split.watermark);
    }
    return least;
  }

  private void split(Run run) throws Exception {
    long records = limit == null ? Long.MAX_VALUE : limit.records;
    // Beam's own rule, as the number of splits can decide which records are the first.
    int wanted =
        records == Long.MAX_VALUE
            ? run.settings().parallelism()
            : (int) Math.min(100, records / 10_000 + 1);
    List<? extends UnboundedSource<?, ?>> parts = source.split(wanted, run.options());
    for (int i = 0; i < parts.size(); i++) {
      long quota = records / parts.size() + (i < records % parts.size() ? 1 : 0);
      splits.add(new Split(parts.get(i), quota));
    }
  }

  /** All splits share one deadline, so each task takes turns between several. */
  private void readToLimit(Run run, long millis) {
    long start = System.nanoTime();
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    int count = isHurried() ? 1 : Math.min(splits.size(), run.settings().parallelism());
    Task.Share<Split> read =
        (share, worker) -> {
          while (System.nanoTime() - start < nanos && !share.stream().allMatch(Split::isFinished)) {
            boolean idle = true;
            for (Split split : share) {
              idle &= split.isFinished() || !split.poll(worker);
            }
            if (idle) {
              Thread.sleep(IDLE_MILLIS);
            }
          }
          share.forEach(split -> split.checkpoint(run));
        };
    run.execute(this, Task.sharing(splits, count, read));
  }

  @Override
  protected void close() throws IOException {
    IOException first = null;
    for (Split split : splits) {
      try {
        if (split.reader != null) {
          try (UnboundedSource.UnboundedReader<?> unused = split.reader) {
            split.leases.giveBack();
          }
        }
      } catch (IOException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private final class Split {
    private final UnboundedSource<?, ?> part;
    private UnboundedSource.@Nullable UnboundedReader<?> reader;
    private long quota;
    private long watermark = START_OF_TIME;
    private boolean hasNews;
    private Leases leases = Leases.NONE;
    private List<ByteBuffer> newIds = new ArrayList<>();
    private int waiting;
    private long checkpointed;

    Split(UnboundedSource<?, ?> part, long quota) {
      this.part = part;
      this.quota = quota;
    }

    boolean isFinished() {
      return quota == 0 || watermark >= END_OF_TIME;
    }

    /** Reads what is there, for a short while, and tells whether there was anything. */
    boolean poll(Worker worker) throws IOException {
      worker.stopIfAsked();
      Output output = worker.output(output());
      boolean deduplicate = part.requiresDeduping();
      boolean more;
      if (reader == null) {
        reader = part.createReader(worker.run().options(), null);
        more = reader.start();
        leases = acknowledges(worker.run()) ? lessor.apply(reader) : leases;
      } else {
        leases.renew();
        more = reader.advance();
      }
      long start = System.nanoTime();
      int count = 0;
      for (; more; more = reader.advance()) {
        if (!deduplicate || isNew(reader.getCurrentRecordId())) {
          output.emit(reader.getCurrent(), Envelope.DEFAULT.at(reader.getCurrentTimestamp()));
        }
        if (++count == Math.min(quota, POLL_ELEMENTS) || System.nanoTime() - start > POLL_NANOS) {
          break;
        }
      }
      if (more) {
        worker.run().markBusy();
      }
      quota -= count;
      hasNews |= count > 0;
      long reported = reader.getWatermark().getMillis();
      watermark = more ? Math.min(reported, UNFINISHED) : reported;
      if (watermark < END_OF_TIME && leases.mayBeOutstanding()) {
        // What a killed run had read must not be late when it comes again.
        watermark = START_OF_TIME;
      }
      return count > 0;
    }

    private boolean acknowledges(Run run) {
      return run.settings().acknowledge() && has(Trait.FINALIZES);
    }

    void checkpoint(Run run) {
      boolean isLast = limit != null || isFinished();
      if (!hasNews
          || reader == null
          || !acknowledges(run)
          || (waiting > 0 && !isLast && System.nanoTime() - checkpointed < CHECKPOINT_NANOS)) {
        return;
      }
      UnboundedSource.CheckpointMark mark = reader.getCheckpointMark();
      leases.keep(mark);
      List<ByteBuffer> ids = newIds;
      newIds = new ArrayList<>();
      hasNews = false;
      waiting++;
      checkpointed = System.nanoTime();
      run.whenWritten(
          UnboundedReadStep.this,
          () -> {
            mark.finalizeCheckpoint();
            leases.dropOldest();
            waiting--;
            if (!ids.isEmpty()) {
              acknowledged.add(new Acknowledged(ids, System.nanoTime()));
            }
          });
    }

    private boolean isNew(byte[] id) {
      ByteBuffer key = ByteBuffer.wrap(id);
      return seenIds.add(key) && newIds.add(key);
    }
  }
}
