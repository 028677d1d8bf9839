package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.library.records.RecordSchemaProvider;
import dev.beamlab.session.steps.Step.Application;
import dev.beamlab.session.steps.Step.Producer;
import dev.beamlab.views.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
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

/** One pipeline's current steps. {@link Replacement} says which of them a new one replaces. */
public final class History {
  /** The steps that a snippet replaced, and the lines that say so. */
  public record Change(List<Step> replaced, List<String> notices) {}

  /** What an {@code apply} gave, and what became of the earlier steps. */
  public record Applied(POutput output, Step step, Change change) {}

  private static final Map<History, Long> ALL = Collections.synchronizedMap(new WeakHashMap<>());
  private static final AtomicLong CREATED = new AtomicLong();

  private static final AtomicLong APPLIED = new AtomicLong();

  private final Pipeline pipeline;
  private final Hierarchy hierarchy;
  private final List<Step> steps = new ArrayList<>();

  /** A PDone holds nothing that leads back to its step. */
  private final Map<POutput, Step> sinks = new WeakHashMap<>();

  /** Replaced because their snippet is running again, and not yet matched with a new step. */
  private final List<Step> orphans = new ArrayList<>();

  /** The writes of that snippet's last run, which stay if it now writes to another place. */
  private final List<Step> spared = new ArrayList<>();

  private Object lastRun = Origin.NONE.run();

  /** The steps that have gone, by name, so that one that is rebuilt counts as the same input. */
  private final Map<String, Object> lineages = new HashMap<>();

  private @Nullable Step applyingAgain;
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

  /** The step whose {@code apply} returned this, which may since have been replaced. */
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
    Step again = applyingAgain;
    Application application =
        new Application(
            name,
            inputs.stream().map(Step.Input::of).toList(),
            again == null ? origin : again.application().origin().replacingNothing(),
            again == null ? Step.callers() : again.application().callers());
    if (!lastRun.equals(origin.run())) {
      orphans.clear();
      spared.clear();
    }
    lastRun = origin.run();
    Set<PCollection<?>> read = new LinkedHashSet<>(inputs);
    read.addAll(PValues.fullyExpand(transform.getAdditionalInputs()).values());
    Set<Step> ancestors =
        Step.withAncestors(
            read.stream().flatMap(it -> Producer.of(it).stream()).map(Producer::step).toList());
    Replacement rule = new Replacement(this, application, ancestors, holders);
    Set<Step> replaced = again == null ? rule.replaced : new LinkedHashSet<>(List.of(again));
    List<Step> writes = Stream.concat(spared.stream(), rule.spared.stream()).distinct().toList();

