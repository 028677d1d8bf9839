package dev.beamlab.views.html;

import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.html.Placement.Area;
import dev.beamlab.views.html.Placement.Line;
import dev.beamlab.views.html.Placement.Placed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * Draws a graph whose composites open in place with no script. Each level is laid out once, all
 * closed, and becomes a CSS grid with a grid line at every coordinate in use. Around each composite
 * lie tracks of no size that grow when it opens. They push the rest aside, and since every link is
 * level or upright, the links stretch and stay joined.
 */
final class HtmlGraph {
  /** The grid lines in one direction. A coordinate that can grow has two, with a track between. */
  private static final class Tracks {
    private final List<Integer> lines = new ArrayList<>();

    Tracks(Set<Integer> used, Set<Integer> growing) {
      lines.addAll(used);
      lines.addAll(growing);
      Collections.sort(lines);
    }

    int before(int position) {
      return lines.indexOf(position) + 1;
    }

    int after(int position) {
      return lines.lastIndexOf(position) + 1;
    }

    String sizes() {
      StringJoiner sizes = new StringJoiner(" ");
      for (int i = 1; i < lines.size(); i++) {
        int size = lines.get(i) - lines.get(i - 1);
        sizes.add(size == 0 ? "auto" : size + "px");
      }
      return sizes.toString();
    }
  }

  private final Markup html;
  private final Level level;
  private final String path;
  private final Placement placement;
  private final Tracks columns;
  private final Tracks rows;

  private HtmlGraph(Markup html, Level level, String path) {
    this.html = html;
    this.level = level;
    this.path = path;
    placement = new Placement(level, box -> Optional.empty());
    List<Area> areas = new ArrayList<>();
    areas.add(new Area(0, 0, placement.size.width(), placement.size.height()));
    placement.lines.forEach(line -> areas.add(line.area()));
    placement.labels.forEach(label -> areas.add(label.area()));
    TreeSet<Integer> widening = new TreeSet<>();
    TreeSet<Integer> deepening = new TreeSet<>();
    for (Placed placed : placement.boxes) {
      areas.add(placed.area());
      placed.stalk().ifPresent(stalk -> areas.add(stalk.area()));
      if (!placed.box().parts().isEmpty()) {
        widening.addAll(List.of(placed.area().left(), placed.area().right()));
        deepening.add(placed.area().bottom());
      }
    }
    TreeSet<Integer> across = new TreeSet<>();
    TreeSet<Integer> down = new TreeSet<>();
    for (Area area : areas) {
      across.addAll(List.of(area.left(), area.right()));
      down.addAll(List.of(area.top(), area.bottom()));
    }
    columns = new Tracks(across, widening);
    rows = new Tracks(down, deepening);
  }

  static void draw(Markup html, StepGraph graph) {
    html.include("style", "graph.css").open("div", "class", "bl-graph");
    new HtmlGraph(html, new Level(graph.steps(), graph.edges()), "").drawLevel();
    html.close().include("script", "graph.js");
  }

  private void drawLevel() {
    html.open("div", "class", "bl-level", "style", "--g:" + rows.sizes() + "/" + columns.sizes());
    placement.boxes.forEach(this::drawBox);
    placement.lines.forEach(line -> drawLine(line, ""));
    for (Placement.Label label : placement.labels) {
      String text = label.text();
      html.element("div", text, "class", "bl-type", "title", text, "style", within(label.area()));
    }
    html.close();
  }

  private void drawBox(Placed placed) {
    Box box = placed.box();
    Area area = placed.area();
    String name = path + box.name();
    if (box.parts().isEmpty()) {
      html.open("div", "class", "bl-step", "data-step", name, "style", within(area));
      drawHeader("div", box, name);
    } else {
      String whenOpen =
          span(
              rows.after(area.top()),
              columns.before(area.left()),
              rows.after(area.bottom()),
              columns.after(area.right()));
      html.open("details", "class", "bl-step bl-composite", "data-step", name)
          .with("open", box.open() ? "open" : "", "style", within(area) + ";--o:" + whenOpen);
      drawHeader("summary", box, name);
      new HtmlGraph(html, level.inside(box), name + "/").drawLevel();
    }
    html.close();
    placed.stalk().ifPresent(stalk -> drawLine(stalk, " bl-stalk"));
  }

  private void drawHeader(String tag, Box box, String fullName) {
    html.open(tag, "title", fullName).element("div", box.name(), "class", "bl-name");
    if (!box.note().isEmpty()) {
      html.element("small", box.note());
    }
    html.close();
  }

  private void drawLine(Line line, String more) {
    Area area = line.area();
    boolean upright = area.left() == area.right();
    int top = upright ? rows.before(area.top()) : rows.after(area.top());
    int left = columns.after(area.left());
    html.element(
        "i",
        "",
        "class",
        (upright ? "bl-v" : "bl-h")
            + (line.dashed() ? " bl-side" : "")
            + (line.arrow() ? " bl-arrow" : "")
            + more,
        "style",
        "--a:"
            + span(
                top,
                left,
                upright ? rows.after(area.bottom()) : top,
                upright ? left : columns.after(area.right())));
  }

  /** Places something between the tracks that grow, so that it keeps its size. */
  private String within(Area area) {
    return "--a:"
        + span(
            rows.after(area.top()),
            columns.after(area.left()),
            rows.before(area.bottom()),
            columns.before(area.right()));
  }

  private static String span(int top, int left, int bottom, int right) {
    return top + "/" + left + "/" + bottom + "/" + right;
  }
}
