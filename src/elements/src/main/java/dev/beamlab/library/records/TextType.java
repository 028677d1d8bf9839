package dev.beamlab.library.records;

import java.net.URI;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.jspecify.annotations.Nullable;

/** Values for which Beam's schemas have no type, and whose standard text loses nothing. */
enum TextType implements LogicalType<Object, String> {
  OFFSET_DATE_TIME(OffsetDateTime.class),
  ZONED_DATE_TIME(ZonedDateTime.class),
  OFFSET_TIME(OffsetTime.class),
  YEAR(Year.class),
  YEAR_MONTH(YearMonth.class),
  MONTH_DAY(MonthDay.class),
  PERIOD(Period.class),
  ZONE_OFFSET(ZoneOffset.class),
  ZONE(ZoneId.class),
  ADDRESS(URI.class);

  private final Class<?> type;

  TextType(Class<?> type) {
    this.type = type;
  }

  static @Nullable Codec codecOf(Class<?> type) {
    for (TextType text : values()) {
      if (text.type.isAssignableFrom(type)) {
        // Two URIs are equal whatever the letter case of their hosts.
        return new LogicalCodec<>(text, Scalar.STRING, text != ADDRESS);
      }
    }
    return null;
  }

  @Override
  public String toBaseType(Object value) {
    // YearMonth prints no sign before a fifth digit, yet will not parse without one.
    return value instanceof YearMonth month && month.getYear() > 9999
        ? "+" + month
        : value.toString();
  }

  @Override
  public Object toInputType(String text) {
    return switch (this) {
      case OFFSET_DATE_TIME -> OffsetDateTime.parse(text);
      case ZONED_DATE_TIME -> ZonedDateTime.parse(text);
      case OFFSET_TIME -> OffsetTime.parse(text);
      case YEAR -> Year.of(Integer.parseInt(text));
      case YEAR_MONTH -> YearMonth.parse(text);
      case MONTH_DAY -> MonthDay.parse(text);
      case PERIOD -> Period.parse(text);
      case ZONE_OFFSET -> ZoneOffset.of(text);
      case ZONE -> ZoneId.of(text);
      case ADDRESS -> URI.create(text);
    };
  }

  @Override
  public String getIdentifier() {
    return "beamlab:text:" + type.getSimpleName();
  }

  @Override
  public FieldType getArgumentType() {
    return FieldType.STRING;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> T getArgument() {
    return (T) "";
  }

  @Override
  public FieldType getBaseType() {
    return FieldType.STRING;
  }
}