    // Only its expansion tells where it writes, and by then it has its name.
    List<Step> alike =
        writes.stream()
            .filter(it -> transform.getClass().isInstance(it.node().getTransform()))
            .toList();
    POutput output = expand(beam, read, replaced, alike);
    Node node = lastNode();
    Optional<String> destination = Destinations.of(node);
    Step predecessor = again != null ? again : predecessor(replaced, application, transform);
    for (Step other : Stream.concat(writes.stream(), steps.stream()).toList()) {
      if (destination.isPresent()
          && destination.equals(other.destination())
          && (writes.contains(other) || rule.overwrites(other, node))) {
        replaced.add(other);
        predecessor = other;
      }
    }
    Object lineage =
        predecessor != null
            ? predecessor.lineage()
            : origin.replaces() == Origin.Replaces.NOTHING
                ? lineages.get(node.getFullName())
                : null;
    Step step = new Step(node, APPLIED.incrementAndGet(), application, input, lineage, holders);
    record(step, output);
    Change change = settle(rule, replaced, pipeline);
    spared.clear();
    writes.stream().filter(write -> !write.isReplaced()).forEach(spared::add);
    orphans.addAll(replaced);
    if (predecessor != null) {
      predecessor.succeededBy(step);
      orphans.remove(predecessor);
    }
    return new Applied(output, step, change);
  }

  /** Applies a step's transform again, to this input, in that step's place. */
  @SuppressWarnings("unchecked") // The input is of the kind that the transform was given before.
  public Step applyAgain(Step old, PInput input) {
    PTransform<PInput, POutput> transform =
        (PTransform<PInput, POutput>) Objects.requireNonNull(old.node().getTransform());
    applyingAgain = old;
    try {
      Pipeline.applyTransform(
          Objects.requireNonNullElse(old.application().name(), transform.getName()),
          input,
          transform);
    } finally {
      applyingAgain = null;
    }
    Step made = steps.get(steps.size() - 1);
    // The user may have set them.
    for (int i = 0;
        i < old.outputs().size() && old.outputs().size() == made.outputs().size();
        i++) {
      PCollection<Object> before = (PCollection<Object>) old.outputs().get(i);
      PCollection<Object> now = (PCollection<Object>) made.outputs().get(i);
      if (Types.hasCoder(before) && hierarchy.isOpen(now) && old.oldDefinitions().isEmpty()) {
        now.setCoder(before.getCoder());
      }
    }
    return made;
  }

  /**
   * A snippet has ended. If it wrote no files, the writes that it spared go after all, and so do
   * the steps of a variable that it declared again without applying any.
   */
  public static Change ended(Origin origin, Holders holders) {
    List<Step> own = allSteps().stream().filter(step -> step.isOfRun(origin)).toList();
    Application none = new Application(null, List.of(), origin, List.of());
    Replacement rule = new Replacement(null, none, Step.withAncestors(own), holders);
    rule.replaced.addAll(rule.spared);
    all().stream()
        .filter(history -> history.lastRun.equals(origin.run()))
        .forEach(history -> rule.replaced.addAll(history.spared));
    if (own.stream().anyMatch(step -> step.destination().isPresent())) {
      rule.replaced.forEach(step -> step.loseKey(false));
      rule.replaced.clear();
    }
    return settle(rule, rule.replaced, own.isEmpty() ? null : own.get(0).pipeline());
  }

  /** "Replaced step "Up"." */
  public static String sayReplaced(List<? extends AppliedStep> steps) {
    return "Replaced step"
        + (steps.size() > 1 ? "s " : " ")
        + Step.quoted(steps.stream().map(AppliedStep::name).toList())
        + ".";
  }

  /** Those of a pipeline that has been given up for {@code here} go without a word. */
  private static Change settle(Replacement rule, Set<Step> replaced, @Nullable Pipeline here) {
    rule.held.forEach(step -> step.loseKey(false));
    rule.outliving.forEach(step -> step.loseKey(true));
    List<Step> gone = replaced.stream().filter(step -> !step.isReplaced()).toList();
    gone.forEach(Step::retire);
    List<Step> named =
        gone.stream().filter(it -> here == null || it.pipeline().equals(here)).toList();
    List<String> notices = new ArrayList<>();
    if (!named.isEmpty()) {
      notices.add(sayReplaced(named));
    } else if (!rule.outliving.isEmpty()) {
      notices.add("Kept " + Step.names(rule.outliving) + ", which a write is built on.");
    }
    return new Change(gone, notices);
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
    dropped.forEach(this::remove);
    dropped.forEach(gone -> lineages.remove(gone.name()));
    return List.copyOf(dropped);
  }

  /** While a runner has a stand-in for the graph, what it applies is not the user's. */
  Hierarchy.Undo lend() {
    boolean before = lent;
    lent = true;
    return () -> lent = before;
  }

  /**
   * Expands it with the names of the steps that it replaces, and of those writes that it may. If it
   * writes elsewhere after all, it is expanded again without theirs.
   */
  private POutput expand(
      Supplier<POutput> beam, Set<PCollection<?>> read, Set<Step> replaced, List<Step> writes) {
    List<Node> nodes = Hierarchy.parts(hierarchy.current());
    int before = nodes.size();
    List<Hierarchy.Undo> undos = new ArrayList<>(List.of(hierarchy.keepOpen(read)));
    Stream.concat(replaced.stream(), writes.stream())
        .filter(steps::contains)
        .forEach(step -> undos.add(hierarchy.releaseNames(step.node())));
    boolean kept = false;
    try {
      POutput output = beam.get();
      Node made = lastNode();
      kept =
          writes.stream()
              .filter(write -> steps.contains(write) && write.name().equals(made.getFullName()))
              .allMatch(write -> write.destination().equals(Destinations.of(made)));
      if (kept) {
        writes.stream().filter(steps::contains).forEach(it -> hierarchy.takeNames(it.node()));
        return output;
      }
    } finally {
      if (!kept) {
        if (nodes.size() > before) {
          hierarchy.releaseNames(nodes.get(before));
          hierarchy.remove(nodes.get(before));
        }
        undos.forEach(Hierarchy.Undo::close);
      }
    }
    return expand(beam, read, replaced, List.of());
  }

  private Node lastNode() {
    List<Node> nodes = Hierarchy.parts(hierarchy.current());
    return nodes.get(nodes.size() - 1);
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
    step.returned(output);
    // A step holds its collections, so as weak keys they would never be collected.
    if (!(output instanceof PCollection)) {
      sinks.put(output, step);
    }
  }

  void remove(Step step) {
    if (steps.remove(step)) {
      step.markReplaced();
      hierarchy.releaseNames(step.node());
      hierarchy.remove(step.node());
      lineages.put(step.name(), step.lineage());
      // Its successor may have been given its names already.
      steps.stream()
          .filter(other -> other.name().equals(step.name()))
          .forEach(other -> hierarchy.takeNames(other.node()));
    }
  }

  /** The old step that the new one stands for, so that steps on either have the same input. */
  private @Nullable Step predecessor(
      Set<Step> replaced, Application now, PTransform<?, ?> transform) {
    Comparator<Step> unlike =
        Comparator.comparing((Step step) -> !Objects.equals(step.application().name(), now.name()))
            .thenComparing(step -> !transform.getClass().isInstance(step.node().getTransform()));
    return Stream.concat(orphans.stream(), replaced.stream())
        .filter(step -> step.application().inputs().equals(now.inputs()))
        .min(unlike)
        .orElse(null);
  }
}
