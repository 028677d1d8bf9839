package dev.beamlab.session.rebuild;

import dev.beamlab.code.DeclaredValue;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.Piece;
import dev.beamlab.code.RawObjects;
import dev.beamlab.code.StaticInitializers;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.StockSnippets;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Types;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValues;
import org.jspecify.annotations.Nullable;

/**
 * For hosts that keep the source to themselves. It applies a step's own transform again, to what
 * has replaced its input. A step that would need its source to be run is refused.
 */
public final class GraphRebuilder implements Rebuilder {
  private final Holders holders;
  private final StockSnippets snippets;
  private final Screen screen;
  private final Runnable stepsRetired;
  private final StaticInitializers initializers;
  private final List<String> rebuilt = new ArrayList<>();
  private final Set<Step> forLooks = Collections.newSetFromMap(new WeakHashMap<>());
  private final Set<Step> leftBehind = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable Step again;

  public GraphRebuilder(
      Holders holders, StockSnippets snippets, Screen screen, Runnable stepsRetired) {
    this.holders = holders;
    this.snippets = snippets;
    this.screen = screen;
    this.stepsRetired = stepsRetired;
    this.initializers = new StaticInitializers(holders);
  }

  @Override
  public Origin origin() {
    Holders.running().ifPresent(holders::confirm);
    return snippets.origin();
  }

  @Override
  public void applied(History.Applied applied) {
    if (again == null) {
      applied.step().reads(snippets.reads());
      initializers.update(applied.step().code());
      applied.change().notices().forEach(screen::notice);
      stepsRetired.run();
    }
  }

  @Override
  public <T extends POutput> T current(T output) {
    Holders.running().ifPresent(holders::confirm);
    Step step = History.of(output.getPipeline()).stepOf(output).orElse(null);
    try {
      return step == null ? output : step.counterpart(output, update(step)).orElse(output);
    } finally {
      report();
    }
  }

  @Override
  public void update(Pipeline pipeline) {
    History history = History.of(pipeline);
    List<Step> own = history.steps();
    List<Step> others = History.allSteps().stream().filter(step -> !own.contains(step)).toList();
    List<Step> writes = others.stream().filter(step -> own.isEmpty() && step.isWrite()).toList();
    if (!writes.isEmpty()) {
      throw new SessionError(
          "This pipeline has no steps. " + Step.names(writes) + " belongs to an earlier one.",
          "Apply the steps to this one again.");
    }
    List<Step> parts = new ArrayList<>(own);
    others.stream()
        .filter(it -> !leftBehind.contains(it) && leadsTo(it, pipeline))
        .forEach(parts::add);
    // With steps of its own, a new pipeline is a new start.
    List<Step> starts =
        parts.stream().filter(it -> !it.repeats(others) && !forLooks.contains(it)).toList();
    List<Step> left = new ArrayList<>();
    for (Step step : parts.subList(own.size(), parts.size())) {
      if (starts.stream()
          .anyMatch(
              it -> it.sequence() > step.sequence() && !it.pipeline().equals(step.pipeline()))) {
        left.add(step);
      }
    }
    leftBehind.addAll(left);
    parts.removeAll(left);
    left.removeIf(step -> !step.isWrite());
    if (!left.isEmpty()) {
      screen.notice("Not in this pipeline, but in an earlier one: " + Step.names(left) + ".");
    }
    updateAll(parts);
  }

  @Override
  public void require(List<Step> steps) {
    Origin origin = snippets.origin();
    steps.stream()
        .filter(step -> step.isOfRun(origin) && !origin.declares())
        .forEach(forLooks::add);
    List<Piece> code = steps.stream().flatMap(step -> step.code().stream()).toList();
    for (String type : initializers.update(code)) {
      throw new SessionError(
          "Nothing was run: the static fields of " + type + " are as an earlier version set them.",
          "Drop it with /drop, declare it again, and re-run the steps that use it.");
    }
    for (Step step : steps) {
      for (DeclaredValue read : changedReads(step)) {
        throw new SessionError(
            "Nothing was run: step " + step + " was built with an earlier " + read.name() + ".",
            "Re-run it, or leave it out with drop(" + step + ").");
      }
    }
  }

  @Override
  public void refresh() {
    try {
      updateAll(History.allSteps().stream().filter(step -> !leftBehind.contains(step)).toList());
    } catch (SessionError refused) {
      screen.notice(refused.getMessage());
    }
  }

  private void updateAll(List<Step> steps) {
    try {
      for (Step step : steps) {
        if (!forLooks.contains(step) || step.isWrite()) {
          update(step);
        } else if (isInDoubt(step) || step.ancestors().stream().anyMatch(this::isInDoubt)) {
          // Nothing can have been built on it.
          step.retire();
        }
      }
    } finally {
      report();
    }
  }

