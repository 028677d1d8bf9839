package dev.beamlab.session.steps;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.session.steps.Step.Producer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.Wait;
import org.apache.beam.sdk.transforms.resourcehints.ResourceHints;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** The primitives that some collections and steps need, and no others, even inside a composite. */
public final class Slice {
  /** Offers a root transform that stands in for all that a collection is made from. */
  public interface Shortcuts extends Function<PCollection<?>, Optional<PTransform<?, ?>>> {
    Shortcuts NONE = collection -> Optional.empty();
  }

  private final History history;
  private final Set<Step> steps = new TreeSet<>(Comparator.comparingLong(Step::sequence));
  private final Set<Node> nodes = new HashSet<>();
  private final Set<PCollection<?>> collections = new LinkedHashSet<>();
  private final Map<PCollection<?>, PTransform<?, ?>> replayed = new LinkedHashMap<>();

  /** The waits that a look passes by, and the writes that only they would have needed. */
  private final Map<Node, List<Step>> passed = new LinkedHashMap<>();

  private Slice(
      History history,
      boolean look,
      Collection<Step> whole,
      Collection<? extends PCollection<?>> wanted,
      Shortcuts shortcuts) {
    this.history = history;
    Deque<PCollection<?>> pending = new ArrayDeque<>(wanted);
    for (Step step : whole) {
      steps.add(step);
      Hierarchy.flatten(step.node()).forEach(node -> need(node, pending));
    }
    Set<PCollection<?>> seen = new HashSet<>();
    while (!pending.isEmpty()) {
      PCollection<?> collection = pending.remove();
      Producer producer = producer(collection);
      if (seen.add(collection) && !nodes.contains(producer.node())) {
        Optional<PTransform<?, ?>> shortcut = shortcuts.apply(collection);
        if (shortcut.isPresent()) {
          replayed.put(collection, shortcut.get());
        } else {
          steps.add(producer.step());
          need(look ? passingWait(producer.node()) : producer.node(), pending);
          collections.add(collection);
        }
      }
    }
    // Another output of the same ParDo may have made it run after all.
    replayed.keySet().removeAll(collections);
    for (Step step : steps) {
      Hierarchy.flatten(step.node()).stream()
          .filter(this::publishesNeededView)
          .forEach(view -> need(view, pending));
    }
  }

  /** All that one collection is made from. */
  public static Slice of(PCollection<?> collection, Shortcuts shortcuts) {
    return new Slice(
        History.of(collection.getPipeline()), false, List.of(), List.of(collection), shortcuts);
  }

  /** The same, less any write that is only waited on. */
  public static Slice forLook(PCollection<?> collection, Shortcuts shortcuts) {
    return new Slice(
        History.of(collection.getPipeline()), true, List.of(), List.of(collection), shortcuts);
  }

  /** These steps whole, and what they need. */
  public static Slice of(History history, Collection<Step> steps, Shortcuts shortcuts) {
    return new Slice(history, false, steps, List.of(), shortcuts);
  }

  public Pipeline pipeline() {
    return history.pipeline();
  }

  /** The steps with any part in the slice, each after its parents. */
  public List<Step> steps() {
    return List.copyOf(steps);
  }

  /** Every collection that the slice makes. */
  public Set<PCollection<?>> collections() {
    return collections;
  }

  /** The collections that come from a shortcut. */
  public Set<PCollection<?>> replayed() {
    return replayed.keySet();
  }

  /** The writes that a look leaves out. */
  public List<Step> skippedWrites() {
    return passed.values().stream().flatMap(List::stream).distinct().toList();
  }

  /** The user's classes and functions that its parts hold. */
  public Set<Piece> code() {
    Set<Piece> code = new LinkedHashSet<>();
    steps.forEach(step -> step.held(this::contains).forEach(held -> code.addAll(held.code())));
    return code;
  }

  /** What each step's parts in the slice do outside the pipeline. */
  public List<StepEffects> effects() {
    return steps.stream()
        .map(step -> step.effects(this::contains, ReachableCode::quickly))
        .toList();
  }

  /** The same, of those that write. */
  public List<StepEffects> writes() {
    return effects().stream().filter(each -> each.write().isPresent()).toList();
  }

  public boolean contains(Node node) {
    return nodes.contains(node);
  }

