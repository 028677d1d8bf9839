package dev.beamlab.library.sql.functions;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Conversion;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.ValueException;
import dev.beamlab.library.sql.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates. All but ARRAY_AGG skip nulls. Those before MEDIAN fold rows into a {@link Tally}
 * in any order; the rest need to see a whole group.
 */
public enum AggregateFunction implements Listed {
  COUNT("COUNT", ": bigint", "any: bigint"),
  COUNT_IF("COUNT_IF COUNTIF", "boolean: bigint"),
  SUM("SUM", "bigint: bigint", "decimal: decimal", "double: double"),
  AVG("AVG", "bigint: double", "decimal: decimal", "double: double"),
  MIN("MIN ANY_VALUE", "any: any"),
  MAX("MAX", "any: any"),
  BOOL_AND("BOOL_AND EVERY", "boolean: boolean"),
  BOOL_OR("BOOL_OR", "boolean: boolean"),
  BIT_AND("BIT_AND", "integer: integer", "bigint: bigint"),
  BIT_OR("BIT_OR", "integer: integer", "bigint: bigint"),
  BIT_XOR("BIT_XOR", "integer: integer", "bigint: bigint"),
  VAR_POP("VAR_POP", "double: double"),
  VAR_SAMP("VAR_SAMP VARIANCE", "double: double?"),
  STDDEV_POP("STDDEV_POP", "double: double"),
  STDDEV_SAMP("STDDEV_SAMP STDDEV", "double: double?"),
  COVAR_POP("COVAR_POP", "double double: double"),
  COVAR_SAMP("COVAR_SAMP", "double double: double?"),
  CORR("CORR", "double double: double?"),
  /** The value of a subquery. */
  ONLY("$ONLY", "any: any"),
  MEDIAN("MEDIAN", "bigint: double", "decimal: decimal", "double: double"),
  QUANTILE_CONT(
      "QUANTILE_CONT",
      "bigint decimal: double",
      "decimal decimal: decimal",
      "double decimal: double"),
  QUANTILE_DISC("QUANTILE_DISC", "any decimal: any"),
  STRING_AGG("STRING_AGG LISTAGG", "text: varchar", "text varchar: varchar"),
  ARRAY_AGG("ARRAY_AGG", "any: any[]"),
  ARG_MIN("ARG_MIN MIN_BY", "any key: any"),
  ARG_MAX("ARG_MAX MAX_BY", "any key: any");

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  AggregateFunction(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  @Override
  public void check(List<Expr> arguments) {
    if (this == MIN || this == MAX || this == QUANTILE_DISC) {
      Logic.checkComparable(arguments.get(0));
    }
    if (this == QUANTILE_CONT || this == QUANTILE_DISC) {
      BigDecimal fraction = (BigDecimal) Listed.constant(arguments.get(1), "A percentile");
      if (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
        throw new QueryException(
            "There is no percentile " + fraction + ".",
            "Give a fraction from 0 to 1, such as 0.95.");
      }
    } else if (this == STRING_AGG && arguments.size() > 1) {
      var unused = Listed.constant(arguments.get(1), "The separator of STRING_AGG");
    }
  }

  public boolean folds() {
    return compareTo(MEDIAN) < 0;
  }

  /** The type of the value in its tally. */
  public Type keeps(Type result) {
    return this == SUM || this == AVG ? Type.of(Kind.DECIMAL) : result;
  }

  /**
   * @param second the first again, if it takes one argument
   */
  void add(Tally tally, @Nullable Object first, @Nullable Object second) {
    if (this == ONLY) {
      tally.value = first;
    } else if (first == null || second == null) {
      return;
    } else if (this == SUM || this == AVG) {
      if (first instanceof Long whole) {
        tally.addWhole(whole);
      } else if (first instanceof Double number) {
        tally.addFloating(number);
      } else {
        tally.addExact((BigDecimal) first);
      }
    } else if (this == COUNT_IF) {
      tally.whole += (Boolean) first ? 1 : 0;
    } else if (hasMoments()) {
      double x = (Double) first;
      double y = (Double) second;
      // The deviation of an infinity from itself is NaN.
      tally.addMoments(1, x, y, x * 0, y * 0, x * 0 + y * 0);
    } else if (this != COUNT) {
      keep(tally, first);
    }
    tally.count++;
  }

  private boolean hasMoments() {
    return compareTo(VAR_POP) >= 0 && compareTo(CORR) <= 0;
  }

  private void keep(Tally tally, Object value) {
    Object kept = tally.value == null ? value : tally.value;
    tally.value =
        switch (this) {
          case MIN, BOOL_AND -> Values.compare(value, kept) < 0 ? value : kept;
          case MAX, BOOL_OR -> Values.compare(value, kept) > 0 ? value : kept;
          case BIT_AND -> (Long) value & (Long) kept;
          case BIT_OR -> (Long) value | (Long) kept;
          case BIT_XOR -> tally.value == null ? value : (Object) ((Long) value ^ (Long) kept);
          default -> value;
        };
  }

  public void merge(Tally into, Tally other) {
    if (other.count == 0) {
      return;
    } else if (this == SUM || this == AVG || this == COUNT_IF) {
      into.addSum(other);
    } else if (hasMoments()) {
      into.addMoments(other.count, other.moments);
    } else if (other.value != null) {
      keep(into, other.value);
    }
    into.count += other.count;
  }

  @Nullable Object result(Tally tally, Type type) {
    if (this == COUNT || this == COUNT_IF) {
      return this == COUNT ? tally.count : tally.whole;
    } else if (this == ONLY && tally.count > 1) {
      throw new ValueException(
          "A subquery that stands for one value gives " + tally.count + " rows",
          "Aggregate them, or add LIMIT 1.");
    } else if (tally.count == 0) {
      return null;
    }
    return this == SUM || this == AVG
        ? sum(tally, type)
        : hasMoments() ? spread(tally) : tally.value;
  }

  private Object sum(Tally tally, Type type) {
    if (tally.moments.length > 0) {
      return tally.floatingSum() / (this == SUM ? 1 : tally.count);
    } else if (type.kind() == Kind.DOUBLE) {
      return tally.exactSum().doubleValue() / tally.count;
    } else if (type.kind() == Kind.DECIMAL) {
      return this == SUM
          ? tally.exactSum()
          : NumberFunction.quotient(tally.exactSum(), BigDecimal.valueOf(tally.count));
    } else if (tally.value == null) {
      return tally.whole;
    }
    BigInteger sum = tally.exactSum().toBigInteger();
    if (sum.bitLength() >= Long.SIZE) {
      throw new ValueException(
          "The sum " + sum + " overflows BIGINT", "Write SUM(CAST(x AS DECIMAL)).");
    }
    return sum.longValue();
  }

  private @Nullable Double spread(Tally tally) {
    double[] moments = tally.moments;
    boolean sample = this == VAR_SAMP || this == STDDEV_SAMP || this == COVAR_SAMP;
    if (this == CORR ? moments[2] == 0 || moments[3] == 0 : sample && tally.count == 1) {
      return null;
    } else if (Double.isFinite(moments[0] + moments[1])
        && !Double.isFinite(this == CORR ? moments[2] + moments[3] : moments[4])) {
      throw new ValueException(this + " overflows DOUBLE", "Scale the values down.");
    }
    double covariance = moments[4] / (tally.count - (sample ? 1 : 0));
    return switch (this) {
      case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(covariance);
      case CORR -> moments[4] / Math.sqrt(moments[2]) / Math.sqrt(moments[3]);
      default -> covariance;
    };
  }

  /**
   * For one that does not fold.
   *
   * @param values its first argument's, in the order that it needs
   * @param parameter its constant second argument, if it has one
   */
  @Nullable Object ofSorted(List<@Nullable Object> values, @Nullable Object parameter) {
    if (values.isEmpty()) {
      return null;
    }
    BigDecimal fraction = parameter instanceof BigDecimal given ? given : new BigDecimal("0.5");
    return switch (this) {
      case STRING_AGG -> {
        StringJoiner joined = new StringJoiner(parameter == null ? "," : (String) parameter);
        values.forEach(value -> joined.add((String) value));
        yield joined.toString();
      }
      case ARRAY_AGG -> new ArrayList<>(values);
      case QUANTILE_DISC -> {
        BigDecimal rank = fraction.multiply(BigDecimal.valueOf(values.size()));
        yield values.get(Math.max(0, rank.setScale(0, RoundingMode.CEILING).intValue() - 1));
      }
      case MEDIAN, QUANTILE_CONT -> interpolate(values, fraction);
      default -> values.get(0);
    };
  }

  private static Object interpolate(List<@Nullable Object> values, BigDecimal fraction) {
    BigDecimal position = fraction.multiply(BigDecimal.valueOf(values.size() - 1L));
    BigDecimal beyond = position.subtract(BigDecimal.valueOf(position.intValue()));
    Number low = (Number) requireNonNull(values.get(position.intValue()));
    Number high = (Number) requireNonNull(values.get(position.intValue() + beyond.signum()));
    if (low instanceof Double) {
      double share = beyond.doubleValue();
      return low.equals(high) ? low : low.doubleValue() * (1 - share) + high.doubleValue() * share;
    }
    Conversion exact = Conversion.to(Kind.DECIMAL);
    BigDecimal from = (BigDecimal) exact.apply(low);
    BigDecimal between = from.add(((BigDecimal) exact.apply(high)).subtract(from).multiply(beyond));
    return low instanceof Long ? (Object) between.doubleValue() : between;
  }
}
