package dev.beamlab.views.text;

import dev.beamlab.views.Timeline;
import dev.beamlab.views.Timeline.Kind;
import dev.beamlab.views.Timeline.Mark;
import dev.beamlab.views.Timeline.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Draws a timeline a row to a line: the clock, a lane of event time, and what happened. */
final class TextTimeline {
  private static final String CLOCK = "clock";

  private TextTimeline() {}

  static List<String> lines(Timeline timeline, int width) {
    int margin =
        2
            + timeline.rows().stream()
                .mapToInt(r -> r.clock().length())
                .reduce(CLOCK.length(), Math::max);
    Ruler ruler =
        new Ruler(timeline.axis(), Math.max(20, Math.min(60, (width - margin) * 2 / 5)) | 1);
    String indent = " ".repeat(margin);
    List<String> lines = new ArrayList<>();
    lines.add(Text.safe(timeline.title()));
    lines.add(indent + timeline.axis().title());
    lines.add(indent + ruler.labels());
    lines.add(Text.padRight(CLOCK, margin) + ruler.line());
    for (Row row : timeline.rows()) {
      String line =
          Text.padRight(row.clock(), margin)
              + lane(timeline, row, ruler)
              + "  "
              + Text.safe(row.caption());
      lines.add(Text.cut(line.stripTrailing(), width));
    }
    for (boolean panes : List.of(false, true)) {
      timeline.kinds().stream()
          .filter(kind -> kind.isPane() == panes)
          .map(kind -> (panes ? "[" + symbol(kind) + ")" : symbol(kind)) + " " + kind.noun())
          .reduce((a, b) -> a + "   " + b)
          .ifPresent(lines::add);
    }
    timeline.notes().forEach(note -> lines.addAll(Text.wrap(Text.safe(note), width)));
    return lines;
  }

  private static String lane(Timeline timeline, Row row, Ruler ruler) {
    char[] lane = new char[ruler.width()];
    Arrays.fill(lane, ' ');
    Arrays.fill(lane, 0, ruler.column((double) row.watermark()), '.');
    if (timeline.bounds().size() <= ruler.width() / 3) {
      timeline.bounds().forEach(bound -> lane[ruler.column((double) bound)] = '|');
    }
    // In a busy row, what is rarer is drawn over what is common.
    List<Kind> layers = List.of(Kind.WATERMARK, Kind.ELEMENT, Kind.LATE, Kind.DROPPED);
    for (Mark mark :
        row.marks().stream().sorted(Comparator.comparing(m -> layers.indexOf(m.kind()))).toList()) {
      int from = ruler.column((double) mark.from());
      int to = ruler.column((double) mark.to());
      Arrays.fill(lane, from, to + 1, symbol(mark.kind()).charAt(0));
      if (to > from + 1) {
        lane[from] = '[';
        lane[to] = ')';
      }
    }
    return new String(lane);
  }

  private static String symbol(Kind kind) {
    return switch (kind) {
      case ELEMENT -> "o";
      case LATE -> "!";
      case DROPPED -> "x";
      case WATERMARK -> ">";
      case EARLY_PANE -> "-";
      case ON_TIME_PANE -> "=";
      case LATE_PANE -> "+";
      case OUTPUT -> "*";
    };
  }
}
