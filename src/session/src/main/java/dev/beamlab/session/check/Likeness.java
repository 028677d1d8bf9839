package dev.beamlab.session.check;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.Walker;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Gives each value a stand-in, so that two values count as the same when theirs are equal. */
final class Likeness extends Walker<Object> {
  /** A sum of doubles depends on the order of adding, which Beam does not fix. */
  private static final MathContext DIGITS = new MathContext(12);

  @Override
  protected boolean opens(Object value, Declaration declared) {
    return super.opens(value, declared) || Values.isShownByFields(value);
  }

  @Override
  protected Object single(@Nullable Object value) {
    if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof Enum
        || value instanceof Temporal
        || value instanceof ReadableInstant) {
      return value.toString();
    }
    return value == null ? Optional.empty() : value;
  }

  @Override
  protected Object items(Object value, Stream<Object> items, boolean ordered) {
    return ordered
        ? items.toList()
        : items.collect(Collectors.groupingBy(item -> item, Collectors.counting()));
  }

  @Override
  protected Object entry(Object key, Object value) {
    return Map.entry(key, value);
  }

  @Override
  protected Object fields(Object value, Map<String, Object> fields) {
    List<Object> parts = List.copyOf(fields.values());
    return value instanceof ExpectedRow ? parts.get(0) : parts;
  }

  @Override
  protected Object stopped() {
    throw new SessionError(
        "check met a value that is nested over " + DEEPEST + " deep, or holds itself.",
        "Map the elements to the parts that matter, and check those.");
  }

  private static Object number(Number number) {
    boolean floating = number instanceof Double || number instanceof Float;
    if (floating && !Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    return floating && exact.scale() > 0 ? exact.round(DIGITS).stripTrailingZeros() : exact;
  }
}
