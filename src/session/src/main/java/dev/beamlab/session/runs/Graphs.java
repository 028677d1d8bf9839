package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import dev.beamlab.views.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PValues;

/** Makes the picture of a slice. Nothing runs. */
public final class Graphs {
  private final Slice slice;
  private final Predicate<Node> open;
  private final Map<Node, Integer> ids = new HashMap<>();
  private final List<Edge> edges = new ArrayList<>();

  private Graphs(Slice slice, Predicate<Node> open) {
    this.slice = slice;
    this.open = open;
  }

  /** With composites opened down to {@code depth} levels. */
  public static StepGraph of(Slice slice, int depth) {
    return new Graphs(slice, node -> depth(node) <= depth).draw();
  }

  /** With the composites of these full names opened, and those around them. */
  public static StepGraph of(Slice slice, List<String> opened) {
    List<String> names =
        slice.steps().stream()
            .flatMap(step -> Hierarchy.flatten(step.node()).stream())
            .map(Node::getFullName)
            .toList();
    for (String name : opened) {
      if (!names.contains(name)) {
        throw new SessionError(
            "There is no step named \"" + name + "\".",
            "The steps are %s. Name an inner one as \"Outer/Inner\"."
                .formatted(Step.names(slice.steps())));
      }
    }
    Predicate<Node> open =
        node -> opened.stream().anyMatch(name -> (name + "/").startsWith(node.getFullName() + "/"));
    return new Graphs(slice, open).draw();
  }

  private StepGraph draw() {
    List<Box> boxes = new ArrayList<>();
    for (Step step : slice.steps()) {
      boxes.add(box(step.node(), step.isReplaced() ? "(replaced)" : step.profile()));
    }
    return new StepGraph(boxes, edges);
  }

  private Box box(Node node, String note) {
    int id = ids.size();
    ids.put(node, id);
    List<Box> parts =
        Hierarchy.parts(node).stream().filter(slice::contains).map(part -> box(part, "")).toList();
    if (parts.isEmpty()) {
      Collection<PCollection<?>> sides = sideInputs(node);
      for (PCollection<?> input : node.getInputs().values()) {
        int from = Objects.requireNonNull(ids.get(Step.Producer.of(input).orElseThrow().node()));
        edges.add(new Edge(from, id, Types.elements(input), sides.contains(input)));
      }
    }
    Node parent = node.getEnclosingNode();
    String name =
        node.getFullName().substring(parent.isRootNode() ? 0 : parent.getFullName().length() + 1);
    String output =
        node.getOutputs().values().stream().map(Types::elements).collect(Collectors.joining("; "));
    return new Box(id, name, output, note, open.test(node), parts);
  }

  static Collection<PCollection<?>> sideInputs(Node node) {
    return PValues.fullyExpand(Objects.requireNonNull(node.getTransform()).getAdditionalInputs())
        .values();
  }

  private static int depth(Node node) {
    return node.isRootNode() ? 0 : 1 + depth(node.getEnclosingNode());
  }
}
