package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Listed;
import dev.beamlab.library.sql.functions.TimeFunction;
import dev.beamlab.library.sql.values.ValueException;
import dev.beamlab.library.sql.values.Values;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollection.IsBounded;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** TUMBLE, HOP and SESSION: puts rows in Beam's windows by the time in a column. */
final class TimeWindows {
  /** Leaves room for a window of any likely length between a time and the ends of Beam's. */
  private static final int MOST_YEARS = 100_000;

  private TimeWindows() {}

  static boolean isKey(Expr key) {
    return key instanceof Expr.Call call
        && call.operation() instanceof TimeFunction time
        && time.makesWindows();
  }

  static LocalDateTime start(BoundedWindow window) {
    return TimeFunction.EPOCH.plus(
        ((IntervalWindow) window).start().getMillis(), ChronoUnit.MILLIS);
  }

  static Rows apply(String name, Expr.Call call, Rows input) {
    Duration step = length(call.operands().get(1));
    Duration size = length(call.operands().get(call.operands().size() - 1));
    boolean sessions = call.operation() == TimeFunction.SESSION;
    WindowFn<Object, IntervalWindow> windows =
        sessions
            ? Sessions.withGapDuration(size)
            : step.equals(size) ? FixedWindows.of(size) : SlidingWindows.of(size).every(step);
    WindowingStrategy<?, ?> before = input.elements().getWindowingStrategy();
    if (before.getWindowFn() instanceof SlidingWindows) {
      throw new QueryException(
          call.operation() + " would count a row once for each sliding window that it is in.",
          "Query the rows from before those windows.");
    }
    Stamp stamp =
        new Stamp(
            input.reader(),
            input.place(call.operands().get(0)),
            sessions ? 1 : step.getMillis(),
            input.columns(),
            input.elements().isBounded() == IsBounded.BOUNDED);
    PCollection<Tuple> stamped =
        input
            .elements()
            .apply(name + " times", ParDo.of(stamp))
            .setCoder(Rows.coder(input.columns()));
    PCollection<Tuple> windowed = stamped.apply(name + " windows", Window.into(windows));
    if (size.getMillis() % step.getMillis() != 0) {
      windowed = windowed.apply(name + " ends", ParDo.of(new BeforeEnd(stamp.time)));
    }
    return Rows.of(windowed, input.columns(), input.timing());
  }

  private static Duration length(Expr interval) {
    return Duration.millis(
        ((java.time.Duration) Listed.constant(interval, "An interval")).toMillis());
  }

  private static long millis(@Nullable Object time) {
    return time == null ? 0 : ((LocalDateTime) time).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  private static final class Stamp extends DoFn<Object, Tuple> {
    private final Rows.Reader reader;
    private final Expr time;
    private final long step;
    private final List<Expr.Ref> columns;
    private final boolean bounded;

    Stamp(Rows.Reader reader, Expr time, long step, List<Expr.Ref> columns, boolean bounded) {
      this.reader = reader;
      this.time = time;
      this.step = step;
      this.columns = columns;
      this.bounded = bounded;
    }

    /** Beam misplaces a time before 1970, unless a window starts at it. */
    @ProcessElement
    public void process(@Element @Nullable Object element, OutputReceiver<Tuple> out) {
      @Nullable Object[] row = reader.read(element);
      if (row == null) {
        return;
      }
      LocalDateTime at = (LocalDateTime) time.eval(row);
      if (at == null ? !bounded : Math.abs(at.getYear()) > MOST_YEARS) {
        throw Rows.blame(
            new ValueException(
                "No window holds the time " + Values.describe(at), "Leave it out with WHERE."),
            "row",
            columns,
            row);
      }
      long millis = millis(at);
      out.outputWithTimestamp(
          new Tuple(row),
          Instant.ofEpochMilli(millis < 0 ? millis - Math.floorMod(millis, step) : millis));
    }

    @Override
    @SuppressWarnings("deprecation") // There is no other way to take the time from a column.
    public Duration getAllowedTimestampSkew() {
      return Duration.millis(Long.MAX_VALUE);
    }
  }

  /** Drops a row from a window that holds its step's start, and ends before the row itself. */
  private static final class BeforeEnd extends DoFn<Tuple, Tuple> {
    private final Expr time;

    BeforeEnd(Expr time) {
      this.time = time;
    }

    @ProcessElement
    public void process(@Element Tuple row, BoundedWindow window, OutputReceiver<Tuple> out) {
      if (millis(time.eval(row.values())) <= window.maxTimestamp().getMillis()) {
        out.output(row);
      }
    }
  }
}
