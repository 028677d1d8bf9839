package dev.beamlab.session.check;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.views.Cell;
import dev.beamlab.views.FoundColumns;
import dev.beamlab.views.Layout;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Values;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Compares elements with those expected: column by column, in any order, counting repeats. */
public final class Comparison {
  private static final int MOST_SHOWN = 10;

  /** One distinct row, and how many more of it there are than were expected. */
  private static final class Tally {
    final List<@Nullable Object> values;
    long surplus;

    Tally(List<@Nullable Object> values) {
      this.values = values;
    }
  }

  private final Map<List<Object>, Tally> tallies = new LinkedHashMap<>();
  private final Map<String, Declaration> declared = new HashMap<>();
  private final Likeness likeness = new Likeness();
  private List<String> names = List.of();

  private Comparison() {}

  /** The coder is that of the elements found. An expected one may be an {@link ExpectedRow}. */
  public static Verdict of(Coder<?> coder, Collection<?> found, Collection<?> expected) {
    Comparison comparison = new Comparison();
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Object element : found) {
      rows.add(comparison.columns(element, coder));
    }
    comparison.names = Layout.names(rows);
    Set<Set<String>> shapes = new HashSet<>();
    for (Map<String, @Nullable Object> row : rows) {
      shapes.add(row.keySet());
      comparison.count(comparison.byName(row), 1);
    }
    for (Object element : expected) {
      if (element instanceof ExpectedRow row) {
        comparison.count(row.values(), -1);
        continue;
      }
      Map<String, @Nullable Object> row = FoundColumns.of(element, coder);
      if (comparison.names.isEmpty()) {
        comparison.names = List.copyOf(row.keySet());
      }
      // Other names are matched by position, as a KV's are with a record's, but a map has none.
      boolean named = shapes.contains(row.keySet()) || isMap(element);
      comparison.count(named ? comparison.byName(row) : new ArrayList<>(row.values()), -1);
    }
    return comparison.verdict(found.size());
  }

  private static boolean isMap(@Nullable Object element) {
    return element instanceof KV<?, ?> pair
        ? isMap(pair.getKey()) || isMap(pair.getValue())
        : element instanceof Map;
  }

  private Map<String, @Nullable Object> columns(@Nullable Object element, Coder<?> coder) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    FoundColumns.forEach(
        element,
        coder,
        (name, value, type) -> {
          row.put(name, value);
          declared.putIfAbsent(name, type);
        });
    return row;
  }

  /** The values under the columns found, and then any that belong under none. */
  private List<@Nullable Object> byName(Map<String, @Nullable Object> row) {
    Map<String, @Nullable Object> rest = new LinkedHashMap<>(row);
    List<@Nullable Object> values = new ArrayList<>();
    names.forEach(name -> values.add(rest.remove(name)));
    rest.values().stream().filter(Objects::nonNull).forEach(values::add);
    return values;
  }

  private void count(List<@Nullable Object> values, int sign) {
    List<Object> key = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String name = i < names.size() ? names.get(i) : "";
      key.add(likeness.walk(values.get(i), declared.getOrDefault(name, Declaration.NONE)));
    }
    tallies.computeIfAbsent(key, unused -> new Tally(values)).surplus += sign;
  }

  private Verdict verdict(long found) {
    List<Tally> missing = tallies.values().stream().filter(row -> row.surplus < 0).toList();
    List<Tally> unexpected = tallies.values().stream().filter(row -> row.surplus > 0).toList();
    int width = tallies.values().stream().mapToInt(row -> row.values.size()).max().orElse(0);
    List<String> headings = new ArrayList<>(List.of("row"));
    for (int i = 0; i < width; i++) {
      headings.add(i < names.size() ? names.get(i) : "column " + (i + 1));
    }
    List<List<Cell>> rows = new ArrayList<>();
    missing.stream().limit(MOST_SHOWN).forEach(row -> rows.add(cells("missing", row, width)));
    unexpected.stream().limit(MOST_SHOWN).forEach(row -> rows.add(cells("unexpected", row, width)));
    if (rows.isEmpty()) {
      return new Verdict(
          "Correct: " + Text.count(found, "row") + ", as expected.", Preview.of(headings, rows));
    }
    String summary =
        String.format(
            Locale.ROOT,
            "Not as expected: %,d missing, %,d unexpected, %,d correct.",
            total(missing),
            total(unexpected),
            found - total(unexpected));
    if (rows.size() < missing.size() + unexpected.size()) {
      summary += " Up to " + MOST_SHOWN + " of each kind are shown.";
    }
    return new Verdict(summary, Preview.of(headings, rows));
  }

  private static long total(List<Tally> rows) {
    return rows.stream().mapToLong(row -> Math.abs(row.surplus)).sum();
  }

  /** Text is in quotes, which shows a stray space, and "2" where 2 was meant. */
  private static List<Cell> cells(String kind, Tally row, int width) {
    long times = Math.abs(row.surplus);
    List<Cell> cells = new ArrayList<>(List.of(Cell.of(times == 1 ? kind : kind + " x" + times)));
    for (Object value : row.values) {
      cells.add(new Cell(Values.literal(value), Cell.of(value).kind()));
    }
    while (cells.size() <= width) {
      cells.add(Cell.BLANK);
    }
    return cells;
  }
}
