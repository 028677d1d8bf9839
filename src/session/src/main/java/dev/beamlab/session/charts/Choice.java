package dev.beamlab.session.charts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which chart to draw, of which columns.
 *
 * @param y null to count elements
 * @param series the column whose values each get a colour, if any
 */
record Choice(Kind kind, Column x, @Nullable Column y, @Nullable Column series) {
  enum Kind {
    BAR,
    LINE,
    SCATTER,
    HISTOGRAM;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a column holds. */
  enum Content {
    NUMBER,
    TIME,
    CATEGORY,
    NESTED,
    UNKNOWN
  }

  /** A column, as far as the first elements tell. */
  record Column(String name, Content type, boolean whole, long distinct) {
    boolean isTime() {
      return type == Content.TIME;
    }
  }
}
