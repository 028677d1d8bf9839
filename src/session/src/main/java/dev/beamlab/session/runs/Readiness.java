package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.values.PCollection;

/**
 * What stands between a slice and today's answer: missing coders, and steps that are out of date.
 */
final class Readiness {
  private final Slice slice;
  private final Explainer explainer;

  private final Map<Step, PCollection<?>> uncoded = new HashMap<>();

  Readiness(Slice slice, Explainer explainer) {
    this.slice = slice;
    this.explainer = explainer;
    Hierarchy hierarchy = new Hierarchy(slice.pipeline());
    for (PCollection<?> collection : slice.collections()) {
      Step.Producer producer = Step.Producer.of(collection).orElseThrow();
      if (!Types.hasCoder(collection)) {
        try {
          hierarchy.inferCoder(collection, producer.node());
        } catch (IllegalStateException none) {
          // Reported by the check below, which also covers a step that was replaced.
        }
      }
      if (!Types.hasCoder(collection)) {
        uncoded.putIfAbsent(producer.step(), collection);
      }
    }
    for (Step step : slice.steps()) {

      for (Step parent : step.parents()) {

        Optional.ofNullable(uncoded.get(parent)).ifPresent(none -> uncoded.putIfAbsent(step, none));
      }
    }
  }

  Optional<Explanation> missingCoder(Step step) {
    return Optional.ofNullable(uncoded.get(step)).map(explainer::noCoder);
  }

  /** Throws if any collection in the slice has no coder. */
  void requireCoders() {
    Optional<Explanation> missing =
        slice.steps().stream().flatMap(step -> missingCoder(step).stream()).findFirst();
    if (missing.isPresent()) {
      throw new SessionError(missing.get());
    }
  }

  /** Throws if any step is one that could not be brought up to date. */
  void requireCurrent() {
    if (slice.steps().stream().noneMatch(Step::isReplaced) && !Step.anyIsOld(slice.steps())) {
      return;
    }
    for (Step step : slice.steps()) {
      if (step.isReplaced()) {
        List<Step> above =
            slice.steps().stream()
                .filter(it -> !it.isReplaced() && it.ancestors().contains(step))
                .toList();
        throw new SessionError(
            "Nothing was run: step " + step + " has been replaced or dropped.",
            above.isEmpty()
                ? "Use what the latest apply returned. graph(p) lists the steps."
                : "Re-run what was built on it, "
                    + Step.names(above)
                    + ", or drop("
                    + above.get(0)
                    + ").");
      }
      for (String name : step.oldDefinitions()) {
        throw new SessionError(
            "Nothing was run: step " + step + " is built on an old definition of " + name + ".",
            "Re-run it, or leave it out with drop(" + step + ").");
      }
    }
  }
}
