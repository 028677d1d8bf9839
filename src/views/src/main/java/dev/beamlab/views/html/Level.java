package dev.beamlab.views.html;

import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The steps at the top of a graph, or the parts of one composite, and how they are joined. */
final class Level {
  /** What flows between two of these boxes, from and to anywhere inside them. */
  record Link(int from, int to, boolean side) {}

  private final List<Box> boxes;
  private final List<Edge> touching = new ArrayList<>();
  private final Map<Link, Set<String>> links = new LinkedHashMap<>();

  /** For each box that reads from beyond this level, whether only side inputs. */
  private final Map<Integer, Boolean> inlets = new HashMap<>();

  Level(List<Box> boxes, List<Edge> edges) {
    this.boxes = boxes;
    Map<Integer, Integer> within = new HashMap<>();
    boxes.forEach(box -> box.withParts().forEach(part -> within.put(part.id(), box.id())));
    for (Edge edge : edges) {
      Integer from = within.get(edge.from());
      Integer to = within.get(edge.to());
      if (to != null) {
        touching.add(edge);
        if (from == null) {
          inlets.merge(to, edge.side(), Boolean::logicalAnd);
        } else if (!from.equals(to)) {
          links
              .computeIfAbsent(new Link(from, to, edge.side()), link -> new LinkedHashSet<>())
              .add(edge.type());
        }
      }
    }
  }

  List<Box> boxes() {
    return boxes;
  }

  Level inside(Box composite) {
    return new Level(composite.parts(), touching);
  }

  Set<Link> links() {
    return links.keySet();
  }

  List<Link> linksFrom(int box) {
    return links().stream().filter(link -> link.from() == box).toList();
  }

  String type(Link link) {
    return Text.safe(String.join("; ", Objects.requireNonNull(links.get(link))));
  }

  /** The type on all of a box's links, written once beneath it; empty if they differ. */
  String sharedType(Box box) {
    List<String> types = linksFrom(box.id()).stream().map(this::type).distinct().toList();
    return types.isEmpty() ? Text.safe(box.output()) : types.size() == 1 ? types.get(0) : "";
  }

  boolean hasInlet(Box box) {
    return inlets.containsKey(box.id());
  }

  boolean hasOnlySideInlet(Box box) {
    return inlets.getOrDefault(box.id(), false);
  }
}
