package dev.beamlab.library.formats;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * The most digits that each column of decimals or times has before and after its point. A file
 * fixes these in its types, and a Row does not.
 */
public final class Digits implements Serializable {
  /** The most that nearly all readers take. */
  private static final int PRECISION = 38;

  private static final int UNSEEN_SCALE = 18;
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;
  private static final List<Integer> NONE = List.of(0, 0);

  private final boolean seen;
  private final TreeMap<String, List<Integer>> byPath = new TreeMap<>();

  /**
   * @param seen whether every value will be added, which those of a stream cannot be
   */
  public Digits(boolean seen) {
    this.seen = seen;
  }

  public void add(Stored field, @Nullable Object given) {
    if (given == null) {
      return;
    }
    Object value = field.held().apply(given);
    List<Stored> parts = field.parts();
    switch (field.kind()) {
      case DECIMAL -> {
        BigDecimal number = (BigDecimal) value;
        widen(field.path(), number.precision() - number.scale(), number.scale());
      }
      case TIME, LOCAL, INSTANT -> {
        if (((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
          widen(field.path(), 0, NANO_DIGITS);
        }
      }
      case ROW -> {
        for (int i = 0; i < parts.size(); i++) {
          add(parts.get(i), ((Row) value).getValue(i));
        }
      }
      case LIST -> ((Iterable<?>) value).forEach(element -> add(parts.get(0), element));
      case MAP ->
          ((Map<?, ?>) value)
              .forEach(
                  (key, each) -> {
                    add(parts.get(0), key);
                    add(parts.get(1), each);
                  });
      default -> {}
    }
  }

  public void addAll(Digits other) {
    other.byPath.forEach((path, digits) -> widen(path, digits.get(0), digits.get(1)));
  }

  private void widen(String path, int before, int after) {
    List<Integer> known = of(path);
    if (before > known.get(0) || after > known.get(1)) {
      byPath.put(path, List.of(Math.max(before, known.get(0)), Math.max(after, known.get(1))));
    }
  }

  private List<Integer> of(String path) {
    return byPath.getOrDefault(path, NONE);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digits that && seen == that.seen && byPath.equals(that.byPath);
  }

  @Override
  public int hashCode() {
    return byPath.hashCode();
  }

  int scale(Stored field) {
    return seen ? of(field.path()).get(1) : UNSEEN_SCALE;
  }

  int precision(Stored field) {
    return Math.max(PRECISION, of(field.path()).get(0) + scale(field));
  }

  /** Microseconds where they do, since more readers know them. */
  Ticks ticks(Stored field) {
    return scale(field) > MICRO_DIGITS ? Ticks.NANOS : Ticks.MICROS;
  }

  /** The digits of a decimal at its column's scale, as two's complement. */
  byte[] unscaled(Stored field, BigDecimal value) {
    int scale = scale(field);
    if (!seen
        && (value.stripTrailingZeros().scale() > scale
            || value.precision() - value.scale() > PRECISION - scale)) {
      throw field.refusal(
          "%s does not fit the %d digits before the point and %d after it that a stream's decimals get. Round it first."
              .formatted(value, PRECISION - scale, scale));
    }
    return value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue().toByteArray();
  }
}
