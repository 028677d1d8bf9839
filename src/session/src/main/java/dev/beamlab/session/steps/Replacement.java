package dev.beamlab.session.steps;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.Origin.Replaces;
import dev.beamlab.session.steps.Step.Application;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.jspecify.annotations.Nullable;

/** Which earlier steps one {@code apply} at a prompt or in a script replaces. */
final class Replacement {
  /** Those that go whatever it turns out to do. */
  final Set<Step> replaced = new LinkedHashSet<>();

  /** Writes of files, which go only if it, or a later step of its snippet, writes the same. */
  final List<Step> spared = new ArrayList<>();

  /** Those whose variable is declared again for something else. */
  final List<Step> outliving = new ArrayList<>();

  /** Those whose variable is declared again, and that another variable holds. */
  final List<Step> held = new ArrayList<>();

  private final Application now;
  private final Set<Step> ancestors;
  private final Holders holders;

  /**
   * @param history null if the snippet has ended, and applied nothing
   * @param ancestors the steps that the new one reads, which cannot go
   */
  Replacement(@Nullable History history, Application now, Set<Step> ancestors, Holders holders) {
    this.now = now;
    this.ancestors = ancestors;
    this.holders = holders;
    Origin origin = now.origin();
    if (origin.replaces() == Replaces.NOTHING) {
      return;
    }
    // Steps made by one snippet, as in a loop, never replace each other.
    List<Step> earlier = History.allSteps().stream().filter(step -> !step.isOfRun(origin)).toList();
    List<Step> sameKey = earlier.stream().filter(step -> step.hasKey(origin.key())).toList();
    if (origin.declares()) {
      declaredAgain(runOf(sameKey, earlier), history, earlier);
    }
    if (origin.replaces() == Replaces.OVERWRITTEN) {
      sameKey.stream().filter(step -> !ancestors.contains(step)).forEach(replaced::add);
    }
    if (history != null && origin.replaces() != Replaces.DECLARED) {
      List<Step> here = earlier.stream().filter(history.steps()::contains).toList();
      if (!origin.declares()) {
        typedAgain(runOf(here.stream().filter(this::isTypedAgain).toList(), here));
      }
      here.stream().filter(step -> isNamedAgain(step, here)).forEach(this::replace);
    }
  }

  /**
   * Whether the new step, which writes files of the same names as another, is that one typed again.
   * Files that are named by their windows may well be different ones.
   */
  boolean overwrites(Step other, Node node) {
    Replaces replaces = now.origin().replaces();
    return (replaces == Replaces.RETYPED || replaces == Replaces.OVERWRITTEN)
        && !other.isOfRun(now.origin())
        && !ancestors.contains(other)
        && (hasSameInputs(other) || !Destinations.isWindowed(node));
  }

  private void declaredAgain(List<Step> run, @Nullable History history, List<Step> earlier) {
    if (run.isEmpty() || run.stream().anyMatch(ancestors::contains)) {
      return;
    } else if (isHeld(run)) {
      held.addAll(run);
    } else if (history != null
        && history.pipeline().equals(run.get(0).pipeline())
        && isUnrelated(run)
        && earlier.stream().anyMatch(step -> isWriteOn(step, run))) {
      outliving.addAll(run);
    } else {
      run.forEach(this::replace);
    }
  }

  private void typedAgain(List<Step> run) {
    if (run.stream().noneMatch(ancestors::contains) && !isHeld(run)) {
      run.forEach(this::replace);
    }
  }

  /** A method that is merely called again adds its steps, as in Java. */
  private boolean isTypedAgain(Step step) {
    return step.hasKey(now.origin().key())
        && (!now.isInMethod() || !step.oldDefinitions().isEmpty())
        && (hasSameInputs(step)
            || step.parents().stream().anyMatch(it -> it.isReplaced() && !it.isOfRun(step)));
  }

  private boolean isNamedAgain(Step step, List<Step> here) {
    return now.name() != null
        && now.name().equals(step.application().name())
        && hasSameInputs(step)
        && !now.isInMethod()
        && !step.application().isInMethod()
        && !ancestors.contains(step)
        && !outliving.contains(step)
        && !isHeld(runOf(List.of(step), here));
  }

  private boolean hasSameInputs(Step step) {
    return step.application().inputs().equals(now.inputs());
  }

  /** Whether the new step shares neither a name nor a source with these. */
  private boolean isUnrelated(List<Step> run) {
    return run.stream()
        .noneMatch(
            step ->
                hasSameInputs(step)
                    || (now.name() != null && now.name().equals(step.application().name()))
                    || !Collections.disjoint(step.ancestors(), ancestors));
  }

  private static boolean isWriteOn(Step step, List<Step> run) {
    return !run.contains(step) && !Collections.disjoint(step.ancestors(), run) && step.isWrite();
  }

  private void replace(Step step) {
    if (step.destination().isPresent()) {
      spared.add(step);
    } else {
      replaced.add(step);
    }
  }

  /** Whether a named variable that the running snippet does not set holds what these gave. */
  private boolean isHeld(List<Step> run) {
    if (run.isEmpty()) {
      return false;
    }
    Set<String> set = holders.setByRunningSnippet();
    set.add(now.origin().variable());
    return holders.variables().stream()
        .filter(
            variable -> !variable.getName().startsWith("$") && !set.contains(variable.getName()))
        .map(Holders::valueOf)
        .anyMatch(value -> run.stream().anyMatch(step -> step.gave(value)));
  }

  /** All that was applied with the last of some steps. */
  private static List<Step> runOf(List<Step> some, List<Step> among) {
    return some.stream()
        .max(Comparator.comparingLong(Step::sequence))
        .map(last -> among.stream().filter(step -> step.isOfRun(last)).toList())
        .orElse(List.of());
  }
}
