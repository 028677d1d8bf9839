package dev.beamlab.views.html;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Timeline;
import dev.beamlab.views.Timeline.Kind;
import dev.beamlab.views.Timeline.Mark;
import dev.beamlab.views.Timeline.Row;
import dev.beamlab.views.html.Svg.Anchor;
import dev.beamlab.views.text.Text;
import java.util.List;
import java.util.stream.DoubleStream;

/** Draws a timeline. The watermark is a staircase, and all that it has passed is shaded. */
final class SvgTimeline {
  private static final int WIDTH = 940;
  private static final int LEFT = 84;
  private static final int RIGHT = 560;
  private static final int TOP = 70;

  private final Timeline timeline;
  private final Svg svg;
  private final int rowHeight;
  private final int bottom;

  private SvgTimeline(Markup markup, Timeline timeline) {
    this.timeline = timeline;
    rowHeight = timeline.rows().size() > 24 ? 17 : 23;
    bottom = TOP + rowHeight * timeline.rows().size();
    List<String> notes =
        timeline.notes().stream().flatMap(note -> Text.wrap(note, 135).stream()).toList();
    svg = new Svg(markup, WIDTH, bottom + 36 + 17 * notes.size(), timeline.title());
    for (int i = 0; i < notes.size(); i++) {
      svg.small(2, bottom + 46 + 17 * i, Anchor.START, notes.get(i));
    }
  }

  static void draw(Markup markup, Timeline timeline) {
    SvgTimeline drawing = new SvgTimeline(markup, timeline);
    drawing.drawAxes();
    drawing.drawWatermark();
    drawing.drawRows();
    drawing.drawLegend();
    drawing.svg.end();
  }

  private void drawAxes() {
    svg.heading(timeline.title());
    svg.small((LEFT + RIGHT) / 2.0, TOP - 30, Anchor.MIDDLE, timeline.axis().title() + " →");
    svg.small(2, TOP - 30, Anchor.START, "processing");
    svg.small(2, TOP - 16, Anchor.START, "time ↓");
    svg.line(LEFT, TOP, RIGHT, TOP, Svg.GREY, false);
    for (Axis.Tick tick : timeline.axis().ticks(6)) {
      double x = across(tick.value());
      svg.line(x, TOP - 5, x, TOP, Svg.GREY, false);
      svg.small(x, TOP - 10, Anchor.MIDDLE, tick.label());
    }
    for (long bound : timeline.bounds()) {
      svg.line(across((double) bound), TOP, across((double) bound), bottom, Svg.GREY, true);
    }
  }

  private void drawWatermark() {
    DoubleStream.Builder stairs = DoubleStream.builder().add(LEFT).add(TOP);
    double x = LEFT;
    for (int i = 0; i < timeline.rows().size(); i++) {
      double next = across((double) timeline.rows().get(i).watermark());
      stairs.add(x).add(middle(i)).add(next).add(middle(i));
      x = next;
    }
    double[] line = stairs.add(x).add(bottom).build().toArray();
    String colour = colour(Kind.WATERMARK);
    svg.polygon(
        colour,
        0.13,
        DoubleStream.concat(DoubleStream.of(line), DoubleStream.of(LEFT, bottom)).toArray());
    svg.polyline(colour, line);
  }

  private void drawRows() {
    for (int i = 0; i < timeline.rows().size(); i++) {
      Row row = timeline.rows().get(i);
      double y = middle(i);
      svg.rule(LEFT, y + rowHeight / 2.0, WIDTH, y + rowHeight / 2.0);
      svg.small(LEFT - 12, y + 4, Anchor.END, row.clock());
      svg.text(RIGHT + 16, y + 4, Anchor.START, Svg.fit(row.caption(), 52));
      // Panes go first, so that elements in the same row lie on top.
      for (boolean panes : List.of(true, false)) {
        for (Mark mark : row.marks()) {
          if (mark.kind().isPane() == panes && mark.kind() != Kind.WATERMARK) {
            drawMark(
                mark.kind(),
                across((double) mark.from()),
                across((double) mark.to()),
                y,
                mark.text());
          }
        }
      }
    }
  }

  private void drawLegend() {
    double x = 4;
    for (Kind kind : timeline.kinds()) {
      double from = kind.isPane() || kind == Kind.WATERMARK ? x : x + 9;
      drawMark(kind, from, x + 18, bottom + 20, "");
      svg.small(x + 23, bottom + 24, Anchor.START, kind.noun());
      x += 28 + Svg.widest(List.of(kind.noun()));
    }
  }

  private void drawMark(Kind kind, double from, double to, double y, String tip) {
    String colour = colour(kind);
    if (kind.isPane()) {
      svg.rectangle(from + 1, y - 5, Math.max(3, to - from - 2), 10, colour, tip);
    } else if (kind == Kind.WATERMARK) {
      svg.polyline(colour, from, y, to, y);
    } else if (kind == Kind.DROPPED) {
      svg.polyline(colour, from - 5, y - 5, from + 5, y + 5);
      svg.polyline(colour, from - 5, y + 5, from + 5, y - 5);
    } else {
      svg.dot(from, y, 4.5, colour, 1, tip);
    }
  }

  private static String colour(Kind kind) {
    return Svg.colour(
        switch (kind) {
          case ELEMENT -> 0;
          case LATE, LATE_PANE -> 1;
          case ON_TIME_PANE, OUTPUT -> 2;
          case WATERMARK -> 4;
          case DROPPED -> 6;
          case EARLY_PANE -> 7;
        });
  }

  private double middle(int row) {
    return TOP + rowHeight * (row + 0.5);
  }

  private double across(double time) {
    return LEFT + timeline.axis().fraction(time) * (RIGHT - LEFT);
  }
}
