package dev.beamlab.library.testing;

import dev.beamlab.library.print.ElementText;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** An element as one line that is the same on every runner and in every process. */
public final class CanonicalText {
  /** A sum of doubles depends, in its last digits, on the order of adding. */
  private static final MathContext DIGITS = new MathContext(9);

  private static final int DEEPEST = 20;

  private CanonicalText() {}

  public static String of(@Nullable Object element) {
    return of(element, 0).replace("\n", "\\n").replace("\r", "\\r");
  }

  private static String of(@Nullable Object value, int depth) {
    if (value == null || value instanceof CharSequence || value instanceof Path) {
      return String.valueOf(value);
    } else if (depth > DEEPEST) {
      return "...";
    } else if (value instanceof Double number && Double.isFinite(number)) {
      return String.valueOf(new BigDecimal(number).round(DIGITS).doubleValue());
    } else if (value instanceof KV<?, ?> pair) {
      return "KV{" + of(pair.getKey(), depth + 1) + ", " + of(pair.getValue(), depth + 1) + "}";
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return of(entry.getKey(), depth + 1) + "=" + of(entry.getValue(), depth + 1);
    } else if (value instanceof Map<?, ?> map) {
      return of(map.entrySet(), depth);
    } else if (value instanceof Optional<?> optional) {
      return of(optional.orElse(null), depth);
    } else if (value instanceof CoGbkResult groups) {
      StringJoiner all = new StringJoiner(", ", "[", "]");
      groups
          .getSchema()
          .getTupleTagList()
          .getAll()
          .forEach(tag -> all.add(of(groups.getAll(tag), depth + 1)));
      return all.toString();
    } else if (value instanceof Iterable<?> elements) {
      List<String> items = new ArrayList<>();
      elements.forEach(each -> items.add(of(each, depth + 1)));
      items.sort(null);
      return items.toString();
    } else if (value instanceof Row row) {
      StringJoiner fields = new StringJoiner(", ", "Row[", "]");
      for (int i = 0; i < row.getFieldCount(); i++) {
        fields.add(row.getSchema().nameOf(i) + "=" + of(row.getValue(i), depth + 1));
      }
      return fields.toString();
    }
    return hasNoTextOfItsOwn(value) ? ofFields(value, depth) : ElementText.of(value);
  }

  /** A record's own would show a group or an array by its address. */
  private static boolean hasNoTextOfItsOwn(Object value) {
    Class<?> type = value.getClass();
    return !type.getModule().isNamed()
        && !type.isArray()
        && (type.isRecord() || value.toString().startsWith(type.getName() + "@"));
  }

  private static String ofFields(Object value, int depth) {
    StringJoiner fields = new StringJoiner(", ", value.getClass().getSimpleName() + "[", "]");
    for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        int skipped = Modifier.STATIC | Modifier.TRANSIENT;
        if ((field.getModifiers() & skipped) == 0
            && !field.isSynthetic()
            && field.trySetAccessible()) {
          try {
            fields.add(field.getName() + "=" + of(field.get(value), depth + 1));
          } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
          }
        }
      }
    }
    return fields.toString();
  }
}
