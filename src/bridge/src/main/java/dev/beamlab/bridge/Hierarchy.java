package dev.beamlab.bridge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.PValueBase;
import org.jspecify.annotations.Nullable;

/**
 * Reads and edits a pipeline's graph in place. Beam's own way in, {@code traverseTopologically},
 * freezes every collection's coder and throws if any one lacks it.
 */
public final class Hierarchy {
  /** Puts back something that was changed for a while. */
  public interface Undo extends AutoCloseable {
    @Override
    void close();
  }

  private static final Member TRANSFORMS = Member.of(Pipeline.class, "transforms");
  private static final Member NAMES = Member.of(Pipeline.class, "usedFullNames");
  private static final Member INSTANCES = Member.of(Pipeline.class, "instancePerName");
  private static final Member PIPELINE_NOTE = Member.of(Pipeline.class, Overlay.NOTE);
  private static final Member COLLECTION_NOTE = Member.of(PCollection.class, Overlay.NOTE);
  private static final Member FINISHED = Member.of(PValueBase.class, "finishedSpecifying");
  private static final Member PRODUCERS = Member.of(TransformHierarchy.class, "producers");
  private static final Member INPUTS = Member.of(TransformHierarchy.class, "producerInput");
  private static final Member PARTS = Member.of(Node.class, "parts");

  private final Pipeline pipeline;

  public Hierarchy(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** The session's note on the pipeline, which is collected with it. */
  public @Nullable Object note() {
    return PIPELINE_NOTE.find(pipeline);
  }

  public void note(Object note) {
    PIPELINE_NOTE.set(pipeline, note);
  }

  /** The session's note on a collection, which is collected with it. */
  public static @Nullable Object noteOn(PCollection<?> collection) {
    return COLLECTION_NOTE.find(collection);
  }

  public static void noteOn(PCollection<?> collection, Object note) {
    COLLECTION_NOTE.set(collection, note);
  }

  /** A node's children: the live list. */
  @SuppressWarnings("unchecked") // The field's declared type.
  public static List<Node> parts(Node node) {
    return PARTS.get(node, List.class);
  }

  /** A node and everything inside it, in the order they were applied. */
  public static List<Node> flatten(Node node) {
    List<Node> nodes = new ArrayList<>(List.of(node));
    parts(node).forEach(part -> nodes.addAll(flatten(part)));
    return nodes;
  }

  /** The composite being expanded, or the root between two steps. */
  public Node current() {
    return transforms().getCurrent();
  }

  public @Nullable Node producer(PCollection<?> collection) {
    return producers().get(collection);
  }

  /** Lets Beam try again to infer a coder, as the collection's first use would. */
  public void inferCoder(PCollection<?> collection, Node producer) {
    try (Undo unused = keepOpen(List.of(collection))) {
      PInput input = producerInputs().get(collection);
      if (input != null) {
        collection.finishSpecifying(input, Objects.requireNonNull(producer.getTransform()));
      }
    }
  }

  /** Undoing this lets {@code setCoder} work again on each collection where it does now. */
  public Undo keepOpen(Collection<PCollection<?>> collections) {
    Map<PCollection<?>, PInput> inputs = producerInputs();
    List<Runnable> restores = new ArrayList<>();
    for (PCollection<?> collection : collections) {
      PInput input = inputs.get(collection);
      if (!FINISHED.get(collection, Boolean.class)) {
        restores.add(() -> FINISHED.set(collection, false));
      }
      if (input != null) {
        restores.add(() -> inputs.put(collection, input));
      }
    }
    return () -> restores.forEach(Runnable::run);
  }

  /** Frees the names of a step and its parts for another to take. */
  public Undo releaseNames(Node step) {
    List<String> names = flatten(step).stream().map(Node::getFullName).toList();
    Set<String> used = names();
    names.forEach(used::remove);
    return () -> used.addAll(names);
  }

  /** Takes a top-level step out of the graph, all but its names. */
  public void remove(Node step) {
    List<Node> nodes = flatten(step);
    Set<Node> gone = new HashSet<>(nodes);
    parts(step.getEnclosingNode()).remove(step);
    Map<PCollection<?>, Node> producers = producers();
    producers.values().removeIf(gone::contains);
    producerInputs().keySet().removeIf(collection -> !producers.containsKey(collection));
    Collection<?> instances =
        (Collection<?>)
            Objects.requireNonNull(
                Member.call(INSTANCES.type(), "values", INSTANCES.find(pipeline)));
    nodes.forEach(node -> instances.remove(node.getTransform()));
  }

  /**
   * Makes {@code graph} the pipeline's graph until undone. Collections know their pipeline, and
   * runners apply steps to them, so a runner cannot be given a second pipeline instead.
   *
   * @param checkNames whether Beam's check for stable names should see the real graph's names
   */
  public Undo swap(TransformHierarchy graph, boolean checkNames) {
    TransformHierarchy real = transforms();
    Set<String> realNames = names();
    Object realInstances = INSTANCES.get(pipeline, Object.class);
    Object instances = Member.call(realInstances.getClass(), "create", null);
    if (checkNames) {
      Member.call(INSTANCES.type(), "putAll", instances, realInstances);
    }
    Set<String> names = new HashSet<>();
    flatten(graph.getCurrent()).forEach(node -> names.add(node.getFullName()));
    TRANSFORMS.set(pipeline, graph);
    NAMES.set(pipeline, names);
    INSTANCES.set(pipeline, instances);
    return () -> {
      TRANSFORMS.set(pipeline, real);
      NAMES.set(pipeline, realNames);
      INSTANCES.set(pipeline, realInstances);
    };
  }

  /** Makes these the pipeline's own options, which a runner's overrides read. */
  public Undo swap(PipelineOptions options) {
    Member own = Member.of(Pipeline.class, "defaultOptions");
    PipelineOptions real = pipeline.getOptions();
    own.set(pipeline, options);
    return () -> own.set(pipeline, real);
  }

  /** Runs each step's own checks, as {@code Pipeline.run} does first. */
  public void validate() {
    Member.call(Pipeline.class, "validate", pipeline, pipeline.getOptions());
  }

  private TransformHierarchy transforms() {
    return TRANSFORMS.get(pipeline, TransformHierarchy.class);
  }

  @SuppressWarnings("unchecked") // The field's declared type.
  private Set<String> names() {
    return NAMES.get(pipeline, Set.class);
  }

  @SuppressWarnings("unchecked") // The field's declared type.
  private Map<PCollection<?>, Node> producers() {
    return PRODUCERS.get(transforms(), Map.class);
  }

  @SuppressWarnings("unchecked") // The field's declared type.
  private Map<PCollection<?>, PInput> producerInputs() {
    return INPUTS.get(transforms(), Map.class);
  }
}
