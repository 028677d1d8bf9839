package dev.beamlab.views.html;

import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The few shapes that pictures are made of. Text takes the colour of the page's own. */
final class Svg {
  static final String GREY = "#8a8a8a";

  /** Mid tones, which stand out on white and on black, led by those that most eyes tell apart. */
  private static final List<String> COLOURS =
      List.of(
          "#3584e4", "#e8800c", "#1fa187", "#d6569b", "#9a6fe0", "#b5a000", "#e04f4f", "#3bb3d1");

  /** Which part of a text lies at its position. */
  enum Anchor {
    START,
    MIDDLE,
    END
  }

  private final Markup out;

  /** Starts a picture that shrinks to fit its page. {@code about} is for screen readers. */
  Svg(Markup out, int width, int height, String about) {
    this.out = out;
    out.open("svg", "xmlns", "http://www.w3.org/2000/svg", "role", "img", "aria-label", about)
        .with("width", width, "height", height, "viewBox", "0 0 " + width + " " + height)
        .with("fill", "currentColor", "font-family", "system-ui,sans-serif", "font-size", 13);
  }

  static String colour(int index) {
    return COLOURS.get(index % COLOURS.size());
  }

  /** About how wide the widest of these texts is drawn. */
  static int widest(List<String> texts) {
    return (int) Math.ceil(7.5 * texts.stream().mapToInt(Text::width).max().orElse(0));
  }

  static String fit(String text, int letters) {
    return Text.cut(Text.safe(text), letters);
  }

  void heading(String text) {
    write(2, 16, Anchor.START, fit(text, 90), "font-size", 14, "font-weight", 600);
  }

  void end() {
    out.close();
  }

  void shifted(int x, int y, Runnable drawing) {
    out.open("g", "transform", "translate(" + x + " " + y + ")");
    drawing.run();
    out.close();
  }

  void text(double x, double y, Anchor anchor, String text) {
    write(x, y, anchor, text);
  }

  void small(double x, double y, Anchor anchor, String text) {
    write(x, y, anchor, text, "font-size", 11.5, "opacity", ".8");
  }

  void line(double x1, double y1, double x2, double y2, String colour, boolean dashed) {
    out.open("line", "x1", x1, "y1", y1, "x2", x2, "y2", y2, "stroke", colour)
        .with("stroke-width", 1.5, "stroke-dasharray", dashed ? "5 4" : "")
        .close();
  }

  /** A line that guides the eye and is no part of the data. */
  void rule(double x1, double y1, double x2, double y2) {
    out.open("line", "x1", x1, "y1", y1, "x2", x2, "y2", y2)
        .with("stroke", GREY, "opacity", ".3")
        .close();
  }

  /** Joins points, given as x and y in turn. */
  void polyline(String colour, double... points) {
    out.open("polyline", "points", join(points), "fill", "none", "stroke", colour)
        .with("stroke-width", 2, "stroke-linejoin", "round")
        .close();
  }

  void polygon(String colour, double opacity, double... points) {
    out.open("polygon", "points", join(points), "fill", colour, "opacity", share(opacity)).close();
  }

  void rectangle(double x, double y, double width, double height, String colour, String tip) {
    out.open("rect", "x", x, "y", y, "width", width, "height", height, "fill", colour);
    endWith(tip);
  }

  void frame(double x, double y, double width, double height, String colour, String tip) {
    out.open("rect", "x", x, "y", y, "width", width, "height", height, "rx", 5)
        .with("fill", colour, "fill-opacity", ".1", "stroke", colour);
    endWith(tip);
  }

  void dot(double x, double y, double radius, String colour, double opacity, String tip) {
    out.open("circle", "cx", x, "cy", y, "r", radius, "fill", colour, "opacity", share(opacity));
    endWith(tip);
  }

  private void endWith(String tip) {
    if (!tip.isEmpty()) {
      out.element("title", tip);
    }
    out.close();
  }

  private void write(double x, double y, Anchor anchor, String text, Object... style) {
    if (!text.isEmpty()) {
      String side = anchor == Anchor.START ? "" : anchor.name().toLowerCase(Locale.ROOT);
      out.open("text", "x", x, "y", y, "text-anchor", side).with(style);
      out.text(Text.safe(text)).close();
    }
  }

  private static String share(double opacity) {
    return opacity == 1 ? "" : Double.toString(opacity);
  }

  private static String join(double[] coordinates) {
    StringJoiner text = new StringJoiner(" ");
    for (double coordinate : coordinates) {
      text.add(Markup.number(coordinate));
    }
    return text.toString();
  }
}
