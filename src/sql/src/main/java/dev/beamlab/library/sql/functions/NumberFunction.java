package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.ValueException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** Arithmetic. Whole numbers and decimals are exact, and nothing overflows in silence. */
public enum NumberFunction implements Listed, Operation.Strict {
  PLUS("+", Forms.TWO),
  MINUS("-", Forms.TWO),
  TIMES("*", Forms.TWO),
  DIVIDE("/", Forms.TWO),
  MOD("% MOD", Forms.TWO),
  NEGATE("-", Forms.ONE),
  ABS("ABS", Forms.ONE),
  SIGN("SIGN", Forms.ONE),
  FLOOR("FLOOR", Forms.ONE),
  CEIL("CEIL CEILING", Forms.ONE),
  ROUND("ROUND", Forms.PLACES),
  TRUNC("TRUNC TRUNCATE", Forms.PLACES),
  POWER("POWER POW", "double double: double"),
  SQRT("SQRT", Forms.REAL),
  CBRT("CBRT", Forms.REAL),
  EXP("EXP", Forms.REAL),
  LN("LN", Forms.REAL),
  LOG10("LOG10 LOG", Forms.REAL),
  LOG2("LOG2", Forms.REAL),
  LOG("LOG", "double double: double"),
  SIN("SIN", Forms.REAL),
  COS("COS", Forms.REAL),
  TAN("TAN", Forms.REAL),
  ASIN("ASIN", Forms.REAL),
  ACOS("ACOS", Forms.REAL),
  ATAN("ATAN", Forms.REAL),
  ATAN2("ATAN2", "double double: double"),
  DEGREES("DEGREES", Forms.REAL),
  RADIANS("RADIANS", Forms.REAL),
  PI("PI", ": double"),
  ISNAN("ISNAN IS_NAN", "double: boolean"),
  ISINF("ISINF IS_INF", "double: boolean");

  private static final class Forms {
    static final String REAL = "double: double";
    static final String[] ONE = each("_: _");
    static final String[] TWO = each("_ _: _");
    static final String[] PLACES = each("_: _", "_ bigint: _");

    static String[] each(String... forms) {
      return Stream.of("integer", "bigint", "decimal", "double")
          .flatMap(kind -> Stream.of(forms).map(form -> form.replace("_", kind)))
          .toArray(String[]::new);
    }
  }

  /** A quotient of decimals has at least this many. */
  private static final int QUOTIENT_DIGITS = 20;