  /**
   * Runs {@code work} while the pipeline holds only a copy of this slice. Whatever it applies or
   * rewrites goes with the copy.
   *
   * @param checkNames whether Beam's check for stable names applies, as it does to a real run
   */
  public <T> T open(boolean checkNames, Supplier<T> work) {
    Hierarchy hierarchy = new Hierarchy(pipeline());
    List<PCollection<?>> all = new ArrayList<>(collections);
    all.addAll(replayed.keySet());
    try (Hierarchy.Undo unusedCoders = hierarchy.keepOpen(all);
        Hierarchy.Undo unusedLoan = history.lend();
        Hierarchy.Undo unusedGraph = hierarchy.swap(copy(), checkNames)) {
      return work.get();
    }
  }

  private static Producer producer(PCollection<?> collection) {
    return Producer.of(collection)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    collection.getName()
                        + " was made inside an apply that failed or has not returned."));
  }

  /**
   * The {@code Wait.on} that this primitive ends, if that waits on a write; otherwise the
   * primitive.
   */
  private Node passingWait(Node primitive) {
    Node wait = primitive;
    while (!wait.isRootNode() && !(wait.getTransform() instanceof Wait.OnSignal)) {
      wait = wait.getEnclosingNode();
    }
    if (wait.isRootNode()
        || !wait.getOutputs().values().containsAll(primitive.getOutputs().values())) {
      return primitive;
    }
    // Its other inputs are the views of its signals.
    List<PCollection<?>> signals = new ArrayList<>(primitive.getInputs().values());
    signals.removeAll(wait.getInputs().values());
    List<Step> writes =
        new Slice(history, false, List.of(), signals, Shortcuts.NONE)
            .writes().stream().map(StepEffects::step).toList();
    if (writes.isEmpty()) {
      return primitive;
    }
    passed.put(wait, writes);
    return wait;
  }

  private void need(Node node, Deque<PCollection<?>> pending) {
    for (Node part = node; !part.isRootNode(); part = part.getEnclosingNode()) {
      nodes.add(part);
    }
    pending.addAll(node.getInputs().values());
    node.getOutputs().values().stream()
        .filter(output -> producer(output).node().equals(node))
        .forEach(collections::add);
  }

  /** Nothing reads this primitive's output, but some runners find a side input by it. */
  @SuppressWarnings("deprecation")
  private boolean publishesNeededView(Node node) {
    return node.getTransform() instanceof View.CreatePCollectionView
        && collections.containsAll(node.getInputs().values());
  }

  private TransformHierarchy copy() {
    TransformHierarchy graph =
        new TransformHierarchy(ResourceHints.fromOptions(pipeline().getOptions()));
    replayed.forEach(
        (collection, replay) -> {
          graph.pushNode(
              producer(collection).step().name() + " (cached)", pipeline().begin(), replay);
          graph.setOutput(collection);
          graph.popNode();
        });
    steps.forEach(step -> copy(step.node(), graph));
    return graph;
  }

  private void copy(Node node, TransformHierarchy graph) {
    Map<TupleTag<?>, PValue> outputs = available(node.getOutputs());
    Map<TupleTag<?>, PValue> inputs = available(node.getInputs());
    boolean whole =
        outputs.size() == node.getOutputs().size() && inputs.size() == node.getInputs().size();
    // A runner that knows a composite would expect all of its inputs and outputs.
    PTransform<?, ?> transform = whole ? Objects.requireNonNull(node.getTransform()) : new Part();
    transform = passed.containsKey(node) ? Flatten.pCollections() : transform;
    transform.getAdditionalInputs().keySet().forEach(inputs::remove);
    graph.pushNode(node.getFullName(), new Ends(pipeline(), inputs), transform);
    Hierarchy.parts(node).stream().filter(nodes::contains).forEach(part -> copy(part, graph));
    graph.setOutput(new Ends(pipeline(), outputs));
    graph.popNode();
  }

  private Map<TupleTag<?>, PValue> available(Map<TupleTag<?>, PCollection<?>> values) {
    Map<TupleTag<?>, PValue> available = new LinkedHashMap<>(values);
    available.values().removeIf(v -> !collections.contains(v) && !replayed.containsKey(v));
    return available;
  }

  /** A node's inputs or outputs. */
  private record Ends(Pipeline getPipeline, Map<TupleTag<?>, PValue> expand)
      implements PInput, POutput {
    @Override
    public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
  }

  /** Stands for a composite of which only some is needed. */
  private static final class Part extends PTransform<PInput, POutput> {
    private static final long serialVersionUID = 1;

    @Override
    public POutput expand(PInput input) {
      throw new UnsupportedOperationException("Its parts are already in the graph");
    }
  }
}
