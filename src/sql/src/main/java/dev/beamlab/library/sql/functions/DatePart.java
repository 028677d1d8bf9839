package dev.beamlab.library.sql.functions;

import java.time.Duration;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;

/** What EXTRACT gives. Each is also a function, as in {@code YEAR(date)}. */
public enum DatePart implements Listed, Operation.Strict {
  CENTURY("CENTURY"),
  DECADE("DECADE"),
  YEAR("YEAR"),
  ISOYEAR("ISOYEAR"),
  QUARTER("QUARTER"),
  MONTH("MONTH"),
  WEEK("WEEK"),
  DAY("DAY DAYOFMONTH"),
  DOW("DOW DAYOFWEEK"),
  ISODOW("ISODOW"),
  DOY("DOY DAYOFYEAR"),
  HOUR("HOUR", "time: bigint", "timestamp: bigint"),
  MINUTE("MINUTE", "time: bigint", "timestamp: bigint"),
  SECOND("SECOND", "time: bigint", "timestamp: bigint"),
  MILLISECOND("MILLISECOND", "time: bigint", "timestamp: bigint"),
  MICROSECOND("MICROSECOND", "time: bigint", "timestamp: bigint"),
  EPOCH("EPOCH", "timestamp: double", "interval: double");

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  DatePart(String names) {
    this(names, "date: bigint", "timestamp: bigint");
  }

  DatePart(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  @Override
  public Object apply(Object[] values) {
    if (this == EPOCH) {
      Duration since =
          values[0] instanceof Duration given
              ? given
              : Duration.between(TimeFunction.EPOCH, (Temporal) values[0]);
      return TimeFunction.seconds(since).doubleValue();
    }
    return of((Temporal) values[0]);
  }

  private long of(Temporal time) {
    return switch (this) {
      case CENTURY -> YEAR.of(time) > 0 ? (YEAR.of(time) + 99) / 100 : YEAR.of(time) / 100 - 1;
      case DECADE -> YEAR.of(time) / 10;
      case YEAR -> time.getLong(ChronoField.YEAR);
      case ISOYEAR -> time.getLong(IsoFields.WEEK_BASED_YEAR);
      case QUARTER -> time.getLong(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> time.getLong(ChronoField.MONTH_OF_YEAR);
      case WEEK -> time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> time.getLong(ChronoField.DAY_OF_MONTH);
      case DOW -> ISODOW.of(time) % 7;
      case ISODOW -> time.getLong(ChronoField.DAY_OF_WEEK);
      case DOY -> time.getLong(ChronoField.DAY_OF_YEAR);
      case HOUR -> time.getLong(ChronoField.HOUR_OF_DAY);
      case MINUTE -> time.getLong(ChronoField.MINUTE_OF_HOUR);
      case SECOND -> time.getLong(ChronoField.SECOND_OF_MINUTE);
      case MILLISECOND -> MICROSECOND.of(time) / 1000;
      case MICROSECOND -> SECOND.of(time) * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND);
      case EPOCH -> throw new AssertionError(this);
    };
  }
}
