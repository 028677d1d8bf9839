package dev.beamlab.library.sql.values;

import dev.beamlab.library.elements.ElementText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Values as text and from text, spelt as databases spell them. */
public final class Texts {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T]([\\d:.]+) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");
  private static final Pattern CLOCK =
      Pattern.compile("(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?");

  private Texts() {}

  public static String of(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Double number) {
      return ofDouble(number);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + of(moment.toLocalTime());
    }
    return value instanceof Row || value instanceof byte[]
        ? ElementText.of(value)
        : value.toString();
  }

  private static String ofDouble(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    } else if (number == 0) {
      return Double.toString(number);
    }
    BigDecimal digits = shortest(number);
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent < -4 || exponent > 15
        ? digits.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent)
        : digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** The fewest digits that read back as this number. Java 17's own text may have more. */
  static BigDecimal shortest(double number) {
    BigDecimal printed = BigDecimal.valueOf(number);
    int fewest = Math.abs(number) < Double.MIN_NORMAL ? 1 : 15;
    for (int digits = fewest; digits <= 17 && printed.precision() > fewest; digits++) {
      BigDecimal rounded = new BigDecimal(number, new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == number) {
        return rounded.stripTrailingZeros();
      }
    }
    return printed.stripTrailingZeros();
  }

  /** Null if the text is not a value of that kind. */
  static @Nullable Object parse(String given, Kind kind) {
    String text = given.strip();
    try {
      return switch (kind) {
        case BOOLEAN -> truth(text.toLowerCase(Locale.ROOT));
        case INTEGER, BIGINT -> NUMBER.matcher(text).matches() ? Long.valueOf(text) : null;
        case DECIMAL -> NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
        case DOUBLE -> floating(text);
        case TIME -> clock(text);
        default -> moment(text, kind);
      };
    } catch (NumberFormatException | DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text) {
      case "true", "t", "yes", "y", "1" -> Boolean.TRUE;
      case "false", "f", "no", "n", "0" -> Boolean.FALSE;
      default -> null;
    };
  }

  private static @Nullable Double floating(String text) {
    if (NUMBER.matcher(text).matches()) {
      Double number = Double.valueOf(text);
      return number.isInfinite() ? null : number;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.valueOf(Double.NaN);
      case "inf", "infinity" -> Double.valueOf(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> Double.valueOf(Double.NEGATIVE_INFINITY);
      default -> null;
    };
  }

  private static @Nullable LocalTime clock(String text) {
    Matcher parts = CLOCK.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String nanos = Objects.requireNonNullElse(parts.group(4), "") + "000000000";
    return LocalTime.of(
        part(parts, 1), part(parts, 2), part(parts, 3), Integer.parseInt(nanos, 0, 9, 10));
  }

  private static @Nullable Temporal moment(String text, Kind kind) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    LocalDate date = LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3));
    LocalTime time = parts.group(4) == null ? LocalTime.MIDNIGHT : clock(parts.group(4));
    ZoneOffset offset = ZoneOffset.of(Objects.requireNonNullElse(parts.group(5), "Z"));
    if (time == null) {
      return null;
    }
    return kind == Kind.DATE ? date : date.atTime(time).minusSeconds(offset.getTotalSeconds());
  }

  private static int part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
