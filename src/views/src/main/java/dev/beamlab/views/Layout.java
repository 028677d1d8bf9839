package dev.beamlab.views;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/** Spreads elements over columns: a field each, and for a KV, each field of its key and value. */
public final class Layout {
  private static final String SCALAR = "value";

  private final Coder<?> coder;

  public Layout(Coder<?> coder) {
    this.coder = coder;
  }

  /** One element's values by column name. */
  public Map<String, @Nullable Object> columns(@Nullable Object element) {
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    forEachColumn(element, columns::put);
    return columns;
  }

  /** The same, one at a time. A field that hides its parent's comes after it, under one name. */
  public void forEachColumn(
      @Nullable Object element, BiConsumer<String, @Nullable Object> columns) {
    if (element instanceof KV<?, ?> pair) {
      KvCoder<?, ?> parts = coder instanceof KvCoder<?, ?> known ? known : null;
      spread(pair.getKey(), parts == null ? null : parts.getKeyCoder(), "key", "key.", columns);
      spread(
          pair.getValue(), parts == null ? null : parts.getValueCoder(), SCALAR, "value.", columns);
    } else {
      spread(element, coder, SCALAR, "", columns);
    }
  }

  /**
   * A table of these elements, with their windows, timestamps and panes where those say anything.
   */
  public Preview preview(List<? extends WindowedValue<?>> elements, boolean truncated) {
    Map<String, List<@Nullable Object>> columns = new LinkedHashMap<>();
    List<Map<String, @Nullable Object>> spread = new ArrayList<>();
    elements.forEach(element -> spread.add(columns(element.getValue())));
    for (Map<String, @Nullable Object> row : spread) {
      for (String name : row.keySet()) {
        columns.computeIfAbsent(name, n -> pluck(spread, other -> other.get(n)));
      }
    }
    if (elements.isEmpty()) {
      declaredColumns().forEach(name -> columns.put(name, List.of()));
    }
    // A null among records would otherwise add a column of nothing but nulls.
    if (columns.size() > 1
        && columns.containsKey(SCALAR)
        && spread.stream().anyMatch(row -> !row.containsKey(SCALAR))
        && columns.get(SCALAR).stream().allMatch(Objects::isNull)) {
      columns.remove(SCALAR);
    }
    if (elements.stream().anyMatch(Layout::hasEventTime)) {
      columns.put(unused("timestamp", columns), pluck(elements, WindowedValue::getTimestamp));
    }
    if (elements.stream().anyMatch(element -> !(window(element) instanceof GlobalWindow))) {
      columns.put(unused("window", columns), pluck(elements, e -> Times.window(window(e))));
    }
    if (elements.stream().anyMatch(Layout::isOneOfSeveralPanes)) {
      columns.put(unused("pane", columns), pluck(elements, e -> pane(e.getPaneInfo())));
    }
    List<Preview.Column> headings = new ArrayList<>();
    // A runner may hand over a small group as a List, which the user's code cannot count on.
    boolean grouped =
        coder instanceof KvCoder<?, ?> pair && pair.getValueCoder() instanceof IterableCoder;
    columns.forEach(
        (name, values) ->
            headings.add(
                new Preview.Column(
                    name, grouped && name.equals(SCALAR) ? "Iterable" : typeOf(values))));
    List<List<Cell>> rows = new ArrayList<>();
    for (int i = 0; i < elements.size(); i++) {
      int row = i;
      rows.add(columns.values().stream().map(column -> Cell.of(column.get(row))).toList());
    }
    return new Preview(headings, rows, truncated);
  }

  /** The name of a value's type for a heading. */
  public static String typeOf(Object value) {
    if (value instanceof Iterable && Values.isNested(value)) {
      return value instanceof List ? "List" : "Iterable";
    }
    return value instanceof Map
        ? "Map"
        : value instanceof org.apache.beam.sdk.values.Row
            ? "Row"
            : value.getClass().getSimpleName();
  }

  private static String typeOf(List<@Nullable Object> values) {
    List<String> types =
        values.stream()
            .map(Values::unwrap)
            .filter(Objects::nonNull)
            .map(Layout::typeOf)
            .distinct()
            .toList();
    return types.size() == 1 ? types.get(0) : "";
  }

  private List<String> declaredColumns() {
    if (coder instanceof SchemaCoder<?> withSchema) {
      return withSchema.getSchema().getFieldNames();
    }
    return coder instanceof KvCoder ? List.of("key", SCALAR) : List.of(SCALAR);
  }

  private static void spread(
      @Nullable Object value,
      @Nullable Coder<?> coder,
      String name,
      String prefix,
      BiConsumer<String, @Nullable Object> columns) {
    boolean bySchema = value != null && !(value instanceof Record);
    if (!Values.forEachField(
        bySchema && coder instanceof SchemaCoder<?> schema ? toRow(schema, value) : value,
        prefix.isEmpty() ? columns : (field, content) -> columns.accept(prefix + field, content))) {
      columns.accept(name, value);
    }
  }

  @SuppressWarnings("unchecked") // The value came from a collection with this coder.
  private static <T> Object toRow(SchemaCoder<T> coder, @Nullable Object value) {
    return coder.getToRowFunction().apply((T) value);
  }

  private static <T> List<@Nullable Object> pluck(
      List<? extends T> rows, Function<T, @Nullable Object> field) {
    List<@Nullable Object> values = new ArrayList<>();
    rows.forEach(row -> values.add(field.apply(row)));
    return values;
  }

  private static String unused(String name, Map<String, ?> columns) {
    return columns.containsKey(name) ? unused("@" + name, columns) : name;
  }

  private static BoundedWindow window(WindowedValue<?> element) {
    return element.getWindows().iterator().next();
  }

  /** Sources stamp the start of time, and grouping the end of the global window, by default. */
  private static boolean hasEventTime(WindowedValue<?> element) {
    return Times.isEventTime(element.getTimestamp().getMillis());
  }

  private static boolean isOneOfSeveralPanes(WindowedValue<?> element) {
    PaneInfo pane = element.getPaneInfo();
    return !pane.isUnknown() && !(pane.isFirst() && pane.getTiming() == PaneInfo.Timing.ON_TIME);
  }

  private static String pane(PaneInfo pane) {
    return pane.isUnknown() ? "" : pane.getTiming() + " #" + pane.getIndex();
  }
}
