package dev.beamlab.library.tables;

import static dev.beamlab.library.elements.RowValues.isInstant;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.beamlab.library.tables.Converter.Present;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;

/** Turns one column's cells, or JSON scalars, into values of a Beam type. */
final class Scalars {
  private final ReadSettings settings;
  private final Notation notation;
  private final char separator;
  private final boolean inferred;
  private final DateSpellings dates;

  /** A column whose type was {@code inferred} refuses any value that the type would change. */
  Scalars(ReadSettings settings, Notation notation, char separator, boolean inferred) {
    this.settings = settings;
    this.notation = notation;
    this.separator = separator;
    this.inferred = inferred;
    dates = new DateSpellings(settings.dateFormat);
  }

  static boolean isDate(FieldType type) {
    return isInstant(type)
        || type.isLogicalType(SqlTypes.DATE.getIdentifier())
        || type.isLogicalType(SqlTypes.DATETIME.getIdentifier());
  }

  Present scalar(FieldType type) {
    if (type.getTypeName().isStringType()) {
      return settings.declaredNulls.isEmpty()
          ? JsonValues::text
          : raw -> settings.declaredNulls.contains(raw) ? null : JsonValues.text(raw);
    }
    Present present = present(type);
    return raw -> {
      if (!(raw instanceof String text)) {
        return present.apply(raw);
      }
      String stripped = text.strip();
      return settings.isNull(stripped) ? null : present.apply(stripped);
    };
  }

