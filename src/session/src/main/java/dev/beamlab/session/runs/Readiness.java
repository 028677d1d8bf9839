package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.beam.sdk.values.PCollection;

/**
 * What stands between a slice and today's answer: missing coders, and steps that are out of date.
 */
public final class Readiness {
  private final Slice slice;
  private final Explainer explainer;

  /** Why each step is out of date, counting what it is built on; empty if it is not. */
  private final Map<Step, Set<String>> reasons = new HashMap<>();

  private final Map<Step, PCollection<?>> uncoded = new HashMap<>();

  public Readiness(Slice slice, Explainer explainer) {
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
      Set<String> why = new LinkedHashSet<>();
      for (Step parent : step.parents()) {
        why.addAll(reasons.getOrDefault(parent, Set.of()));
        Optional.ofNullable(uncoded.get(parent)).ifPresent(none -> uncoded.putIfAbsent(step, none));
      }
      if (step.isReplaced()) {
        why.add("the replaced step " + step);
      } else {
        step.oldDefinitions().forEach(name -> why.add("an old definition of " + name));
      }
      reasons.put(step, why);
    }
  }

  Optional<Explanation> missingCoder(Step step) {
    return Optional.ofNullable(uncoded.get(step)).map(explainer::noCoder);
  }

  /** Throws if any collection in the slice has no coder. */
  public void requireCoders() {
    Optional<Explanation> missing =
        slice.steps().stream().flatMap(step -> missingCoder(step).stream()).findFirst();
    if (missing.isPresent()) {
      throw new SessionError(missing.get());
    }
  }

  boolean isOutOfDate(Step step) {
    return !reasons.getOrDefault(step, Set.of()).isEmpty();
  }

  /** "built on the replaced step "Up"", for these steps together. */
  String builtOn(List<Step> steps) {
    List<String> all =
        steps.stream()
            .flatMap(step -> reasons.getOrDefault(step, Set.of()).stream())
            .distinct()
            .toList();
    return "built on "
        + String.join(" and ", all.subList(0, Math.min(3, all.size())))
        + (all.size() > 3 ? ", among others" : "");
  }

  /** What to type again to bring these steps up to date. */
  String remedy(List<Step> steps) {
    Set<Step> needed = new LinkedHashSet<>(steps);
    List<Step> order = new ArrayList<>();
    List<Step> all = slice.steps();
    for (int i = all.size() - 1; i >= 0; i--) {
      Step step = all.get(i);
      if (needed.contains(step) && isOutOfDate(step) && !step.isReplaced()) {
        needed.addAll(step.parents());
        order.add(0, step);
      }
    }
    return order.isEmpty()
        ? "Use the collection that its replacement gave."
        : "Re-run " + Step.names(order) + (order.size() > 1 ? ", in that order." : ".");
  }

  /** Throws if this write would run old logic. */
  public void requireCurrent(Step write) {
    if (isOutOfDate(write)) {
      throw new SessionError(
          "Nothing was run: step " + write + " is " + builtOn(List.of(write)) + ".",
          remedy(List.of(write)) + " Or leave it out with drop(" + write + ").");
    }
  }
}
