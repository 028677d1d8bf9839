package dev.beamlab.session.charts;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Places numbers, dates and instants on an axis. */
public final class Measure {
  private Measure() {}

  /** A number's value, or a time's epoch milliseconds, local ones as if in UTC. Otherwise NaN. */
  @SuppressWarnings("JavaUtilDate")
  public static double of(@Nullable Object value) {
    if (value instanceof Float number) {
      // Widening would turn 0.7f into 0.699999988, and put it in the bin below.
      return Double.parseDouble(number.toString());
    } else if (value instanceof Number number) {
      return number.doubleValue();
    } else if (value instanceof ReadableInstant time) {
      return time.getMillis();
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * 1e3 + Math.floor(time.getNano() / 1e6);
    } else if (value instanceof LocalDate day) {
      return of(day.atStartOfDay());
    } else if (value instanceof YearMonth month) {
      return of(month.atDay(1));
    } else if (value instanceof LocalDateTime time) {
      return of(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime time) {
      return of(time.toInstant());
    } else if (value instanceof ZonedDateTime time) {
      return of(time.toInstant());
    }
    return value instanceof Date time ? time.getTime() : Double.NaN;
  }

  public static boolean isTime(@Nullable Object value) {
    return !(value instanceof Number) && !Double.isNaN(of(value));
  }
}
