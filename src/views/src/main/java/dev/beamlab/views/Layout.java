package dev.beamlab.views;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/** Lays the elements of one collection out as a table. */
public record Layout(Coder<?> coder) {
  /** The columns that any of these rows has, in the order that they first appear. */
  public static List<String> names(List<Map<String, @Nullable Object>> rows) {
    Set<String> names = new LinkedHashSet<>();
    rows.forEach(row -> names.addAll(row.keySet()));
    // A null among records would otherwise add a column of nothing but nulls.
    for (String whole : List.of(Columns.KEY, Columns.VALUE)) {
      if (rows.stream().anyMatch(row -> !row.containsKey(whole))
          && rows.stream().allMatch(row -> row.get(whole) == null)) {
        names.remove(whole);
      }
    }
    return List.copyOf(names);
  }

  /**
   * A table of these elements, with their windows, timestamps and panes where those say anything.
   */
  public Preview preview(List<? extends WindowedValue<?>> elements, boolean truncated) {
    Map<String, List<@Nullable Object>> columns = new LinkedHashMap<>();
    List<Map<String, @Nullable Object>> spread =
        elements.stream().map(element -> FoundColumns.of(element.getValue(), coder)).toList();
    for (String name :
        elements.isEmpty() ? Column.names(new Columns(coder).all()) : names(spread)) {
      columns.put(name, pluck(spread, row -> row.get(name)));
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
                    name, grouped && name.equals(Columns.VALUE) ? "Iterable" : typeOf(values))));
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
        values.stream().filter(Objects::nonNull).map(Layout::typeOf).distinct().toList();

    return types.size() == 1 ? types.get(0) : "";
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
