package dev.beamlab.views;

import java.util.List;

/**
 * What happened at one step of a stream: event time runs across, and processing time down the rows.
 *
 * @param bounds where windows start and end
 */
public record Timeline(
    String title, Axis axis, List<Long> bounds, List<Row> rows, List<String> notes)
    implements Picture {
  /** The kinds of mark, with their names in a legend. */
  public enum Kind {
    ELEMENT("element"),
    LATE("late element"),
    DROPPED("dropped element"),
    WATERMARK("watermark"),
    EARLY_PANE("early pane"),
    ON_TIME_PANE("on-time pane"),
    LATE_PANE("late pane"),
    OUTPUT("output");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }

    public String noun() {
      return noun;
    }

    public boolean isPane() {
      return this == EARLY_PANE || this == ON_TIME_PANE || this == LATE_PANE;
    }
  }

  /** A pane spans its window. Anything else lies at one instant. */
  public record Mark(Kind kind, long from, long to, String text) {}

  /**
   * One happening, or in a busy stream, all those of a stretch of time.
   *
   * @param clock the processing time since the start; empty if it is that of the row above
   * @param watermark where it stood at the end of the row
   */
  public record Row(String clock, long watermark, List<Mark> marks, String caption) {}

  /** The kinds that a legend needs. */
  public List<Kind> kinds() {
    return rows.stream()
        .flatMap(row -> row.marks().stream())
        .map(Mark::kind)
        .distinct()
        .sorted()
        .toList();
  }
}
