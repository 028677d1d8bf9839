package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.ValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;

/** Arithmetic on dates, timestamps and intervals. A date stays a date wherever it can. */
public enum TimeFunction implements Listed, Operation.Strict {
  PLUS_DAYS("+", "date bigint: date", "bigint date: date"),
  MINUS_DAYS("-", "date bigint: date"),
  PLUS_MONTHS(
      "+",
      "date months: date",
      "months date: date",
      "timestamp months: timestamp",
      "months timestamp: timestamp"),
  MINUS_MONTHS("-", "date months: date", "timestamp months: timestamp"),
  PLUS(
      "+",
      "date days: date",
      "days date: date",
      "timestamp interval: timestamp",
      "interval timestamp: timestamp",
      "time interval: time",
      "days days: days",
      "interval interval: interval"),
  MINUS(
      "-",
      "date days: date",
      "timestamp interval: timestamp",
      "time interval: time",
      "days days: days",
      "interval interval: interval"),
  AT_TIME("+", "date time: timestamp"),
  SINCE("-", "date date: bigint", "timestamp timestamp: interval"),
  NEGATE("-", "months: months", "days: days", "interval: interval"),
  TIMES(
      "*",
      "bigint months: months",
      "months bigint: months",
      "bigint days: days",
      "days bigint: days",
      "bigint interval: interval",
      "interval bigint: interval"),
  DATE_TRUNC("DATE_TRUNC", "varchar date: date", "varchar timestamp: timestamp"),
  DATE_DIFF("DATE_DIFF DATEDIFF", "varchar timestamp timestamp: bigint"),
  TIMESTAMPDIFF("TIMESTAMPDIFF", "varchar timestamp timestamp: bigint"),
  LAST_DAY("LAST_DAY", "timestamp: date"),
  MAKE_DATE("MAKE_DATE", "bigint bigint bigint: date"),
  DAYNAME("DAYNAME", "timestamp: varchar"),
  MONTHNAME("MONTHNAME", "timestamp: varchar"),
  STRFTIME("STRFTIME", "timestamp varchar: varchar"),
  EPOCH_MS("EPOCH_MS", "timestamp: bigint", "bigint: timestamp"),
  /** These three mark a key of GROUP BY, which the aggregation replaces by a window's start. */
  TUMBLE("TUMBLE", "timestamp interval: timestamp", "timestamp months: timestamp"),
  HOP("HOP", "timestamp interval interval: timestamp"),
  SESSION("SESSION", "timestamp interval: timestamp");

  public static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  TimeFunction(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  public boolean makesWindows() {
    return compareTo(TUMBLE) >= 0;
  }

  @Override
  public void check(List<Expr> arguments) {
    if (this == DATE_TRUNC || this == DATE_DIFF || this == TIMESTAMPDIFF) {
      var unused = Unit.named(Listed.constant(arguments.get(0), "The unit of " + this));
    } else if (this == STRFTIME && arguments.get(1) instanceof Expr.Constant format) {
      var unused = format(EPOCH, String.valueOf(format.value()));
    } else if (makesWindows()) {
      for (Expr argument : arguments.subList(1, arguments.size())) {
        if (!(Listed.constant(argument, "The interval of " + this) instanceof Duration length)) {
          throw new QueryException(
              "Months differ in length, and windows do not.", "Group by DATE_TRUNC('month', at).");
        } else if (length.toMillis() <= 0 || !length.equals(Duration.ofMillis(length.toMillis()))) {
          throw new QueryException(
              this + " needs a positive whole number of milliseconds.", "Change its interval.");
        }
      }
    }
  }

  @Override
  public Object apply(Object[] values) {
    Object first = values[0];
    Object last = values[values.length - 1];
    return switch (this) {
      case PLUS_DAYS, PLUS_MONTHS, PLUS ->
          last instanceof Temporal ? add(last, first) : add(first, last);
      case MINUS_DAYS, MINUS_MONTHS, MINUS -> add(first, times(last, -1));
      case AT_TIME -> ((LocalDate) first).atTime((LocalTime) last);
      case SINCE ->
          first instanceof LocalDate date
              ? (Object) ChronoUnit.DAYS.between((LocalDate) last, date)
              : Duration.between((Temporal) last, (Temporal) first);
      case NEGATE -> times(first, -1);
      case TIMES -> last instanceof Long count ? times(first, count) : times(last, (Long) first);
      case DATE_TRUNC ->
          last instanceof LocalDate date
              ? Unit.named(first).truncate(date.atStartOfDay()).toLocalDate()
              : Unit.named(first).truncate((LocalDateTime) last);
      case DATE_DIFF ->
          Unit.named(first).boundaries((LocalDateTime) values[1], (LocalDateTime) last);
      case TIMESTAMPDIFF ->
          Unit.named(first).between((LocalDateTime) values[1], (LocalDateTime) last);
      case LAST_DAY -> YearMonth.from((Temporal) first).atEndOfMonth();
      case MAKE_DATE ->
          LocalDate.of(
              Math.toIntExact((Long) first),
              Math.toIntExact((Long) values[1]),
              Math.toIntExact((Long) last));
      case DAYNAME -> format((LocalDateTime) first, "%A");
      case MONTHNAME -> format((LocalDateTime) first, "%B");
      case STRFTIME -> format((LocalDateTime) first, (String) last);
      case EPOCH_MS ->
          first instanceof LocalDateTime time
              ? (Object) time.toInstant(ZoneOffset.UTC).toEpochMilli()
              : EPOCH.plus((Long) first, ChronoUnit.MILLIS);
      case TUMBLE, HOP, SESSION -> first;
    };
  }

  private Object add(Object to, Object amount) {
    if (amount instanceof Long count) {
      boolean months = this == PLUS_MONTHS || this == MINUS_MONTHS;
      return ((Temporal) to).plus(count, months ? ChronoUnit.MONTHS : ChronoUnit.DAYS);
    } else if (to instanceof LocalDate date) {
      return date.plusDays(((Duration) amount).toDays());
    }
    return to instanceof Duration interval
        ? interval.plus((Duration) amount)
        : ((Temporal) to).plus((Duration) amount);
  }

  private static Object times(Object amount, long count) {
    return amount instanceof Duration interval
        ? interval.multipliedBy(count)
        : (Object) Math.multiplyExact((long) (Long) amount, count);
  }

  static BigDecimal seconds(Duration interval) {
    return BigDecimal.valueOf(interval.getSeconds()).add(BigDecimal.valueOf(interval.getNano(), 9));
  }

  /** Java's Formatter has C's letters for these. */
  private static String format(LocalDateTime time, String format) {
    StringBuilder forJava = new StringBuilder();
    for (int i = 0; i < format.length(); i++) {
      if (format.charAt(i) != '%') {
        forJava.append(format.charAt(i));
        continue;
      }
      char letter = ++i < format.length() ? format.charAt(i) : ' ';
      if ("YymdjHIMSpAaBb%".indexOf(letter) < 0) {
        throw new ValueException(
            "STRFTIME has no %" + letter, "It has %Y %y %m %d %j %H %I %M %S %p %A %a %B %b %%.");
      }
      forJava.append(letter == '%' ? "%%" : letter == 'p' ? "%1$Tp" : "%1$t" + letter);
    }
    return String.format(Locale.US, forJava.toString(), time);
  }
}
