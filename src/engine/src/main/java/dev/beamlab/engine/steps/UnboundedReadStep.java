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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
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

  /** When to stop reading; {@code Long.MAX_VALUE} for never. */
  public record Limit(long records, long millis) {}

  private final UnboundedSource<?, ?> source;
  private final @Nullable Limit limit;
  private final List<Split> splits = new ArrayList<>();
  private boolean started;
  private Set<ByteBuffer> recentIds = ConcurrentHashMap.newKeySet();
  private Set<ByteBuffer> olderIds = Set.of();
  private long idsSince = System.nanoTime();

  public UnboundedReadStep(String name, UnboundedSource<?, ?> source, @Nullable Limit limit) {
    super(name, List.of(), limit == null ? new Trait[] {Trait.UNBOUNDED} : new Trait[0]);
    this.source = new SerializedCode<UnboundedSource<?, ?>>(source).build();
    this.limit = limit;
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
    if (System.nanoTime() - idsSince > REMEMBER_IDS_NANOS) {
      olderIds = recentIds;
      recentIds = ConcurrentHashMap.newKeySet();
      idsSince = System.nanoTime();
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
          split.reader.close();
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
      } else {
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
      return count > 0;
    }

    void checkpoint(Run run) {
      if (hasNews && reader != null && run.settings().acknowledge()) {
        hasNews = false;
        run.afterRound(UnboundedReadStep.this, reader.getCheckpointMark()::finalizeCheckpoint);
      }
    }

    private boolean isNew(byte[] id) {
      ByteBuffer key = ByteBuffer.wrap(id);
      return !olderIds.contains(key) && recentIds.add(key);
    }
  }
}
