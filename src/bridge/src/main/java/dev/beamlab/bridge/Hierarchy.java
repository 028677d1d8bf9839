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
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.vendor.guava.v32_1_2_jre.com.google.common.collect.ArrayListMultimap;
import org.apache.beam.vendor.guava.v32_1_2_jre.com.google.common.collect.Multimap;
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

  private static final PrivateNames BEAM = new PrivateNames("org.apache.beam.sdk.");
  private static final Member<TransformHierarchy> TRANSFORMS =
      BEAM.declare("Pipeline", "TransformHierarchy transforms");
  private static final Member<Set<String>> NAMES = BEAM.declare("Pipeline", "Set usedFullNames");
  private static final Member<Multimap<String, PTransform<?, ?>>> INSTANCES =
      BEAM.declare("Pipeline", "Multimap instancePerName");
  private static final Member<PipelineOptions> OPTIONS =
      BEAM.declare("Pipeline", "PipelineOptions defaultOptions");
  private static final Member<Void> VALIDATE =
      BEAM.declare("Pipeline", "void validate(PipelineOptions)");
  private static final Member<Object> PIPELINE_NOTE =
      BEAM.declare("Pipeline", "Object " + Overlay.NOTE);
  private static final Member<Object> COLLECTION_NOTE =
      BEAM.declare("values.PCollection", "Object " + Overlay.NOTE);
  private static final Member<Boolean> FINISHED =
      BEAM.declare("values.PValueBase", "boolean finishedSpecifying");
  private static final Member<Map<PCollection<?>, Node>> PRODUCERS =
      BEAM.declare("runners.TransformHierarchy", "Map producers");
  private static final Member<Map<PCollection<?>, PInput>> INPUTS =
      BEAM.declare("runners.TransformHierarchy", "Map producerInput");
  private static final Member<List<Node>> PARTS =
      BEAM.declare("runners.TransformHierarchy$Node", "List parts");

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
  public static List<Node> parts(Node node) {
    return PARTS.get(node);
  }

  /** A node and everything inside it, in the order they were applied. */
  public static List<Node> flatten(Node node) {
    List<Node> nodes = new ArrayList<>(List.of(node));
    parts(node).forEach(part -> nodes.addAll(flatten(part)));
    return nodes;
  }

  /** The composite being expanded, or the root between two steps. */
  public Node current() {
    return TRANSFORMS.get(pipeline).getCurrent();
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
      if (!FINISHED.get(collection)) {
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
    Set<String> used = NAMES.get(pipeline);
    names.forEach(used::remove);
    return () -> used.addAll(names);
  }

  /** Keeps others from taking the names of a step and its parts. */
  public void takeNames(Node step) {
    flatten(step).forEach(node -> NAMES.get(pipeline).add(node.getFullName()));
  }

  /** Whether a collection can still be given a coder. */
  public boolean isOpen(PCollection<?> collection) {
    return !FINISHED.get(collection);
  }

  /** Takes a top-level step out of the graph, all but its names. */
  public void remove(Node step) {
    List<Node> nodes = flatten(step);
    Set<Node> gone = new HashSet<>(nodes);
    parts(step.getEnclosingNode()).remove(step);
    Map<PCollection<?>, Node> producers = producers();
    producers.values().removeIf(gone::contains);
    producerInputs().keySet().removeIf(collection -> !producers.containsKey(collection));
    Collection<?> instances = INSTANCES.get(pipeline).values();
    nodes.forEach(node -> instances.remove(node.getTransform()));
  }

  /**
   * Makes {@code graph} the pipeline's graph until undone. Collections know their pipeline, and
   * runners apply steps to them, so a runner cannot be given a second pipeline instead.
   *
   * @param checkNames whether Beam's check for stable names should see the real graph's names
   */
  public Undo swap(TransformHierarchy graph, boolean checkNames) {
    TransformHierarchy real = TRANSFORMS.get(pipeline);
    Set<String> realNames = NAMES.get(pipeline);
    Multimap<String, PTransform<?, ?>> realInstances = INSTANCES.get(pipeline);
    Set<String> names = new HashSet<>();
    flatten(graph.getCurrent()).forEach(node -> names.add(node.getFullName()));
    TRANSFORMS.set(pipeline, graph);
    NAMES.set(pipeline, names);
    INSTANCES.set(
        pipeline,
        checkNames ? ArrayListMultimap.create(realInstances) : ArrayListMultimap.create());
    return () -> {
      TRANSFORMS.set(pipeline, real);
      NAMES.set(pipeline, realNames);
      INSTANCES.set(pipeline, realInstances);
    };
  }

  /** Makes these the pipeline's own options, which a runner's overrides read. */
  public Undo swap(PipelineOptions options) {

    PipelineOptions real = pipeline.getOptions();
    OPTIONS.set(pipeline, options);
    return () -> OPTIONS.set(pipeline, real);
  }

  /** Runs each step's own checks, as {@code Pipeline.run} does first. */
  public void validate() {
    VALIDATE.call(pipeline, pipeline.getOptions());
  }

  private Map<PCollection<?>, Node> producers() {
    return PRODUCERS.get(TRANSFORMS.get(pipeline));
  }

  private Map<PCollection<?>, PInput> producerInputs() {
    return INPUTS.get(TRANSFORMS.get(pipeline));
  }
}
