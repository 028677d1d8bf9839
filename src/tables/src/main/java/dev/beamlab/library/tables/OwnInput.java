package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.sources.Patterns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.FileBasedSource;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PValue;

/** Stops a write that would replace a file from which its rows come. */
final class OwnInput extends Pipeline.PipelineVisitor.Defaults {
  private final Map<PValue, TransformHierarchy.Node> producers = new HashMap<>();

  private OwnInput() {}

  static void refuse(PCollection<?> rows, Target target) {
    OwnInput graph = new OwnInput();
    rows.getPipeline().traverseTopologically(graph);
    try {
      for (String pattern : graph.patternsBefore(rows)) {
        for (Metadata file : Patterns.match(pattern)) {
          isTrue(
              !replaces(target, file.resourceId()),
              "%s is an input of the step that would replace it, so the input would be lost and a second run would differ. Write to another path.",
              file.resourceId());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void visitValue(PValue value, TransformHierarchy.Node producer) {
    producers.put(value, producer);
  }

  /** The patterns of the file sources upstream, which TextIO's and AvroIO's are too. */
  private Set<String> patternsBefore(PCollection<?> rows) {
    Set<String> patterns = new HashSet<>();
    Deque<PValue> open = new ArrayDeque<>(List.of(rows));
    while (!open.isEmpty()) {
      TransformHierarchy.Node producer = producers.remove(open.pop());
      if (producer != null) {
        open.addAll(producer.getInputs().values());
      }
      for (var node = producer; node != null; node = node.getEnclosingNode()) {
        if (node.getTransform() instanceof Read.Bounded<?> read
            && read.getSource() instanceof FileBasedSource<?> source
            && source.getFileOrPatternSpecProvider().isAccessible()) {
          patterns.add(source.getFileOrPatternSpec());
        }
      }
    }
    return patterns;
  }

  private static boolean replaces(Target target, ResourceId input) throws IOException {
    ResourceId directory = target.path().getCurrentDirectory();
    if (!target.isLocal() || !input.getScheme().equals("file")) {
      return input.getCurrentDirectory().equals(directory)
          && target.outdates(String.valueOf(input.getFilename()));
    }
    Path real = Path.of(input.toString()).toRealPath();
    Path written = Path.of((target.oneFile() ? target.path() : directory).toString());
    return Files.exists(written)
        && (target.oneFile()
            ? Files.isSameFile(written, real)
            : Files.isSameFile(written, real.getParent())
                && target.outdates(real.getFileName().toString()));
  }
}
