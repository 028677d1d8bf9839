package dev.beamlab.views.text;

import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Writes a graph in Graphviz's language, with each open composite as a cluster. */
public final class Dot {
  private final StringBuilder out = new StringBuilder();
  private final Map<Integer, Integer> shownAs = new HashMap<>();

  private Dot() {}

  public static String of(StepGraph graph) {
    Dot dot = new Dot();
    dot.out.append("digraph pipeline {\n  node [shape=box, style=rounded];\n");
    graph.steps().forEach(step -> dot.write(step, "  "));
    Set<String> edges = new LinkedHashSet<>();
    for (Edge edge : graph.edges()) {
      int from = dot.shownAs.getOrDefault(edge.from(), edge.from());
      int to = dot.shownAs.getOrDefault(edge.to(), edge.to());
      if (from != to) {
        String style = edge.side() ? ", style=dashed" : "";
        edges.add(
            "  n" + from + " -> n" + to + " [label=" + label(edge.type(), "") + style + "];\n");
      }
    }
    return dot.out + String.join("", edges) + "}\n";
  }

  private void write(Box box, String indent) {
    String label = "label=" + label(box.name(), box.note());
    if (box.open() && !box.parts().isEmpty()) {
      out.append(indent + "subgraph cluster" + box.id() + " {\n" + indent + "  " + label + ";\n");
      box.parts().forEach(part -> write(part, indent + "  "));
      out.append(indent + "}\n");
    } else {
      out.append(indent + "n" + box.id() + " [" + label + "];\n");
      box.withParts().forEach(part -> shownAs.put(part.id(), box.id()));
    }
  }

  private static String label(String first, String second) {
    return '"' + escape(first) + (second.isEmpty() ? "" : "\\n" + escape(second)) + '"';
  }

  /** Graphviz reads both backslash escapes and HTML entities in a quoted label. */
  private static String escape(String text) {
    return Text.safe(text).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
  }
}
