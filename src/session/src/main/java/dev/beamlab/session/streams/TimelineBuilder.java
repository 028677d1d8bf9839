package dev.beamlab.session.streams;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Timeline;
import dev.beamlab.views.Timeline.Kind;
import dev.beamlab.views.Timeline.Mark;
import dev.beamlab.views.Times;
import dev.beamlab.views.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.beam.runners.core.LateDataUtils;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Notes what goes into a step and what comes out, in order and in fixed memory. */
public final class TimelineBuilder {
  private static final int MOST_OF_A_KIND = 2000;
  private static final int MOST_BOUNDS = 40;

  /** The happenings of one kind. Whenever there are too many, each pair becomes one. */
  private static final class Track {
    List<TimelineMark> kept = new ArrayList<>();
    long stride = 1;

    void add(Supplier<TimelineMark> next) {
      int last = kept.size() - 1;
      if (last >= 0 && kept.get(last).count() < stride) {
        kept.set(last, kept.get(last).plus(1));
        return;
      }
      if (kept.size() == MOST_OF_A_KIND) {
        List<TimelineMark> half = new ArrayList<>();
        for (int i = 0; i < kept.size(); i += 2) {
          half.add(kept.get(i).plus(kept.get(i + 1).count()));
        }
        kept = half;
        stride *= 2;
      }
      kept.add(next.get());
    }
  }

  private final WindowingStrategy<?, ?> windowing;
  private final boolean drops;
  private final Map<Kind, Track> tracks = new EnumMap<>(Kind.class);
  private final TreeSet<Long> bounds = new TreeSet<>();
  private long watermark = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  private @Nullable Instant start;
  private long clock;
  private long order;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;

  /** An element arrives once for each of its windows. These tell a repeat from the next one. */
  private final Set<BoundedWindow> windowsOfLast = new HashSet<>();

  private final Set<Kind> kindsOfLast = new HashSet<>();
  private long timeOfLast;

  /**
   * @param windowing that of the step's input
   * @param drops whether the step groups or keeps state, and so drops what comes too late
   */
  public TimelineBuilder(WindowingStrategy<?, ?> windowing, boolean drops) {
    this.windowing = windowing;
    this.drops = drops;
  }

  public synchronized void clock(Instant now) {
    start = start == null ? now : start;
    clock = Math.max(clock, now.getMillis() - start.getMillis());
  }

  /** The watermark of the step's input, and the processing time. */
  public synchronized void time(Instant newWatermark, Instant now) {
    clock(now);
    if (newWatermark.getMillis() > watermark) {
      watermark = newWatermark.getMillis();
      String to = Times.isEventTime(watermark) ? Times.clock(watermark) : "the end of time";
      note(Kind.WATERMARK, watermark, watermark, () -> "watermark to " + to);
    }
  }

  public synchronized void input(WindowedValue<?> element) {
    BoundedWindow window = element.getWindows().iterator().next();
    long time = element.getTimestamp().getMillis();
    if (time != timeOfLast || windowsOfLast.contains(window)) {
      windowsOfLast.clear();
      kindsOfLast.clear();
    }
    timeOfLast = time;
    windowsOfLast.add(window);
    include(time);
    if (!windowing.needsMerge()) {
      include(window);
    }
    Kind kind = kindOf(window);
    if (kindsOfLast.add(kind)) {
      String how = kind == Kind.ELEMENT ? "" : kind == Kind.LATE ? "late: " : "dropped: ";
      String when = Times.isEventTime(time) ? " at " + Times.clock(time) : "";
      note(kind, time, time, () -> how + Values.text(element.getValue()) + when);
    }
  }

  public synchronized void output(WindowedValue<?> element) {
    PaneInfo pane = element.getPaneInfo();
    Kind kind =
        switch (pane.getTiming()) {
          case EARLY -> Kind.EARLY_PANE;
          case ON_TIME -> Kind.ON_TIME_PANE;
          case LATE -> Kind.LATE_PANE;
          case UNKNOWN -> Kind.OUTPUT;
        };
    BoundedWindow window = element.getWindows().iterator().next();
    include(window);
    Supplier<String> text = () -> kind.noun() + ": " + Values.text(element.getValue());
    if (kind == Kind.OUTPUT) {
      long time = element.getTimestamp().getMillis();
      include(time);
      note(kind, time, time, text);
    } else if (window instanceof IntervalWindow interval) {
      note(kind, interval.start().getMillis(), interval.end().getMillis(), text);
    } else {
      note(kind, Long.MIN_VALUE, Long.MAX_VALUE, text);
    }
  }

  /** Whether the step has given anything. */
  public synchronized boolean hasOutput() {
    return tracks.keySet().stream().anyMatch(kind -> kind.isPane() || kind == Kind.OUTPUT);
  }

  public synchronized boolean hasInput() {
    return !windowsOfLast.isEmpty();
  }

  /** All so far; empty until something with an event time has happened. */
  public synchronized Optional<Timeline> timeline(String title, List<String> notes) {
    if (earliest > latest) {
      return Optional.empty();
    }
    List<TimelineMark> all =
        tracks.values().stream()
            .flatMap(track -> track.kept.stream())
            .sorted(Comparator.comparingLong(TimelineMark::order))
            .toList();
    Axis axis = Axis.around("event time", (double) earliest, (double) latest, true);
    List<Long> shown = bounds.size() > MOST_BOUNDS ? List.of() : List.copyOf(bounds);
    return Optional.of(new Timeline(title, axis, shown, TimelineRows.of(all, axis), notes));
  }

  private Kind kindOf(BoundedWindow window) {
    if (window.maxTimestamp().getMillis() >= watermark) {
      return Kind.ELEMENT;
    }
    return drops && LateDataUtils.garbageCollectionTime(window, windowing).getMillis() < watermark
        ? Kind.DROPPED
        : Kind.LATE;
  }

  private void include(BoundedWindow window) {
    if (window instanceof IntervalWindow interval) {
      for (Instant bound : List.of(interval.start(), interval.end())) {
        include(bound.getMillis());
        if (bounds.size() <= MOST_BOUNDS) {
          bounds.add(bound.getMillis());
        }
      }
    }
  }

  private void include(long time) {
    if (Times.isEventTime(time)) {
      earliest = Math.min(earliest, time);
      latest = Math.max(latest, time);
    }
  }

  private void note(Kind kind, long from, long to, Supplier<String> text) {
    order++;
    tracks
        .computeIfAbsent(kind, unused -> new Track())
        .add(
            () ->
                new TimelineMark(order, clock, watermark, new Mark(kind, from, to, text.get()), 1));
  }
}
