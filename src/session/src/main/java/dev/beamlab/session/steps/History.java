package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.library.records.RecordSchemaProvider;
import dev.beamlab.session.steps.Step.Application;
import dev.beamlab.session.steps.Step.Producer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValues;
import org.jspecify.annotations.Nullable;

/** One pipeline's current steps. Decides which of them each new {@code apply} replaces. */
public final class History {
  /** What an {@code apply} gave, and the steps that it replaced. */
  public record Applied(POutput output, List<Step> replaced) {}

  private static final Map<History, Long> ALL = Collections.synchronizedMap(new WeakHashMap<>());
  private static final AtomicLong CREATED = new AtomicLong();

  private final Pipeline pipeline;
  private final Hierarchy hierarchy;
  private final List<Step> steps = new ArrayList<>();

  /** A PDone holds nothing that leads back to its step. */
  private final Map<POutput, Step> sinks = new WeakHashMap<>();

  /** Replaced because their snippet is running again, and not yet matched with a new step. */
  private final List<Step> orphans = new ArrayList<>();

  private Object orphansRun = Origin.NONE.run();
  private long applied;
  private boolean lent;

  private History(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.hierarchy = new Hierarchy(pipeline);
  }

  public static History of(Pipeline pipeline) {
    Hierarchy hierarchy = new Hierarchy(pipeline);
    if (hierarchy.note() instanceof History known) {
      return known;
    }
    History history = new History(pipeline);
    hierarchy.note(history);
    // Found as a service, it would come after a record's @DefaultSchema, which cannot read one.
    pipeline.getSchemaRegistry().registerSchemaProvider(new RecordSchemaProvider());
    ALL.put(history, CREATED.incrementAndGet());
    return history;
  }

  /** The histories of the pipelines still in memory, oldest first. */
  public static List<History> all() {
    synchronized (ALL) {
      return ALL.keySet().stream().sorted(Comparator.comparing(ALL::get)).toList();
    }
  }

  /** Keeps the pipelines of a session that has ended from the next. */
  public static void forgetAll() {
    ALL.clear();
  }

