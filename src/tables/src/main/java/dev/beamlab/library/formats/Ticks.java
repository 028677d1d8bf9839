package dev.beamlab.library.formats;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;

/** The units in which files count times from midnight, and timestamps from 1970. */
enum Ticks {
  MILLIS(1000),
  MICROS(1_000_000),
  NANOS(1_000_000_000);

  static final FieldType INSTANT = FieldType.logicalType(new NanosInstant());
  static final FieldType DATE = FieldType.logicalType(SqlTypes.DATE);
  static final FieldType TIME = FieldType.logicalType(SqlTypes.TIME);
  static final FieldType LOCAL = FieldType.logicalType(SqlTypes.DATETIME);

  private final long perSecond;
  private final long nanos;

  Ticks(long perSecond) {
    this.perSecond = perSecond;
    nanos = 1_000_000_000 / perSecond;
  }

  Instant instant(long ticks) {
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * nanos);
  }

  LocalDateTime local(long ticks) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(ticks, perSecond),
        (int) (Math.floorMod(ticks, perSecond) * nanos),
        ZoneOffset.UTC);
  }

  LocalTime time(long ticks) {
    return LocalTime.ofNanoOfDay(ticks * nanos);
  }

  static int days(Object date) {
    long days = ((LocalDate) date).toEpochDay();
    if (days != (int) days) {
      throw new IllegalArgumentException(date + " is out of the range of a date in a file.");
    }
    return (int) days;
  }

  /** Of a LocalTime, a LocalDateTime or an Instant. */
  long of(Object value) {
    if (value instanceof LocalTime time) {
      return time.toNanoOfDay() / nanos;
    }
    Instant instant =
        value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    try {
      return Math.addExact(
          Math.multiplyExact(instant.getEpochSecond(), perSecond), instant.getNano() / nanos);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          value + " is out of range. A column that has nanoseconds holds the years 1678 to 2261.");
    }
  }
}
