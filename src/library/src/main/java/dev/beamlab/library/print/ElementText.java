package dev.beamlab.library.print;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** An element as text: its toString, except where that takes many lines or shows only a class. */
public final class ElementText {
  private ElementText() {}

  public static String of(@Nullable Object value) {
    if (value instanceof Row row) {
      return ofRow(row);
    } else if (value instanceof KV<?, ?> kv) {
      return "KV{" + of(kv.getKey()) + ", " + of(kv.getValue()) + "}";
    } else if (value instanceof Map<?, ?> map) {
      StringJoiner entries = new StringJoiner(", ", "{", "}");
      map.forEach((key, each) -> entries.add(of(key) + "=" + of(each)));
      return entries.toString();
    }
    StringJoiner items = new StringJoiner(", ", "[", "]");
    if (value != null && value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(of(Array.get(value, i)));
      }
    } else if (value instanceof Iterable<?> iterable && isPlainSequence(iterable)) {
      iterable.forEach(each -> items.add(of(each)));
    } else if (value instanceof CharSequence) {
      return value.toString();
    } else {
      // A Protobuf message, for one, puts each field on a line.
      return String.valueOf(value).lines().map(String::strip).collect(Collectors.joining(" "));
    }
    return items.toString();
  }

  /** A Path or a JSON node is iterable too, but says more in its own words. */
  private static boolean isPlainSequence(Iterable<?> value) {
    return value instanceof Collection
        || String.valueOf((Object) value).startsWith(value.getClass().getName() + "@");
  }

  private static String ofRow(Row row) {
    StringJoiner fields = new StringJoiner(", ", "Row[", "]");
    for (int i = 0; i < row.getFieldCount(); i++) {
      Field field = row.getSchema().getField(i);
      Object value = row.getValue(i);
      if (value instanceof EnumerationType.Value constant
          && field.getType().getLogicalType() instanceof EnumerationType names) {
        value = names.toString(constant);
      }
      fields.add(field.getName() + "=" + of(value));
    }
    return fields.toString();
  }

  /** Where an element stands in time. */
  public static String position(Instant timestamp, BoundedWindow window, PaneInfo pane) {
    return "(at %s, in %s%s)"
        .formatted(
            time(timestamp),
            window instanceof GlobalWindow ? "the global window" : window,
            pane.isUnknown() ? "" : ", pane " + pane.getIndex() + " " + pane.getTiming());
  }

  private static String time(Instant timestamp) {
    if (!timestamp.isAfter(BoundedWindow.TIMESTAMP_MIN_VALUE)) {
      return "the start of time";
    }
    return timestamp.isBefore(GlobalWindow.INSTANCE.maxTimestamp())
        ? timestamp.toString()
        : "the end of time";
  }
}
