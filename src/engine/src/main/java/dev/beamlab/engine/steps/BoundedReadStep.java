package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.beam.sdk.io.BoundedSource;
import org.apache.beam.sdk.io.FileBasedSource;
import org.apache.beam.sdk.io.OffsetBasedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.Create;

/** Reads a bounded source, split across the workers. */
public final class BoundedReadStep extends Step {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long LARGEST_PART_BYTES = 64 << 20;
  private static final int MOST_PARTS = 1024;
  private static final int LEAST_PART_BYTES = 16;
  private static final int PROGRESS_MASK = (1 << 10) - 1;

  private final BoundedSource<?> source;

  public BoundedReadStep(String name, BoundedSource<?> source) {
    super(name, List.of());
    // Sources cache such things as file sizes. Create's holds only bytes, and may be large.
    boolean constant = source.getClass().getEnclosingClass() == Create.Values.class;
    this.source = constant ? source : new SerializedCode<BoundedSource<?>>(source).build();
  }

  @Override
  protected long takeTurn(Run run, long watermark) throws Exception {
    long size = estimateSize(run.options());
    long parts =
        size > 0 && size < SMALL_BYTES
            ? Math.max(1, Math.min(run.settings().parallelism(), size / LEAST_PART_BYTES))
            : Math.max(run.lanes(), Math.min(MOST_PARTS, size / LARGEST_PART_BYTES));
    long partBytes = size > 0 ? (size - 1) / parts + 1 : LARGEST_PART_BYTES;
    List<BoundedSource<?>> splits = new ArrayList<>(source.split(partBytes, run.options()));
    if (source instanceof FileBasedSource) {
      // A glob matches in the directory's order, which is arbitrary. The sort is stable.
      splits.sort(Comparator.comparing(BoundedReadStep::fileOf));
    }
    // Many small files share a bundle, or a write would make as many shards.
    int count = (int) Math.min(splits.size(), 2 * parts);
    run.execute(this, Task.sharing(splits, count, this::read));
    return END_OF_TIME;
  }

  private long estimateSize(PipelineOptions options) throws Exception {
    // Beam's estimate overflows for a very long sequence, which would then be split without end.
    if (source instanceof OffsetBasedSource<?> range && !(source instanceof FileBasedSource)) {
      double offsets =
          (double) Math.min(range.getEndOffset(), range.getMaxEndOffset(options))
              - range.getStartOffset();
      if (offsets * range.getBytesPerOffset() >= (double) Long.MAX_VALUE) {
        return Long.MAX_VALUE;
      }
    }
    return source.getEstimatedSizeBytes(options);
  }

  private static String fileOf(BoundedSource<?> split) {
    return split instanceof FileBasedSource<?> file ? file.getFileOrPatternSpec() : "";
  }

  private void read(List<BoundedSource<?>> splits, Worker worker) throws IOException {
    Output output = worker.output(output());
    for (int i = 0; i < splits.size(); i++) {
      worker.stopIfAsked();
      worker.reportProgress((double) i / splits.size());
      try (BoundedSource.BoundedReader<?> reader =
          splits.get(i).createReader(worker.run().options())) {
        int count = 0;
        for (boolean more = reader.start(); more; more = reader.advance()) {
          output.emit(reader.getCurrent(), Envelope.DEFAULT.at(reader.getCurrentTimestamp()));
          // Often at first, since a few elements may be all there are and each may be slow.
          if ((++count & PROGRESS_MASK) == 0 || count < PROGRESS_MASK) {
            Double fraction = reader.getFractionConsumed();
            worker.reportProgress((i + (fraction == null ? 0 : fraction)) / splits.size());
          }
        }
      }
    }
  }
}