  private boolean isInDoubt(Step step) {
    return step.isReplaced() || !step.oldDefinitions().isEmpty() || !changedReads(step).isEmpty();
  }

  private static boolean leadsTo(Step step, Pipeline pipeline) {
    return step.ancestors().stream().anyMatch(it -> it.latest().pipeline().equals(pipeline));
  }

  /** Today's form of a step; the step itself if it needs nothing, or if nothing can be done. */
  private Step update(Step step) {
    Step latest = step.latest();
    return latest.isReplaced() ? latest : reapply(latest);
  }

  private Step reapply(Step step) {
    Map<PCollection<?>, PCollection<?>> inputs = new LinkedHashMap<>();
    for (PCollection<?> input : PValues.expandInput(step.input()).values()) {
      inputs.put(input, currentInput(step, input));
    }
    boolean same = inputs.entrySet().stream().allMatch(it -> it.getKey().equals(it.getValue()));
    // A transform may hold collections of its own, as side inputs are held.
    boolean closed =
        step.otherParents().stream()
            .allMatch(parent -> update(parent).equals(parent) && !parent.isReplaced());
    if ((same && !step.isReplaced() && step.oldDefinitions().isEmpty())
        || !closed
        || !step.canExpandAgain()
        || changedReads(step).stream().anyMatch(read -> !inputs.containsKey(read.part()))
        || !inputs.entrySet().stream().allMatch(it -> fits(it.getKey(), it.getValue()))) {
      return step;
    }
    PInput input = same ? step.input() : Inputs.with(step.input(), inputs).orElse(null);
    if (input == null) {
      return step;
    }
    again = step;
    try {
      Step made = History.of(input.getPipeline()).applyAgain(step, input);
      List<DeclaredValue> reads = new ArrayList<>(step.reads());
      reads.replaceAll(
          read ->
              inputs.containsKey(read.part())
                  ? snippets.read(read.name(), inputs.get(read.part()))
                  : read);
      made.reads(reads);
      for (Field variable : holders.variables()) {
        if (Holders.valueOf(variable) instanceof POutput old) {
          step.counterpart(old, made).ifPresent(now -> RawObjects.set(variable, null, now));
        }
      }
      rebuilt.add(made.name());
      return made;
    } finally {
      again = null;
    }
  }

  private PCollection<?> currentInput(Step step, PCollection<?> input) {
    Step parent = Step.Producer.of(input).orElseThrow().step();
    for (DeclaredValue read : step.reads()) {
      if (input.equals(read.part())
          && (isChanged(step, read) || (parent.latest().isReplaced() && !parent.outlivesItsName()))
          && snippets.valueOf(read.name()) instanceof PCollection<?> now
          && !descends(now, step)) {
        Step maker = Step.Producer.of(now).orElseThrow().step();
        return maker.<PCollection<?>>counterpart(now, update(maker)).orElse(now);
      }
    }
    // A write that stayed when its statement was typed again keeps the steps that led to it.
    boolean own = parent.isReplaced() && parent.isOfRun(step) && !parent.latest().isOfRun(step);
    return parent
        .<PCollection<?>>counterpart(input, own ? reapply(parent) : update(parent))
        .orElse(input);
  }

  private List<DeclaredValue> changedReads(Step step) {
    return step.reads().stream().filter(read -> isChanged(step, read)).toList();
  }

  /** Whether a variable that went into a step has been declared again, as something else. */
  private boolean isChanged(Step step, DeclaredValue read) {
    if (!(read.part() instanceof PCollection<?> old)) {
      return snippets.isDeclaredAgain(read);
    }
    Step parent = Step.Producer.of(old).orElseThrow().step();
    return step.parents().contains(parent)
        && !parent.outlivesItsName()
        && snippets.isDeclaredAgain(read)
        && !(snippets.valueOf(read.name()) instanceof PCollection<?> now && descends(now, parent));
  }

  private static boolean descends(PCollection<?> collection, Step from) {
    Step maker = Step.Producer.of(collection).orElseThrow().step();
    return maker.equals(from) || maker.ancestors().contains(from);
  }

  /** Whether a transform that was written for one collection can be trusted with another. */
  private static boolean fits(PCollection<?> old, PCollection<?> now) {
    return !Step.Producer.of(now).orElseThrow().step().isReplaced()
        && (old.equals(now) || (Types.hasCoder(now) && old.getCoder().equals(now.getCoder())));
  }

  private void report() {
    if (!rebuilt.isEmpty()) {
      screen.notice(Rebuilder.saying("Rebuilt", rebuilt));
      rebuilt.clear();
      stepsRetired.run();
    }
  }
}
