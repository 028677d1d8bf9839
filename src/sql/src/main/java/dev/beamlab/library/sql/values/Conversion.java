package dev.beamlab.library.sql.values;

import dev.beamlab.library.sql.QueryException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * A cast's target.
 *
 * @param name as in a query
 * @param size the bits of a whole number or a float, the digits of a decimal or the characters of
 *     text; 0 for no limit
 */
public record Conversion(String name, Type type, int size, int scale) implements Serializable {
  /** To a kind, with no limit but the kind's own. */
  public static Conversion to(Kind kind) {
    return new Conversion(kind.name(), Type.of(kind), kind == Kind.INTEGER ? Integer.SIZE : 0, 0);
  }

  /**
   * The type that a query names.
   *
   * @param precision the first number in brackets after the name, or negative if there is none
   */
  public static Conversion named(String name, int precision, int scale) {
    return switch (name) {
      case "BOOLEAN", "BOOL" -> to(Kind.BOOLEAN);
      case "TINYINT" -> new Conversion(name, Type.of(FieldType.BYTE), Byte.SIZE, 0);
      case "SMALLINT" -> new Conversion(name, Type.of(FieldType.INT16), Short.SIZE, 0);
      case "INTEGER", "INT4" -> to(Kind.INTEGER);
      case "BIGINT", "INT8" -> to(Kind.BIGINT);
      case "REAL", "FLOAT4" -> new Conversion(name, Type.of(FieldType.FLOAT), Float.SIZE, 0);
      case "DOUBLE", "FLOAT", "FLOAT8" -> to(Kind.DOUBLE);
      case "DECIMAL" -> {
        if (precision == 0 || precision > 1000 || scale > Math.max(0, precision)) {
          throw new QueryException(
              "There is no type DECIMAL(%d, %d).".formatted(precision, Math.max(0, scale)),
              "Give 1 to 1000 digits, and then how many of them follow the point.");
        }
        yield precision < 0
            ? to(Kind.DECIMAL)
            : new Conversion(
                name + "(" + precision + ", " + Math.max(0, scale) + ")",
                Type.of(Kind.DECIMAL),
                precision,
                Math.max(0, scale));
      }
      case "VARCHAR", "TEXT", "STRING" ->
          precision <= 0
              ? to(Kind.VARCHAR)
              : new Conversion(name + "(" + precision + ")", Type.of(Kind.VARCHAR), precision, 0);
      case "DATE", "TIME", "TIMESTAMP" -> {
        if (precision >= 0) {
          throw new QueryException(
              "A cast to " + name + " takes no precision.", "Use DATE_TRUNC('second', x).");
        }
        yield to(Kind.valueOf(name));
      }
      default ->
          throw new QueryException(
              "There is no cast to " + name + ".",
              "Cast to BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, VARCHAR, DATE, TIME or TIMESTAMP.");
    };
  }

  public boolean accepts(Kind from) {
    Kind to = type.kind();
    return from.widensTo(to)
        || from == Kind.VARCHAR
        || (to == Kind.VARCHAR && from != Kind.VARBINARY && from.compareTo(Kind.TIMESTAMP) <= 0)
        || (from.isNumber() && to.isNumber())
        || (from.isWhole() && to == Kind.BOOLEAN)
        || (from == Kind.BOOLEAN && to.isWhole())
        || (from == Kind.TIMESTAMP && (to == Kind.DATE || to == Kind.TIME));
  }

  /** Null if it is not a value of the type, or is too large for it. */
  public @Nullable Object attempt(Object given) {
    Kind kind = type.kind();
    Object value =
        given instanceof String text && kind != Kind.VARCHAR ? Texts.parse(text, kind) : given;
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case BOOLEAN -> value instanceof Long whole ? (Object) (whole != 0) : value;
      case INTEGER, BIGINT -> whole(value);
      case DECIMAL -> decimal((Number) value);
      case DOUBLE -> floating((Number) value);
      case VARCHAR -> {
        String text = Texts.of(value);
        boolean fits = size == 0 || text.codePointCount(0, text.length()) <= size;
        yield fits ? text : text.substring(0, text.offsetByCodePoints(0, size));
      }
      case DATE -> LocalDate.from((Temporal) value);
      case TIME -> LocalTime.from((Temporal) value);
      default -> value instanceof LocalDate date ? date.atStartOfDay() : value;
    };
  }

  public Object apply(Object value) {
    Object result = attempt(value);
    if (result == null) {
      boolean text = value instanceof String;
      throw new ValueException(
          Values.describe(value) + (text ? " cannot be read as " : " does not fit in ") + name,
          text ? "TRY_CAST gives NULL for such a value." : "Use a wider type.");
    }
    return result;
  }

  private @Nullable Long whole(Object value) {
    long whole;
    if (value instanceof Double number) {
      if (!(number >= -0x1p63 && number < 0x1p63)) {
        return null;
      }
      whole = (long) Math.rint(number);
    } else if (value instanceof BigDecimal number) {
      BigInteger rounded = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
      if (rounded.bitLength() >= Long.SIZE) {
        return null;
      }
      whole = rounded.longValue();
    } else {
      whole = value instanceof Boolean truth ? (truth ? 1 : 0) : (Long) value;
    }
    return size == 0 || (whole >= -(1L << (size - 1)) && whole < 1L << (size - 1)) ? whole : null;
  }

  private @Nullable BigDecimal decimal(Number value) {
    if (value instanceof Double number && !Double.isFinite(number)) {
      return null;
    }
    BigDecimal exact =
        value instanceof BigDecimal given
            ? given
            : value instanceof Double number
                ? Texts.shortest(number)
                : BigDecimal.valueOf(value.longValue());
    BigDecimal rounded = size == 0 ? exact : exact.setScale(scale, RoundingMode.HALF_UP);
    return size == 0 || rounded.precision() <= size ? rounded : null;
  }

  private @Nullable Double floating(Number value) {
    double number =
        size == 0 ? value.doubleValue() : Double.parseDouble(Float.toString(value.floatValue()));
    boolean wasFinite = !(value instanceof Double given) || Double.isFinite(given);
    return wasFinite && Double.isInfinite(number) ? null : number;
  }
}
