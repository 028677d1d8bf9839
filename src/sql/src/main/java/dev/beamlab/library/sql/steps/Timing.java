package dev.beamlab.library.sql.steps;

import dev.beamlab.library.sql.QueryException;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollection.IsBounded;
import org.apache.beam.sdk.values.WindowingStrategy;

/** What some rows' windows and panes mean, and so what may be done with them. */
public enum Timing {
  /** They are in the windows of the tables, or of a stream's TUMBLE, HOP or SESSION. */
  AS_GIVEN,
  /** TUMBLE or the like put a plain table in windows. To the rest of the query it is one table. */
  ONE_TABLE,
  /** They are aggregates that a trigger may give several times. */
  REPEATED;

  /** Whether it is a table as a database has them. */
  static boolean isPlain(PCollection<?> elements) {
    return elements.isBounded() == IsBounded.BOUNDED
        && elements.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
  }

  /** With no windows or triggers that would part rows which belong together. */
  static Rows settled(Rows rows, String name) {
    PCollection<?> elements = rows.elements();
    boolean triggered = !(elements.getWindowingStrategy().getTrigger() instanceof DefaultTrigger);
    if (rows.timing() == ONE_TABLE || (triggered && elements.isBounded() == IsBounded.BOUNDED)) {
      return rows.in(once(elements, rows.timing() == ONE_TABLE, name + " window"), AS_GIVEN);
    }
    return rows;
  }

  private static <T> PCollection<T> once(PCollection<T> elements, boolean global, String name) {
    Window<T> window = global ? Window.into(new GlobalWindows()) : Window.configure();
    return elements.apply(
        name,
        window
            .triggering(DefaultTrigger.of())
            .withAllowedLateness(org.joda.time.Duration.ZERO)
            .discardingFiredPanes());
  }

  /** Refuses rows that grouping would not bring together whole, and once, in each window. */
  static void requireWhole(Rows rows, String what) {
    if (afterGrouping(rows, what) != AS_GIVEN) {
      throw new QueryException(
          what
              + " needs all of a window's rows at once, and this stream's windows may fire several times.",
          "Use windows with the default trigger and no allowed lateness.");
    }
  }

  /** Refuses rows that cannot be grouped. */
  static Timing afterGrouping(Rows rows, String what) {
    WindowingStrategy<?, ?> windowing = rows.elements().getWindowingStrategy();
    boolean global = windowing.getWindowFn() instanceof GlobalWindows;
    boolean atEnd =
        windowing.getTrigger() instanceof DefaultTrigger
            || windowing.getTrigger() instanceof AfterWatermark.FromEndOfWindow;
    if (rows.elements().isBounded() == IsBounded.BOUNDED) {
      return AS_GIVEN;
    } else if (global && atEnd) {
      throw new QueryException(
          what + " would wait for the end of a stream that has no windows.",
          "Apply Window.into(...) first, or use GROUP BY TUMBLE(at, INTERVAL '1' MINUTE).");
    } else if (rows.timing() == REPEATED) {
      throw new QueryException(
          what + " would take each firing of the GROUP BY before it for new rows.",
          "Use windows with the default trigger and no allowed lateness.");
    }
    return atEnd && windowing.getAllowedLateness().getMillis() == 0 ? AS_GIVEN : REPEATED;
  }

  static boolean alike(PCollection<?> a, PCollection<?> b) {
    return a.getWindowingStrategy()
            .getWindowFn()
            .isCompatible(b.getWindowingStrategy().getWindowFn())
        && a.getWindowingStrategy()
            .getTrigger()
            .isCompatible(b.getWindowingStrategy().getTrigger());
  }
}