  /** The steps of all those pipelines. */
  public static List<Step> allSteps() {
    return all().stream().flatMap(history -> history.steps().stream()).toList();
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  /** The steps that have not been replaced, each after its parents. */
  public List<Step> steps() {
    return List.copyOf(steps);
  }

  /** The step whose {@code apply} returned this; empty for a sink that was replaced. */
  public Optional<Step> stepOf(POutput output) {
    return output instanceof PCollection<?> collection
        ? Producer.of(collection).map(Producer::step)
        : Optional.ofNullable(sinks.get(output));
  }

  /** Whether an {@code apply} now would be the user's own, not a composite's or a runner's. */
  public boolean isBetweenSteps() {
    return !lent && hierarchy.current().isRootNode();
  }

  /** Makes a top-level {@code apply}. If it throws, the pipeline is as it was. */
  public Applied apply(
      @Nullable String name,
      PInput input,
      PTransform<?, ?> transform,
      Origin origin,
      Holders holders,
      Supplier<POutput> beam) {
    Collection<PCollection<?>> inputs = PValues.expandInput(input).values();
    Application application =
        new Application(name, inputs.stream().map(Step.Input::of).toList(), origin);
    if (!orphansRun.equals(origin.run())) {
      orphans.clear();
    }
    Set<PCollection<?>> read = new LinkedHashSet<>(inputs);
    read.addAll(PValues.fullyExpand(transform.getAdditionalInputs()).values());
    Set<Step> ancestors = ancestors(read);
    // Neither a step of this same run, as in a loop, nor one that the new step reads can go.
    List<Step> earlier =
        steps.stream()
            .filter(step -> !step.application().origin().run().equals(origin.run()))
            .filter(step -> !ancestors.contains(step))
            .toList();
    List<Step> rerun = rerun(earlier, application);
    Step predecessor = predecessor(earlier, rerun, application, transform);
    Set<Step> replaced = new LinkedHashSet<>(rerun);
    if (predecessor != null && !predecessor.isReplaced()) {
      replaced.add(predecessor);
    }

    POutput output = expand(beam, read, replaced);

    List<Node> nodes = Hierarchy.parts(hierarchy.current());
    Step step = new Step(nodes.get(nodes.size() - 1), applied++, application, predecessor, holders);
    record(step, output);
    for (Step other : earlier) {
      if (step.destination().isPresent()
          && step.destination().equals(other.destination())
          && replaced.add(other)) {
        hierarchy.releaseNames(other.node());
      }
    }
    replaced.forEach(this::retire);
    orphans.addAll(rerun);
    orphans.remove(predecessor);
    orphansRun = origin.run();
    return new Applied(output, List.copyOf(replaced));
  }

  /** Takes a step out for good, with every step built on it, and returns them all. */
  public List<Step> drop(Step step) {
    Set<Step> dropped = new LinkedHashSet<>(List.of(step));
    for (Step other : steps) {
      if (other.parents().stream().anyMatch(dropped::contains)) {
        dropped.add(other);
      }
    }
    dropped.removeIf(Step::isReplaced);
    for (Step gone : dropped) {
      hierarchy.releaseNames(gone.node());
      retire(gone);
    }
    return List.copyOf(dropped);
  }

  /** Drops the writes of earlier runs of a cell that has now run without applying anything. */
  public List<Step> dropWritesBefore(Origin now) {
    return steps().stream()
        .filter(step -> step.application().origin().key().equals(now.key()) && step.isWrite())
        .flatMap(step -> drop(step).stream())
        .toList();
  }

  /** While a runner has a stand-in for the graph, what it applies is not the user's. */
  Hierarchy.Undo lend() {
    boolean before = lent;
    lent = true;
    return () -> lent = before;
  }

  private POutput expand(Supplier<POutput> beam, Set<PCollection<?>> read, Set<Step> replaced) {
    List<Node> nodes = Hierarchy.parts(hierarchy.current());
    int before = nodes.size();
    List<Hierarchy.Undo> undos = new ArrayList<>(List.of(hierarchy.keepOpen(read)));
    replaced.forEach(step -> undos.add(hierarchy.releaseNames(step.node())));
    try {
      return beam.get();
    } catch (RuntimeException | Error e) {
      if (nodes.size() > before) {
        hierarchy.releaseNames(nodes.get(before));
        hierarchy.remove(nodes.get(before));
      }
      undos.forEach(Hierarchy.Undo::close);
      throw e;
    }
  }

  private void record(Step step, POutput output) {
    for (Node node : Hierarchy.flatten(step.node())) {
      for (PCollection<?> made : node.getOutputs().values()) {
        if (node.equals(hierarchy.producer(made))) {
          Hierarchy.noteOn(made, new Producer(step, node));
        }
      }
    }
    steps.add(step);
    // A step holds its collections, so as weak keys they would never be collected.
    if (!(output instanceof PCollection)) {
      sinks.put(output, step);
    }
  }

  private void retire(Step step) {
    step.markReplaced();
    steps.remove(step);
    sinks.values().remove(step);
    hierarchy.remove(step.node());
  }

  /**
   * The steps of the last run of this snippet, if this is a run of it again. A variable that is
   * declared again over another input is only a name used twice.
   */
  private static List<Step> rerun(List<Step> earlier, Application now) {
    List<Step> sameKey =
        earlier.stream()
            .filter(step -> step.application().origin().key().equals(now.origin().key()))
            .toList();
    if (now.origin().supersedes()) {
      return sameKey;
    }
    Optional<Object> lastRun =
        sameKey.stream()
            .filter(step -> step.application().inputs().equals(now.inputs()))
            .map(step -> step.application().origin().run())
            .reduce((older, newer) -> newer);
    return sameKey.stream()
        .filter(step -> lastRun.equals(Optional.of(step.application().origin().run())))
        .toList();
  }

  /** The old step that the new one stands for, so that steps on either have the same input. */
  private @Nullable Step predecessor(
      List<Step> earlier, List<Step> rerun, Application now, PTransform<?, ?> transform) {
    Comparator<Step> unlike =
        Comparator.comparing((Step step) -> !Objects.equals(step.application().name(), now.name()))
            .thenComparing(step -> !transform.getClass().isInstance(step.node().getTransform()));
    Stream<Step> sameName =
        earlier.stream()
            .filter(step -> now.name() != null && now.name().equals(step.application().name()));
    return Stream.of(orphans.stream(), rerun.stream(), sameName)
        .flatMap(candidates -> candidates)
        .filter(step -> step.application().inputs().equals(now.inputs()))
        .min(unlike)
        .orElse(null);
  }

  private static Set<Step> ancestors(Collection<PCollection<?>> inputs) {
    Set<Step> found = new LinkedHashSet<>();
    Deque<Step> pending = new ArrayDeque<>();
    inputs.forEach(input -> Producer.of(input).ifPresent(made -> pending.add(made.step())));
    while (!pending.isEmpty()) {
      Step step = pending.remove();
      if (found.add(step)) {
        pending.addAll(step.parents());
      }
    }
    return found;
  }
}