  private Present present(FieldType type) {
    return switch (type.getTypeName()) {
      case BYTE -> raw -> (byte) whole(raw, Byte.MIN_VALUE, Byte.MAX_VALUE);
      case INT16 -> raw -> (short) whole(raw, Short.MIN_VALUE, Short.MAX_VALUE);
      case INT32 -> raw -> (int) whole(raw, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case INT64 -> raw -> whole(raw, Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT -> raw -> (float) real(raw, Float.MAX_VALUE);
      case DOUBLE -> raw -> real(raw, Double.MAX_VALUE);
      case DECIMAL -> raw -> new BigDecimal(plain(raw, "a number"));
      case BOOLEAN -> this::truth;
      case BYTES -> parsing("Base64", text -> Base64.getDecoder().decode(text));
      case DATETIME -> raw -> org.joda.time.Instant.ofEpochMilli(instant(raw).toEpochMilli());
      case LOGICAL_TYPE -> logical(type);
      default -> throw new Misfit("a table cannot be read into the type " + type + ".");
    };
  }

  @SuppressWarnings("unchecked")
  private Present logical(FieldType type) {
    var logical =
        (Schema.LogicalType<Object, Object>) Objects.requireNonNull(type.getLogicalType());
    if (isInstant(type)) {
      return this::instant;
    } else if (type.isLogicalType(SqlTypes.DATE.getIdentifier())) {
      return this::date;
    } else if (type.isLogicalType(SqlTypes.DATETIME.getIdentifier())) {
      return this::dateTime;
    } else if (type.isLogicalType(SqlTypes.TIME.getIdentifier())) {
      return parsing("a time of day", text -> Objects.requireNonNull(dates.timeOfDay(text)));
    } else if (type.isLogicalType(SqlTypes.UUID.getIdentifier())) {
      return parsing("a UUID", UUID::fromString);
    } else if (type.isLogicalType(NanosDuration.IDENTIFIER)) {
      return parsing("a duration such as PT1H30M", Duration::parse);
    } else if (type.isLogicalType(EnumerationType.IDENTIFIER)) {
      EnumerationType values = type.getLogicalType(EnumerationType.class);
      return parsing("one of " + values.getValues(), values::valueOf);
    }
    Present base = scalar(logical.getBaseType());
    String name = logical.getIdentifier().substring(logical.getIdentifier().lastIndexOf(':') + 1);
    return parsing(
        "a valid " + name, text -> logical.toInputType(Objects.requireNonNull(base.apply(text))));
  }

  private Present parsing(String what, Function<String, Object> parser) {
    return raw -> {
      try {
        return parser.apply(JsonValues.text(raw));
      } catch (RuntimeException e) {
        throw isNot(raw, what);
      }
    };
  }

  private String plain(Object raw, String what) {
    String plain = null;
    if (raw instanceof String text) {
      plain =
          inferred && settings.isJson() ? null : Numerals.plain(text, notation.marks(), separator);
    } else if (raw instanceof JsonValues.Numeral numeral) {
      plain = Numerals.plain(numeral.text(), '.');
    } else if (raw instanceof Number) {
      plain = Numerals.plain(raw.toString(), '.');
    }
    if (plain == null) {
      throw isNot(raw, what);
    }
    if (inferred && Numerals.isCode(plain)) {
      throw misfit(raw, "is a code, and would lose its first characters as a number");
    }
    return plain;
  }

  private long whole(Object raw, long min, long max) {
    if (raw instanceof Long || raw instanceof Integer) {
      long value = ((Number) raw).longValue();
      if (value >= min && value <= max) {
        return value;
      }
    }
    String plain = plain(raw, "a whole number");
    long value;
    try {
      value =
          plain.length() < 19 && Numerals.isWhole(plain)
              ? Long.parseLong(plain)
              : new BigDecimal(plain).longValueExact();
    } catch (ArithmeticException e) {
      boolean fraction = new BigDecimal(plain).stripTrailingZeros().scale() > 0;
      throw isNot(raw, fraction ? "a whole number" : "between " + min + " and " + max);
    }
    if (value < min || value > max) {
      throw isNot(raw, "between " + min + " and " + max);
    }
    return value;
  }

  private double real(Object raw, double max) {
    String text = raw instanceof JsonValues.Numeral numeral ? numeral.text() : raw.toString();
    Double nonFinite = text.charAt(text.length() - 1) > '9' ? Numerals.nonFinite(text) : null;
    if (nonFinite != null) {
      return nonFinite;
    }
    String plain = plain(raw, "a number");
    double value = NumberInput.parseDouble(plain, true);
    if (Math.abs(value) > max || (inferred && !Numerals.fitsDouble(plain))) {
      throw misfit(raw, "cannot be held exactly by a floating-point number");
    }
    return value;
  }

  private Boolean truth(Object raw) {
    String word = JsonValues.text(raw).toLowerCase(Locale.ROOT);

    if (inferred && !word.equals("true") && !word.equals("false")) {
      throw isNot(raw, "true or false");
    }
    return switch (word) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw isNot(raw, "true or false");
    };
  }

  private Temporal temporal(Object raw) {
    Temporal value = dates.read(JsonValues.text(raw), notation.orders());
    if (value == null) {
      throw misfit(
          raw,
          "is not a date as this column spells them. For another spelling, add a pattern such as"
              + " .withDateFormat(\"M/d/yy\")");
    }
    return value;
  }

  private LocalDate date(Object raw) {
    LocalDateTime value = dateTime(raw);
    if (!value.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw misfit(raw, "has a time of day, which a LocalDate would lose");
    }
    return value.toLocalDate();
  }

  private LocalDateTime dateTime(Object raw) {
    Temporal value = temporal(raw);
    if (!(value instanceof Instant instant)) {
      return local(value);
    }
    if (settings.zone == null) {
      throw misfit(raw, "has an offset. Read it as an Instant, or add .withTimeZone(zone)");
    }
    return LocalDateTime.ofInstant(instant, settings.zone);
  }

  private Instant instant(Object raw) {
    Temporal value = temporal(raw);
    if (value instanceof Instant instant) {
      return instant;
    }
    if (settings.zone == null) {
      throw misfit(raw, "has no offset. Read it as a LocalDateTime, or add .withTimeZone(zone)");
    }
    return local(value).atZone(settings.zone).toInstant();
  }

  private static LocalDateTime local(Temporal value) {
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  private Misfit isNot(Object raw, String what) {
    return misfit(raw, "is not " + what);
  }

  private Misfit misfit(Object raw, String fault) {
    return new Misfit(Misfit.quote(raw) + " " + fault + "." + (inferred ? Misfit.INFERRED : ""));
  }
}
