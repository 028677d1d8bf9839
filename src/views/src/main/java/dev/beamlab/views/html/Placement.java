package dev.beamlab.views.html;

import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.FixedAlignment;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.LayeringStrategy;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.alg.layered.options.OrderingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeLabelPlacement;
import org.eclipse.elk.core.options.PortConstraints;
import org.eclipse.elk.core.options.PortSide;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkPort;
import org.eclipse.elk.graph.ElkShape;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Where one level's boxes, lines and labels go, in pixels, as ELK lays them out from the top. */
final class Placement {
  /** The room beneath each box for the type of its output. */
  static final int TAIL = 22;

  static final int HEADER = 28;
  static final int NOTE = 16;
  private static final int STALK = 5;
  private static final int INLET = 14;
  private static final ElkPadding PADDING = new ElkPadding(INLET + 2, 4, 2, 4);
  private static final double LETTER = 7.3;
  private static final double SMALL_LETTER = 6.3;

  /** A level wider than this is folded into rows of a few boxes, since pages scroll downwards. */
  private static final int WIDEST = 1500;

  private static final int ABREAST = 6;

  static {
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
  }

  record Size(int width, int height) {}

  /** A rectangle, or with no width or no height, a straight line. */
  record Area(int left, int top, int right, int bottom) {
    int middle() {
      return (left + right) / 2;
    }
  }

  /** One straight piece of a link. An arrow points down, from its lower end. */
  record Line(Area area, boolean dashed, boolean arrow) {}

  record Label(Area area, String text) {}

  /** A box, and the line from it to its label, if it has an output. */
  record Placed(Box box, Area area, Optional<Line> stalk) {}

  final List<Placed> boxes = new ArrayList<>();
  final Set<Line> lines = new LinkedHashSet<>();
  final List<Label> labels = new ArrayList<>();
  final Size size;

  private final Level level;
  private final Map<Integer, ElkNode> nodes = new HashMap<>();
  private final Map<Level.Link, ElkEdge> edges = new LinkedHashMap<>();

  /** Closed boxes are all of one size. {@code opened} gives the size of each of the others. */
  Placement(Level level, Function<Box, Optional<Size>> opened) {
    this.level = level;
    Size closed = closedSize();
    Map<Integer, Size> sizes = new HashMap<>();
    level.boxes().forEach(box -> sizes.put(box.id(), opened.apply(box).orElse(closed)));
    ElkNode graph = layOut(sizes, false);
    if (graph.getWidth() > WIDEST && level.boxes().size() > ABREAST) {
      graph = layOut(sizes, true);
    }
    size = new Size(pixel(graph.getWidth()), pixel(graph.getHeight()));
    level.boxes().forEach(this::readBox);
    edges.forEach(this::readLink);
  }

  /** As much of a name as fits in a box this wide. */
  static String fit(String name, int width) {
    return Text.cut(Text.safe(name), (int) ((width - 24) / LETTER));
  }

  static String fitSmall(String label, int width) {
    return Text.cut(label, (int) (width / SMALL_LETTER));
  }

  static int widthFor(String name) {
    return (int) Math.ceil(Text.width(Text.safe(name)) * LETTER) + 36;
  }

  private Size closedSize() {
    int width = 110;
    boolean notes = false;
    for (Box box : level.boxes()) {
      int small = Math.max(Text.width(level.sharedType(box)), Text.width(box.note()));
      width = Math.max(width, Math.max(widthFor(box.name()), (int) (small * SMALL_LETTER) + 12));
      notes |= !box.note().isEmpty();
    }
    return new Size(Math.min(300, width) / 4 * 4, HEADER + (notes ? NOTE : 0));
  }

