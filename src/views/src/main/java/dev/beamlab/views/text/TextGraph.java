package dev.beamlab.views.text;

import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Draws a step on each line, as version control draws commits: a step's output runs down a lane of
 * its own until the last step that reads it.
 */
final class TextGraph {
  private static final int FREE = -1;

  private record Row(Box box, int depth) {
    boolean isHeading() {
      return box.open() && !box.parts().isEmpty();
    }

    String label() {
      return "  ".repeat(depth) + Text.safe(box.name()) + (isHeading() ? ":" : "");
    }
  }

  private final List<Row> rows = new ArrayList<>();
  private final Map<Integer, Integer> shownAs = new HashMap<>();

  /** For each box, the boxes it reads, and whether only as a side input. */
  private final Map<Integer, Map<Integer, Boolean>> inputs = new HashMap<>();

  private final Map<Integer, Set<Integer>> readers = new HashMap<>();
  private final List<Integer> lanes = new ArrayList<>();

  private TextGraph(StepGraph graph) {
    graph.steps().forEach(step -> add(step, 0));
    for (Edge edge : graph.edges()) {
      int from = Objects.requireNonNull(shownAs.get(edge.from()));
      int to = Objects.requireNonNull(shownAs.get(edge.to()));
      if (from != to) {
        inputs
            .computeIfAbsent(to, id -> new HashMap<>())
            .merge(from, edge.side(), (a, b) -> a && b);
        readers.computeIfAbsent(from, id -> new HashSet<>()).add(to);
      }
    }
  }

  static List<String> lines(StepGraph graph, int width) {
    if (graph.steps().isEmpty()) {
      return List.of("No steps yet.");
    }
    TextGraph drawing = new TextGraph(graph);
    List<String> tracks = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (Row row : drawing.rows) {
      tracks.add(drawing.draw(row));
      gaps.add(drawing.openLanes());
    }
    int left = tracks.stream().mapToInt(String::length).max().orElse(0);
    int middle = drawing.rows.stream().mapToInt(row -> Text.width(row.label())).max().orElse(0);
    middle = Math.min(middle, Math.max(20, (width - left) * 3 / 5));
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < tracks.size(); i++) {
      Row row = drawing.rows.get(i);
      String detail = row.isHeading() ? "" : row.box().output();
      String line =
          Text.padRight(tracks.get(i), left + 2)
              + Text.padRight(Text.cut(row.label(), middle), middle + 2)
              + Text.safe((detail + "  " + row.box().note()).strip());
      lines.add(Text.cut(line.stripTrailing(), width));
      if (!row.isHeading() && i < tracks.size() - 1) {
        lines.add(Text.cut(gaps.get(i), width));
      }
    }
    return lines;
  }

  private void add(Box box, int depth) {
    Row row = new Row(box, depth);
    rows.add(row);
    if (row.isHeading()) {
      box.parts().forEach(part -> add(part, depth + 1));
    } else {
      box.withParts().forEach(part -> shownAs.put(part.id(), box.id()));
    }
  }

  private String draw(Row row) {
    int id = row.box().id();
    TreeMap<Integer, Character> marks = new TreeMap<>();
    Map<Integer, Boolean> sides = new HashMap<>();
    int own = FREE;
    if (!row.isHeading()) {
      for (int lane = 0; lane < lanes.size(); lane++) {
        Boolean side = inputs.getOrDefault(id, Map.of()).get(lanes.get(lane));
        if (side != null) {
          Set<Integer> waiting = Objects.requireNonNull(readers.get(lanes.get(lane)));
          waiting.remove(id);
          marks.put(lane, waiting.isEmpty() ? '\'' : '+');
          sides.put(lane, side);
          own = own == FREE && waiting.isEmpty() && !side ? lane : own;
        }
      }
      own = own == FREE ? freeLane() : own;
      marks.put(own, row.box().parts().isEmpty() ? 'o' : '*');
    }
    StringBuilder track = new StringBuilder();
    for (int lane = 0; lane < lanes.size(); lane++) {
      char link = link(lane, own, sides);
      boolean crossed = link != ' ' && link(lane - 1, own, sides) != ' ';
      track.append(marks.getOrDefault(lane, lanes.get(lane) != FREE ? '|' : crossed ? link : ' '));
      track.append(link);
    }
    marks.forEach((lane, mark) -> lanes.set(lane, mark == '+' ? lanes.get(lane) : FREE));
    if (own != FREE && readers.containsKey(id)) {
      lanes.set(own, id);
    }
    return track.toString().stripTrailing();
  }

  /** What joins {@code lane} to the next: a line if a main input crosses, dots for a side input. */
  private static char link(int lane, int own, Map<Integer, Boolean> sides) {
    List<Boolean> crossing =
        sides.entrySet().stream()
            .filter(in -> Math.min(in.getKey(), own) <= lane && lane < Math.max(in.getKey(), own))
            .map(Map.Entry::getValue)
            .toList();
    return crossing.isEmpty() ? ' ' : crossing.contains(false) ? '-' : '.';
  }

  private String openLanes() {
    StringBuilder track = new StringBuilder();
    lanes.forEach(lane -> track.append(lane == FREE ? "  " : "| "));
    return track.toString().stripTrailing();
  }

  private int freeLane() {
    if (!lanes.contains(FREE)) {
      lanes.add(FREE);
    }
    return lanes.indexOf(FREE);
  }
}
