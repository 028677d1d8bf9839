package dev.beamlab.export.select;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.library.DryRun;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import java.util.List;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/** One thing that the job is for: a write, or a collection. */
public record JobOutput(POutput value, Step step) {
  /** Refuses anything else, such as a tuple. */
  public JobOutput {
    if (!step.isWrite() && !(value instanceof PCollection)) {
      throw new SessionError(
          "export takes writes and collections, and step %s gave a %s."
              .formatted(step, value.getClass().getSimpleName()),
          "Give it the collections inside, as in export(directory, tuple.get(tag)).");
    }
  }

  public boolean isWrite() {
    return step.isWrite();
  }

  /** The collection, or the one that the write is given; null if a write has none or several. */
  public @Nullable PCollection<?> data() {
    if (!isWrite()) {
      return (PCollection<?>) value;
    }
    List<PCollection<?>> inputs = DryRun.mainInputs(step.node());
    return inputs.size() == 1 ? inputs.get(0) : null;
  }

  public List<Step> steps() {
    return isWrite()
        ? Slice.of(History.of(value.getPipeline()), List.of(step), Slice.Shortcuts.NONE).steps()
        : Slice.of((PCollection<?>) value, Slice.Shortcuts.NONE).steps();
  }

  /** Every transform that its data passes through. */
  public List<Node> upstream() {
    return steps().stream()
        .filter(each -> !isWrite() || !each.equals(step))
        .flatMap(each -> Hierarchy.flatten(each.node()).stream())
        .toList();
  }
}
