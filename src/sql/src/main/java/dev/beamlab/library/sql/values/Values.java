package dev.beamlab.library.sql.values;

import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** The order and the equality of values. */
public final class Values {
  private Values() {}

  /** Takes two of one kind. Null is largest, NaN comes next, and text goes by code point. */
  @SuppressWarnings("unchecked") // The other kinds are held in classes that are Comparable.
  public static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    } else if (a instanceof Long whole) {
      return Long.compare(whole, (Long) b);
    } else if (a instanceof String text) {
      return compareText(text, (String) b);
    } else if (a instanceof Double number) {
      return Double.compare(number + 0.0, (Double) b + 0.0);
    } else if (a instanceof Comparable) {
      return ((Comparable<Object>) a).compareTo(b);
    } else if (a instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) b);
    }
    List<?> left = items(a);
    List<?> right = items(b);
    for (int i = 0; i < left.size() && i < right.size(); i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return left.size() - right.size();
  }

  private static List<?> items(Object nested) {
    return nested instanceof Row row ? row.getValues() : (List<?>) nested;
  }

  private static int compareText(String a, String b) {
    for (int i = 0, end = Math.min(a.length(), b.length()); i < end; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return a.codePointAt(i) - b.codePointAt(i);
      }
    }
    return a.length() - b.length();
  }

  /** As it would be typed in a query, for an error. */
  public static String describe(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + (text.length() > 60 ? text.substring(0, 57) + "..." : text) + "'";
    }
    return value == null ? "NULL" : Texts.of(value);
  }
}
