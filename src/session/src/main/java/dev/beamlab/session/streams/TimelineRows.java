package dev.beamlab.session.streams;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Timeline.Kind;
import dev.beamlab.views.Timeline.Mark;
import dev.beamlab.views.Timeline.Row;
import dev.beamlab.views.Times;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives each happening a row of its own, or if they are many, each stretch of processing time. */
final class TimelineRows {
  private static final int MOST_ALONE = 60;
  private static final int STRETCHES = 24;

  /** Marks closer than this share of the axis look like one. */
  private static final int PLACES = 80;

  private TimelineRows() {}

  static List<Row> of(List<TimelineMark> all, Axis axis) {
    List<Row> rows = new ArrayList<>();
    long clock = -1;
    for (List<TimelineMark> group : groups(all)) {
      TimelineMark last = group.get(group.size() - 1);
      Map<List<Object>, Mark> marks = new LinkedHashMap<>();
      for (TimelineMark happening : group) {
        Mark mark = happening.mark();
        if (mark.kind() != Kind.WATERMARK || happening.watermark() == last.watermark()) {
          marks.putIfAbsent(
              List.of(mark.kind(), place(mark.from(), axis), place(mark.to(), axis)), mark);
        }
      }
      // Two or three digits are enough to tell rows apart.
      long now = last.clock() - last.clock() % (last.clock() < 1000 ? 10 : 100);
      String label = now == clock ? "" : "+" + Times.duration(now);
      rows.add(new Row(label, last.watermark(), List.copyOf(marks.values()), caption(group)));
      clock = now;
    }
    return rows;
  }

  private static Collection<List<TimelineMark>> groups(List<TimelineMark> all) {
    Map<Long, List<TimelineMark>> groups = new TreeMap<>();
    TimelineMark first = all.get(0);
    TimelineMark last = all.get(all.size() - 1);
    // A script's clock may stand still, and a batch is over at once; then order must do.
    boolean byClock = all.stream().map(TimelineMark::clock).distinct().count() >= STRETCHES / 2;
    for (TimelineMark each : all) {
      long group =
          all.size() <= MOST_ALONE
              ? each.order()
              : byClock
                  ? (each.clock() - first.clock()) * STRETCHES / (last.clock() - first.clock() + 1)
                  : (each.order() - first.order()) * STRETCHES / (last.order() - first.order() + 1);
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(each);
    }
    return groups.values();
  }

  private static String caption(List<TimelineMark> group) {
    Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    group.forEach(happening -> counts.merge(happening.mark().kind(), happening.count(), Long::sum));
    counts.remove(Kind.WATERMARK);
    if (group.size() == 1 || counts.isEmpty()) {
      return group.get(group.size() - 1).mark().text();
    }
    String about = group.stream().anyMatch(happening -> happening.count() > 1) ? "about " : "";
    return counts.entrySet().stream()
        .map(entry -> Text.count(entry.getValue(), entry.getKey().noun()))
        .collect(Collectors.joining(", ", about, ""));
  }

  private static long place(long time, Axis axis) {
    return Math.round(axis.fraction((double) time) * PLACES);
  }
}
