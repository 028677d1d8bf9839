package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Output;
import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.io.FileBasedSink.FileResult;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.ValueProvider;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Stands before the step that gives a windowed write's files their names, and keeps it from
 * replacing those of an earlier run. That run may have acknowledged most of a window's messages, so
 * a file made of the few that came again must go beside its file, as a later pane.
 */
public final class EarlierFilesStep extends Step {
  private final FileBasedSink.DynamicDestinations<?, Object, ?> destinations;
  private final FileBasedSink.OutputFileHints hints;
  private final @Nullable ValueProvider<Integer> shards;

  /** The names, which no pane changes, that this run has cleared for itself. */
  private final Set<ResourceId> claimed = new HashSet<>();

  private @Nullable BoundedWindow lastWindow;
  private long lastIndex;

  @SuppressWarnings("unchecked") // The results have these destinations.
  public EarlierFilesStep(
      String name, Edge input, WriteFiles<?, ?, ?> write, FileBasedSink.OutputFileHints hints) {
    super(name, List.of(input), Trait.FUSED);
    this.hints = hints;
    destinations =
        new SerializedCode<>(
                (FileBasedSink.DynamicDestinations<?, Object, ?>)
                    write.getSink().getDynamicDestinations())
            .build();
    shards = write.getNumShardsProvider();
  }

  /** Whether the write's file names can be worked out here. */
  public static boolean suits(WriteFiles<?, ?, ?> write) {
    return write.getWindowedWrites()
        && write.getComputeNumShards() == null
        && write.getSink().getDynamicDestinations().getSideInputs().isEmpty();
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Output output = worker.output(output());
    return new Operator(this, worker) {
      @Override
      @SuppressWarnings("unchecked") // The planner saw the coder.
      protected void process(@Nullable Object value, Envelope envelope) throws IOException {
        List<FileResult<Object>> files = (List<FileResult<Object>>) Objects.requireNonNull(value);
        output.emit(origin() == NO_ORIGIN ? files : besideEarlierOnes(files), envelope);
      }
    };
  }

  private synchronized List<FileResult<Object>> besideEarlierOnes(List<FileResult<Object>> files)
      throws IOException {
    Map<KV<Object, BoundedWindow>, List<FileResult<Object>>> groups = new LinkedHashMap<>();
    for (FileResult<Object> file : files) {
      groups
          .computeIfAbsent(KV.of(file.getDestination(), file.getWindow()), key -> new ArrayList<>())
          .add(file);
    }
    List<FileResult<Object>> placed = new ArrayList<>();
    Set<ResourceId> taken = new HashSet<>();
    for (List<FileResult<Object>> group : groups.values()) {
      for (int i = 0; i < group.size(); i++) {
        // Beam numbers the shards in this way.
        FileResult<Object> file = group.get(i);
        placed.add(
            shards == null
                ? place(file, i, group.size(), taken)
                : place(file, file.getShard(), shards.get(), taken));
      }
    }
    return placed;
  }

  private FileResult<Object> place(
      FileResult<Object> file, int shard, int count, Set<ResourceId> taken) throws IOException {
    ResourceId name = nameOf(file, shard, count);
    long index = file.getPaneInfo().getIndex();
    if (name.equals(nameOf(asPane(file, index + 1), shard, count))) {
      if (claimed.add(name) && exists(name)) {
        moveAside(name);
      }
      return file;
    }
    while (!taken.add(name) || exists(name)) {
      // The global window may have thousands of earlier panes, which need be passed only once.
      index = 1 + Math.max(index, file.getWindow().equals(lastWindow) ? lastIndex : 0);
      lastWindow = file.getWindow();
      lastIndex = index;
      file = asPane(file, index);
      name = nameOf(file, shard, count);
    }
    return file;
  }

  private ResourceId nameOf(FileResult<Object> file, int shard, int count) {
    return file.withShard(shard).getDestinationFile(true, destinations, count, hints);
  }

  private static FileResult<Object> asPane(FileResult<Object> file, long index) {
    PaneInfo was = file.getPaneInfo();
    PaneInfo pane =
        was.getTiming() == PaneInfo.Timing.EARLY
            ? PaneInfo.createPane(false, was.isLast(), PaneInfo.Timing.EARLY, index, -1)
            : PaneInfo.createPane(false, was.isLast(), PaneInfo.Timing.LATE, index, index);
    return new FileResult<>(
        file.getTempFilename(), file.getShard(), file.getWindow(), pane, file.getDestination());
  }

  private static void moveAside(ResourceId name) throws IOException {
    ResourceId aside;
    int number = 0;
    do {
      aside = FileSystems.matchNewResource(name + "." + ++number, false);
    } while (exists(aside));
    FileSystems.rename(List.of(name), List.of(aside));
  }

  private static boolean exists(ResourceId name) throws IOException {
    MatchResult match = FileSystems.matchResources(List.of(name)).get(0);
    return match.status() != MatchResult.Status.NOT_FOUND && !match.metadata().isEmpty();
  }
}
