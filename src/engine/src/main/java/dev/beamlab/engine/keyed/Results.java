package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.ObjectFields;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Compares two results of a CombineFn, allowing for what merging may rightly change: rounding, the
 * order of things, and the inside of a sketch. What cannot be compared counts as alike.
 */
final class Results {
  private static final double TOLERANCE = 1e-5;
  private static final int DEEPEST = 8;
  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  private Results() {}

  static boolean areAlike(@Nullable Object a, @Nullable Object b) {
    return areAlike(a, b, DEEPEST);
  }

  private static boolean areAlike(@Nullable Object a, @Nullable Object b, int depth) {
    if (depth == 0 || Objects.deepEquals(a, b)) {
      return true;
    } else if (a == null || b == null) {
      return false;
    } else if (isFraction(a) && isFraction(b)) {
      double x = ((Number) a).doubleValue();
      double y = ((Number) b).doubleValue();
      return Math.abs(x - y) <= TOLERANCE * (TOLERANCE + Math.min(Math.abs(x), Math.abs(y)));
    } else if (a instanceof String x && b instanceof String y) {
      return Arrays.equals(characters(x), characters(y))
          && match(fractions(x), fractions(y), depth - 1);
    }
    List<?> xs = items(a);
    List<?> ys = items(b);
    if (xs != null && ys != null) {
      return match(xs, ys, depth - 1);
    }
    xs = parts(a);
    ys = parts(b);
    if (xs.isEmpty() || xs.size() != ys.size()) {
      return !ObjectFields.hasEquals(a);
    }
    if (!ObjectFields.hasEquals(a) && !xs.stream().allMatch(Results::isPlain)) {
      return true;
    }
    for (int i = 0; i < xs.size(); i++) {
      if (!areAlike(xs.get(i), ys.get(i), depth - 1)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFraction(Object value) {
    return value instanceof Double || value instanceof Float || value instanceof BigDecimal;
  }

  private static boolean isPlain(@Nullable Object value) {
    return value == null || value instanceof Number || value instanceof String;
  }

  private static int[] characters(String text) {
    return FRACTION.matcher(text).replaceAll("").chars().sorted().toArray();
  }

  private static List<Double> fractions(String text) {
    return FRACTION.matcher(text).results().map(found -> Double.valueOf(found.group())).toList();
  }

  /** Whether the lists are alike in some order. */
  private static boolean match(List<?> xs, List<?> ys, int depth) {
    List<?> left = new ArrayList<>(ys);
    for (Object x : xs) {
      int i = 0;
      while (i < left.size() && !areAlike(x, left.get(i), depth)) {
        i++;
      }
      if (i == left.size()) {
        return false;
      }
      left.remove(i);
    }
    return left.isEmpty();
  }

  /** The contents of a container, or null for anything else. Bytes may be a sketch. */
  private static @Nullable List<?> items(Object value) {
    List<@Nullable Object> items = new ArrayList<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> items.add(KV.of(key, item)));
    } else if (value instanceof Collection<?> collection) {
      items.addAll(collection);
    } else if (value instanceof Optional<?> optional) {
      optional.ifPresent(items::add);
    } else if (value.getClass().isArray() && !(value instanceof byte[])) {
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(Array.get(value, i));
      }
    } else {
      return null;
    }
    return items;
  }

  private static List<?> parts(Object value) {
    if (value instanceof Row row) {
      return row.getValues();
    }
    Map<Field, @Nullable Object> fields = ObjectFields.of(value);
    fields.keySet().removeIf(field -> Modifier.isTransient(field.getModifiers()));
    return new ArrayList<>(fields.values());
  }
}