  private static final int MOST_PLACES = 1000;

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  NumberFunction(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  @Override
  public Object apply(Object[] values) {
    if (this == PI) {
      return Math.PI;
    }
    Object first = values[0];
    Number second = values.length > 1 ? (Number) values[1] : (Number) 0L;
    if ((this == DIVIDE || this == MOD)
        && (second instanceof BigDecimal exact ? exact.signum() : second.doubleValue()) == 0) {
      throw new ValueException(
          "Division by zero in " + describe(values), "NULLIF(divisor, 0) makes the result NULL.");
    } else if (first instanceof Long whole) {
      return whole(whole, second.longValue());
    } else if (first instanceof BigDecimal exact) {
      return decimal(exact, second);
    }
    double x = (Double) first;
    double y = second.doubleValue();
    if (this == ISNAN || this == ISINF) {
      return this == ISNAN ? Double.isNaN(x) : Double.isInfinite(x);
    }
    double result = floating(x, y);
    if (!Double.isFinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
      boolean undefined = Double.isNaN(result) || x == 0 || this == LOG;
      throw new ValueException(
          describe(values) + (undefined ? " is undefined" : " overflows DOUBLE"),
          "Leave such rows out with WHERE or CASE.");
    }
    return result;
  }

  private long whole(long x, long y) {
    return switch (this) {
      case PLUS -> Math.addExact(x, y);
      case MINUS -> Math.subtractExact(x, y);
      case TIMES -> Math.multiplyExact(x, y);
      case DIVIDE -> y == -1 ? Math.negateExact(x) : x / y;
      case MOD -> x % y;
      case NEGATE -> Math.negateExact(x);
      case ABS -> Math.absExact(x);
      case SIGN -> Long.signum(x);
      default -> decimal(BigDecimal.valueOf(x), y).longValueExact();
    };
  }

  private BigDecimal decimal(BigDecimal x, Number y) {
    return switch (this) {
      case PLUS -> x.add((BigDecimal) y);
      case MINUS -> x.subtract((BigDecimal) y);
      case TIMES -> x.multiply((BigDecimal) y);
      case DIVIDE -> quotient(x, (BigDecimal) y);
      case MOD ->
          x.remainder((BigDecimal) y).setScale(Math.max(x.scale(), ((BigDecimal) y).scale()));
      case NEGATE -> x.negate();
      case ABS -> x.abs();
      case SIGN -> BigDecimal.valueOf(x.signum());
      case FLOOR -> x.setScale(0, RoundingMode.FLOOR);
      case CEIL -> x.setScale(0, RoundingMode.CEILING);
      default ->
          x.setScale(
              (int) Math.max(-MOST_PLACES, Math.min(x.scale(), y.longValue())),
              this == ROUND ? RoundingMode.HALF_UP : RoundingMode.DOWN);
    };
  }

  /** It keeps every whole digit, and at least as many places as either number has. */
  static BigDecimal quotient(BigDecimal x, BigDecimal y) {
    int wholeDigits = (x.precision() - x.scale()) - (y.precision() - y.scale()) + 1;
    int digits = wholeDigits + Math.max(4, Math.max(x.scale(), y.scale()));
    return x.divide(y, new MathContext(Math.max(QUOTIENT_DIGITS, digits)));
  }

  // StrictMath gives the same bits on every worker.
  private double floating(double x, double y) {
    return switch (this) {
      case PLUS -> x + y;
      case MINUS -> x - y;
      case TIMES -> x * y;
      case DIVIDE -> x / y;
      case MOD -> x % y;
      case NEGATE -> -x;
      case ABS -> Math.abs(x);
      case SIGN -> x > 0 ? 1 : x < 0 ? -1 : 0;
      case FLOOR -> Math.floor(x);
      case CEIL -> Math.ceil(x);
      case ROUND, TRUNC -> rounded(x, y);
      case POWER -> x == 1 ? 1 : StrictMath.pow(x, y);
      case SQRT -> Math.sqrt(x);
      case CBRT -> StrictMath.cbrt(x);
      case EXP -> StrictMath.exp(x);
      case LN -> StrictMath.log(x);
      case LOG10 -> StrictMath.log10(x);
      case LOG2 ->
          x == Math.scalb(1.0, Math.getExponent(x))
              ? (Double.isInfinite(x) ? x : Math.getExponent(x))
              : StrictMath.log(x) / StrictMath.log(2);
      case LOG -> x == 0 ? Double.NaN : StrictMath.log10(y) / StrictMath.log10(x);
      case SIN -> StrictMath.sin(x);
      case COS -> StrictMath.cos(x);
      case TAN -> StrictMath.tan(x);
      case ASIN -> StrictMath.asin(x);
      case ACOS -> StrictMath.acos(x);
      case ATAN -> StrictMath.atan(x);
      case ATAN2 -> StrictMath.atan2(x, y);
      case DEGREES -> Math.toDegrees(x);
      case RADIANS -> Math.toRadians(x);
      case PI, ISNAN, ISINF -> throw new AssertionError(this);
    };
  }

  private double rounded(double x, double places) {
    double factor = StrictMath.pow(10, Math.min(308, Math.abs(places)));
    double size = Math.abs(places < 0 ? x / factor : x * factor);
    double whole = Math.floor(size);
    whole += this == ROUND && size - whole >= 0.5 ? 1 : 0;
    return Double.isFinite(size)
        ? Math.copySign(places < 0 ? whole * factor : whole / factor, x)
        : x;
  }
}
