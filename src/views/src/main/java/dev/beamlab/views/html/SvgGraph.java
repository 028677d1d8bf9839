package dev.beamlab.views.html;

import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.html.Placement.Area;
import dev.beamlab.views.html.Placement.Line;
import dev.beamlab.views.html.Placement.Size;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Draws a graph as a still picture, with the composites open that were asked for. */
final class SvgGraph {
  private static final int MARGIN = 8;

  private final Map<Integer, SvgGraph> opened = new HashMap<>();
  private final Placement placement;

  private SvgGraph(Level level) {
    placement = new Placement(level, box -> open(level, box));
  }

  static void draw(Markup markup, StepGraph graph) {
    SvgGraph top = new SvgGraph(new Level(graph.steps(), graph.edges()));
    Svg svg = new Svg(markup, top.placement.size.width(), top.placement.size.height(), "Steps");
    top.draw(svg);
    svg.end();
  }

  private Optional<Size> open(Level level, Box box) {
    if (!box.open() || box.parts().isEmpty()) {
      return Optional.empty();
    }
    SvgGraph inside = new SvgGraph(level.inside(box));
    opened.put(box.id(), inside);
    Size parts = inside.placement.size;
    int width = Math.max(parts.width() + 2 * MARGIN, Placement.widthFor(box.name()));
    return Optional.of(new Size(width / 4 * 4, header(box) + parts.height()));
  }

  private void draw(Svg svg) {
    for (Placement.Placed placed : placement.boxes) {
      drawBox(svg, placed.box(), placed.area());
      placed.stalk().ifPresent(stalk -> drawLine(svg, stalk));
    }
    placement.lines.forEach(line -> drawLine(svg, line));
    for (Placement.Label label : placement.labels) {
      Area area = label.area();
      String text = Placement.fitSmall(label.text(), area.right() - area.left());
      svg.small(area.middle(), area.top() + 12, Svg.Anchor.MIDDLE, text);
    }
  }

  private void drawBox(Svg svg, Box box, Area area) {
    int width = area.right() - area.left();
    SvgGraph inside = opened.get(box.id());
    svg.frame(
        area.left(),
        area.top(),
        width,
        area.bottom() - area.top(),
        box.parts().isEmpty() ? Svg.GREY : Svg.colour(0),
        box.name());
    svg.text(area.middle(), area.top() + 18, Svg.Anchor.MIDDLE, Placement.fit(box.name(), width));
    svg.small(area.middle(), area.top() + 35, Svg.Anchor.MIDDLE, box.note());
    if (inside != null) {
      svg.shifted(
          area.middle() - inside.placement.size.width() / 2,
          area.top() + header(box),
          () -> inside.draw(svg));
    }
  }

  private static void drawLine(Svg svg, Line line) {
    Area area = line.area();
    svg.line(area.left(), area.top(), area.right(), area.bottom(), Svg.GREY, line.dashed());
    if (line.arrow()) {
      double x = area.left();
      double y = area.bottom();
      svg.polygon(Svg.GREY, 1, x - 4, y - 7, x + 4, y - 7, x, y);
    }
  }

  private static int header(Box box) {
    return Placement.HEADER + (box.note().isEmpty() ? 0 : Placement.NOTE);
  }
}
