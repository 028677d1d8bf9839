package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Blueprint;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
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

/** Reads a little from each split of an unbounded source in every round. */
public final class UnboundedReadStep extends Step {
  private static final int ROUND_ELEMENTS = 1 << 16;
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long REMEMBER_IDS_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final UnboundedSource<?, ?> source;
  private final List<Split> splits = new ArrayList<>();
  private boolean started;
  private Set<ByteBuffer> recentIds = ConcurrentHashMap.newKeySet();
  private Set<ByteBuffer> olderIds = Set.of();
  private long idsSince = System.nanoTime();

  public UnboundedReadStep(String name, UnboundedSource<?, ?> source) {
    super(name, List.of(), Trait.UNBOUNDED);
    this.source = new Blueprint<UnboundedSource<?, ?>>(source).build();
  }

  @Override
  protected long takeTurn(Run run, long watermark) throws Exception {
    if (!started) {
      started = true;
      for (UnboundedSource<?, ?> split :
          source.split(run.settings().parallelism(), run.options())) {
        splits.add(new Split(split));
      }
    }
    if (System.nanoTime() - idsSince > REMEMBER_IDS_NANOS) {
      olderIds = recentIds;
      recentIds = ConcurrentHashMap.newKeySet();
      idsSince = System.nanoTime();
    }
    List<Task> tasks = new ArrayList<>();
    for (Split split : splits) {
      if (split.watermark < END_OF_TIME) {
        tasks.add(split);
      }
    }
    run.execute(this, tasks);
    long least = END_OF_TIME;
    for (Split split : splits) {
      least = Math.min(least, split.watermark);
    }
    return least;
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

  private final class Split implements Task {
    private final UnboundedSource<?, ?> part;
    private UnboundedSource.@Nullable UnboundedReader<?> reader;
    private long watermark = START_OF_TIME;

    Split(UnboundedSource<?, ?> part) {
      this.part = part;
    }

    @Override
    public void run(Worker worker) throws IOException {
      Run run = worker.run();
      Output output = worker.output(output());
      boolean deduplicate = part.requiresDeduping();
      boolean more;
      if (reader == null) {
        reader = part.createReader(run.options(), null);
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
        if (++count == ROUND_ELEMENTS || System.nanoTime() - start > ROUND_NANOS) {
          break;
        }
      }
      long reported = reader.getWatermark().getMillis();
      watermark = more ? Math.min(reported, UNFINISHED) : reported;
      if (count > 0 && run.settings().acknowledge()) {
        run.afterRound(UnboundedReadStep.this, reader.getCheckpointMark()::finalizeCheckpoint);
      }
    }

    private boolean isNew(byte[] id) {
      ByteBuffer key = ByteBuffer.wrap(id);
      return !olderIds.contains(key) && recentIds.add(key);
    }
  }
}
