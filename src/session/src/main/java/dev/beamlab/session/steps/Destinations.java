package dev.beamlab.session.steps;

import dev.beamlab.bridge.BeamInternals;
import dev.beamlab.bridge.Hierarchy;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.options.ValueProvider;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.jspecify.annotations.Nullable;

/** Where a step writes files. */
public final class Destinations {
  private static final Pattern SHARD = Pattern.compile("-?\\d{5,}-of-\\d{5,}");

  private Destinations() {}

  /** What the names of one write's files share, whatever the number of shards. */
  public static String stem(ResourceId file) {
    return SHARD.matcher(file.toString()).replaceAll("");
  }

  /** The directory under which a write keeps its files until they are whole, if it is known. */
  public static Optional<String> directory(WriteFiles<?, ?, ?> write) {
    ValueProvider<ResourceId> directory = write.getSink().getTempDirectoryProvider();
    return directory.isAccessible() ? Optional.of(directory.get().toString()) : Optional.empty();
  }

  static boolean isWindowed(Node step) {
    return writes(step).stream()
        .anyMatch(
            it ->
                it.getTransform() instanceof WriteFiles<?, ?, ?> files
                    && files.getWindowedWrites());
  }

  static boolean writesFiles(Node step) {
    return !writes(step).isEmpty();
  }

  /** The stem of a step's files, if it has one write and that does not depend on the data. */
  public static Optional<String> of(Node step) {
    List<Node> writes = writes(step);
    if (writes.size() != 1
        || !(writes.get(0).getTransform() instanceof WriteFiles<?, ?, ?> write)
        || !hasOneDestination(writes.get(0))) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(firstFile(write)).map(Destinations::stem);
    } catch (RuntimeException unknown) {
      // The name comes from a template parameter, or from a policy that wants a real window.
      return Optional.empty();
    }
  }

  private static boolean hasOneDestination(Node write) {
    return write.getOutputs().values().stream()
        .allMatch(
            names ->
                names.getCoder() instanceof KvCoder<?, ?> kv
                    && kv.getKeyCoder() instanceof VoidCoder);
  }

  private static <D> @Nullable ResourceId firstFile(WriteFiles<?, D, ?> write) {
    FileBasedSink.DynamicDestinations<?, D, ?> destinations =
        write.getSink().getDynamicDestinations();
    FileBasedSink.FilenamePolicy policy =
        destinations.getFilenamePolicy(destinations.getDefaultDestination());
    FileBasedSink.OutputFileHints hints = BeamInternals.fileHints(write.getSink());
    return write.getWindowedWrites()
        ? policy.windowedFilename(0, 1, GlobalWindow.INSTANCE, PaneInfo.NO_FIRING, hints)
        : policy.unwindowedFilename(0, 1, hints);
  }

  private static List<Node> writes(Node step) {
    return Hierarchy.flatten(step).stream()
        .filter(node -> node.getTransform() instanceof WriteFiles)
        .toList();
  }
}
