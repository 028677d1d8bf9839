package dev.beamlab.session.check;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Values;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Gives each value a stand-in, so that two values count as the same when theirs are equal. */
final class Likeness {
  /** A sum of doubles depends on the order of adding, which Beam does not fix. */
  private static final MathContext DIGITS = new MathContext(12);

  private static final int DEEPEST = 64;

  /** Elements in no order, each with its count. */
  private record Bag(Map<@Nullable Object, Integer> counts) {}

  private Likeness() {}

  /**
   * @param coder says whether an iterable is a group, whose order means nothing; null if unknown
   */
  static @Nullable Object of(@Nullable Object value, @Nullable Coder<?> coder) {
    return of(value, coder, 0);
  }

  private static @Nullable Object of(@Nullable Object given, @Nullable Coder<?> coder, int depth) {
    Object value = Values.unwrap(given);
    if (depth > DEEPEST) {
      throw new SessionError(
          "check met a value that is nested over " + DEEPEST + " deep, or holds itself.",
          "Map the elements to the parts that matter, and check those.");
    } else if (value == null || value instanceof Path) {
      return value;
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof Enum
        || value instanceof Temporal
        || value instanceof ReadableInstant) {
      return value.toString();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
      map.forEach((k, v) -> entries.put(of(k, null, depth + 1), of(v, null, depth + 1)));
      return entries;
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (value instanceof KV<?, ?> pair && coder instanceof KvCoder<?, ?> coders) {
      parts.add(of(pair.getKey(), coders.getKeyCoder(), depth + 1));
      parts.add(of(pair.getValue(), coders.getValueCoder(), depth + 1));
    } else if (value instanceof Iterable<?> items) {
      items.forEach(item -> parts.add(of(item, null, depth + 1)));
      return value instanceof Set || isGroup(coder) ? bag(parts) : parts;
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(of(Array.get(value, i), null, depth + 1));
      }
    } else if (value instanceof Columns columns) {
      columns.values().forEach(column -> parts.add(of(column, null, depth + 1)));
    } else {
      Values.fields(value).values().forEach(field -> parts.add(of(field, null, depth + 1)));
      return parts.isEmpty() ? value : parts;
    }
    return parts;
  }

  private static boolean isGroup(@Nullable Coder<?> coder) {
    return coder instanceof IterableCoder || coder instanceof CoGbkResult.CoGbkResultCoder;
  }

  private static Object number(Number number) {
    boolean floating = number instanceof Double || number instanceof Float;
    if (floating && !Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    return floating && exact.scale() > 0 ? exact.round(DIGITS).stripTrailingZeros() : exact;
  }

  private static Bag bag(List<@Nullable Object> items) {
    Map<@Nullable Object, Integer> counts = new HashMap<>();
    items.forEach(item -> counts.merge(item, 1, Integer::sum));
    return new Bag(counts);
  }
}
