package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A unit of time, as DATE_TRUNC and DATE_DIFF name it. */
public enum Unit {
  YEAR(ChronoUnit.MONTHS, 12),
  QUARTER(ChronoUnit.MONTHS, 3),
  MONTH(ChronoUnit.MONTHS, 1),
  WEEK(ChronoUnit.DAYS, 7),
  DAY(ChronoUnit.DAYS, 1),
  HOUR(ChronoUnit.HOURS, 1),
  MINUTE(ChronoUnit.MINUTES, 1),
  SECOND(ChronoUnit.SECONDS, 1),
  MILLISECOND(ChronoUnit.MILLIS, 1),
  MICROSECOND(ChronoUnit.MICROS, 1);

  private static final Map<String, Unit> NAMED = new HashMap<>();

  static {
    for (Unit unit : values()) {
      NAMED.put(unit.name().toLowerCase(Locale.ROOT), unit);
      NAMED.put(unit.name().toLowerCase(Locale.ROOT) + "s", unit);
    }
  }

  private final ChronoUnit base;
  private final int count;

  Unit(ChronoUnit base, int count) {
    this.base = base;
    this.count = count;
  }

  public static Unit named(Object name) {
    Unit unit = NAMED.get(name.toString().toLowerCase(Locale.ROOT));
    if (unit == null) {
      throw new QueryException(
          "There is no unit '" + name + "'.", "Use one of " + Arrays.toString(values()) + ".");
    }
    return unit;
  }

  /** An interval of one of these. */
  public Expr interval() {
    return base == ChronoUnit.MONTHS
        ? new Expr.Constant((long) count, Type.of(Kind.MONTHS))
        : new Expr.Constant(
            Duration.of(count, base), Type.of(base == ChronoUnit.DAYS ? Kind.DAYS : Kind.INTERVAL));
  }

  /** A week starts on Monday. */
  LocalDateTime truncate(LocalDateTime time) {
    if (base == ChronoUnit.MONTHS) {
      int month = (time.getMonthValue() - 1) / count * count + 1;
      return LocalDateTime.of(time.getYear(), month, 1, 0, 0);
    }
    return (this == WEEK ? time.with(DayOfWeek.MONDAY) : time).truncatedTo(base);
  }

  /** How many whole ones pass. A month from the 31st is whole on a shorter month's last day. */
  long between(LocalDateTime from, LocalDateTime to) {
    if (from.isAfter(to)) {
      return -between(to, from);
    }
    long whole = base.between(from, to);
    boolean oneMore = base == ChronoUnit.MONTHS && !from.plusMonths(whole + 1).isAfter(to);
    return (whole + (oneMore ? 1 : 0)) / count;
  }

  /** How many of their starts are passed; for weeks, how many whole ones between the dates. */
  long boundaries(LocalDateTime from, LocalDateTime to) {
    Unit cut = this == WEEK ? DAY : this;
    return between(cut.truncate(from), cut.truncate(to));
  }
}