  private ElkNode layOut(Map<Integer, Size> sizes, boolean folded) {
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.DIRECTION, Direction.DOWN);
    graph.setProperty(LayeredOptions.PADDING, new ElkPadding(PADDING));
    graph.setProperty(LayeredOptions.CONSIDER_MODEL_ORDER_STRATEGY, OrderingStrategy.PREFER_NODES);
    graph.setProperty(LayeredOptions.NODE_PLACEMENT_BK_FIXED_ALIGNMENT, FixedAlignment.BALANCED);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 16.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 16.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 12.0);
    graph.setProperty(LayeredOptions.SPACING_COMPONENT_COMPONENT, 28.0);
    for (Box box : level.boxes()) {
      Size wanted = Objects.requireNonNull(sizes.get(box.id()));
      ElkNode node = ElkGraphUtil.createNode(graph);
      node.setDimensions(wanted.width(), wanted.height() + TAIL);
      node.setProperty(LayeredOptions.PORT_CONSTRAINTS, PortConstraints.FIXED_SIDE);
      addPort(node, PortSide.SOUTH);
      nodes.put(box.id(), node);
    }
    Map<List<Object>, ElkPort> entries = new HashMap<>();
    for (Level.Link link : level.links()) {
      // Lines that meet at a port look joined, which misleads if one of them also branches.
      boolean branches = level.linksFrom(link.from()).size() > 1;
      ElkPort entry =
          entries.computeIfAbsent(
              List.of(link.to(), link.side(), branches ? link.from() : -1),
              key -> addPort(node(link.to()), PortSide.NORTH));
      edges.put(link, ElkGraphUtil.createSimpleEdge(node(link.from()).getPorts().get(0), entry));
    }
    for (Box box : level.boxes()) {
      if (level.sharedType(box).isEmpty()) {
        edges.forEach((link, edge) -> label(link, edge, box));
      }
    }
    if (folded) {
      fold(graph);
    }
    if (nodes.size() == 1) {
      // Most composites hold one part, and starting ELK for each would take most of the time.
      ElkNode only = graph.getChildren().get(0);
      only.setLocation(PADDING.left, PADDING.top);
      graph.setDimensions(
          only.getWidth() + PADDING.getHorizontal(), only.getHeight() + PADDING.getVertical());
    } else {
      new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());
    }
    return graph;
  }

  private void label(Level.Link link, ElkEdge edge, Box source) {
    if (link.from() == source.id()) {
      ElkLabel label = ElkGraphUtil.createLabel(level.type(link), edge);
      label.setDimensions(Math.min(300, Text.width(label.getText()) * SMALL_LETTER + 8), NOTE);
      label.setProperty(LayeredOptions.EDGE_LABELS_PLACEMENT, EdgeLabelPlacement.CENTER);
    }
  }

  private static ElkPort addPort(ElkNode node, PortSide side) {
    ElkPort port = ElkGraphUtil.createPort(node);
    port.setProperty(LayeredOptions.PORT_SIDE, side);
    return port;
  }

  /** Puts each box in the first row with room that lies below all it reads from. */
  private void fold(ElkNode graph) {
    Map<Integer, Integer> rows = new HashMap<>();
    Map<Integer, Integer> taken = new HashMap<>();
    for (Box box : level.boxes()) {
      int row =
          level.links().stream()
              .filter(link -> link.to() == box.id())
              .mapToInt(link -> rows.getOrDefault(link.from(), 0) + 1)
              .max()
              .orElse(0);
      while (taken.merge(row, 1, Integer::sum) > ABREAST) {
        row++;
      }
      rows.put(box.id(), row);
      // ELK reads the rows off these positions, so no box may reach the next.
      node(box.id()).setY(row * 1e6);
    }
    graph.setProperty(LayeredOptions.LAYERING_STRATEGY, LayeringStrategy.INTERACTIVE);
    graph.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.SIMPLE);
  }

  private void readBox(Box box) {
    Area whole = area(node(box.id()));
    Area area = new Area(whole.left(), whole.top(), whole.right(), whole.bottom() - TAIL);
    int x = area.middle();
    String type = level.sharedType(box);
    List<Level.Link> out = level.linksFrom(box.id());
    boolean dashed = !out.isEmpty() && out.stream().allMatch(Level.Link::side);
    int labelTop = area.bottom() + STALK;
    if (!type.isEmpty()) {
      labels.add(new Label(new Area(area.left(), labelTop, area.right(), whole.bottom()), type));
    } else if (!out.isEmpty()) {
      lines.add(new Line(new Area(x, labelTop, x, whole.bottom()), dashed, false));
    }
    if (level.hasInlet(box)) {
      boolean side = level.hasOnlySideInlet(box);
      int at = node(box.id()).getPorts().size() > 1 ? area.right() - 8 : x;
      lines.add(new Line(new Area(at, area.top() - INLET + 2, at, area.top()), side, true));
    }
    Line stalk = new Line(new Area(x, area.bottom(), x, labelTop), false, false);
    boxes.add(
        new Placed(
            box, area, type.isEmpty() && out.isEmpty() ? Optional.empty() : Optional.of(stalk)));
  }

  private void readLink(Level.Link link, ElkEdge edge) {
    ElkEdgeSection route = edge.getSections().get(0);
    List<int[]> points = new ArrayList<>();
    points.add(new int[] {pixel(route.getStartX()), pixel(route.getStartY())});
    route.getBendPoints().forEach(b -> points.add(new int[] {pixel(b.getX()), pixel(b.getY())}));
    points.add(new int[] {pixel(route.getEndX()), pixel(route.getEndY())});
    for (int i = 1; i < points.size(); i++) {
      int[] a = points.get(i - 1);
      int[] b = points.get(i);
      boolean upright = a[1] != b[1];
      Area area =
          upright
              ? new Area(b[0], Math.min(a[1], b[1]), b[0], Math.max(a[1], b[1]))
              : new Area(Math.min(a[0], b[0]), a[1], Math.max(a[0], b[0]), a[1]);
      if (upright || a[0] != b[0]) {
        lines.add(new Line(area, link.side(), i == points.size() - 1));
      }
    }
    edge.getLabels().forEach(label -> labels.add(new Label(area(label), label.getText())));
  }

  private ElkNode node(int id) {
    return Objects.requireNonNull(nodes.get(id));
  }

  private static Area area(ElkShape shape) {
    int left = pixel(shape.getX());
    int top = pixel(shape.getY());
    return new Area(left, top, left + pixel(shape.getWidth()), top + pixel(shape.getHeight()));
  }

  private static int pixel(double position) {
    return (int) Math.round(position);
  }
}
