package dev.beamlab.session.check;

import dev.beamlab.views.Cell;
import dev.beamlab.views.Layout;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Values;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VoidCoder;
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

  private final Coder<?> coder;
  private final Map<List<@Nullable Object>, Tally> tallies = new LinkedHashMap<>();
  private List<String> names = List.of();

  private Comparison(Coder<?> coder) {
    this.coder = coder;
  }

  /** The coder is that of the elements found. An expected one may be {@link Columns}. */
  public static Verdict of(Coder<?> coder, Collection<?> found, Collection<?> expected) {
    Comparison comparison = new Comparison(coder);
    Layout layout = new Layout(coder);
    Set<Object> classes = new HashSet<>();
    for (Object element : found) {
      classes.add(classesOf(element));
      comparison.count(layout.columns(element), 1);
    }
    // The coder can take apart only what is of its own class.
    Layout plain = new Layout(VoidCoder.of());
    for (Object element : expected) {
      if (element instanceof Columns columns) {
        comparison.count(columns.values(), -1);
      } else {
        comparison.count(
            (classes.contains(classesOf(element)) ? layout : plain).columns(element), -1);
      }
    }
    return comparison.verdict(found.size());
  }

  private static Object classesOf(@Nullable Object element) {
    return element instanceof KV<?, ?> pair
        ? List.of(classesOf(pair.getKey()), classesOf(pair.getValue()))
        : element == null ? Void.class : element.getClass();
  }

  private void count(Map<String, @Nullable Object> columns, int sign) {
    if (columns.size() > names.size() && (sign > 0 || names.isEmpty())) {
      names = List.copyOf(columns.keySet());
    }
    List<@Nullable Object> values = new ArrayList<>();
    boolean sameNames = columns.keySet().equals(Set.copyOf(names));
    (sameNames ? names : columns.keySet()).forEach(name -> values.add(columns.get(name)));
    count(values, sign);
  }

  private void count(List<@Nullable Object> values, int sign) {
    List<@Nullable Object> likeness = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      likeness.add(Likeness.of(values.get(i), coderOf(i)));
    }
    tallies.computeIfAbsent(likeness, unused -> new Tally(values)).surplus += sign;
  }

  private @Nullable Coder<?> coderOf(int column) {
    if (coder instanceof KvCoder<?, ?> pair) {
      boolean isKey = column >= names.size() || names.get(column).startsWith("key");
      return isKey ? pair.getKeyCoder() : pair.getValueCoder();
    }
    return coder;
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
