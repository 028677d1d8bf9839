package dev.beamlab.session.charts;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reduces elements to a bar for each category: their count, or the sum of a column. */
final class Categories implements Reduction<Categories> {
  static final int MOST_BARS = 30;
  private static final int MOST_CATEGORIES = 1_000_000;

  private static final class Total {
    final String label;

    /** Its place among numbers or times; NaN for a category with no order of its own. */
    final double rank;

    double sum;

    Total(String label, double rank) {
      this.label = label;
      this.rank = rank;
    }
  }

  private final Choice choice;
  private final Map<String, Total> totals = new HashMap<>();
  private long elements;

  Categories(Choice choice) {
    this.choice = choice;
  }

  @Override
  public boolean add(@Nullable Object x, double y, String series) {
    total(Values.text(x), x instanceof Enum<?> constant ? rank(constant) : Measure.of(x)).sum += y;
    elements++;
    return true;
  }

  @Override
  public void add(Categories other) {
    other.totals.values().forEach(part -> total(part.label, part.rank).sum += part.sum);
    elements += other.elements;
  }

  @Override
  public Chart chart(List<String> notes) {
    List<String> all = new ArrayList<>(notes);
    Comparator<Total> order =
        Comparator.comparingDouble((Total total) -> -Math.abs(total.sum))
            .thenComparing(total -> total.label);
    List<Total> shown =
        new ArrayList<>(totals.values().stream().sorted(order).limit(MOST_BARS).toList());
    shown.sort(Comparator.comparingDouble(total -> -total.sum));
    if (totals.size() > MOST_BARS) {
      all.add(0, String.format(Locale.ROOT, "The %d largest of %,d.", MOST_BARS, totals.size()));
    } else {
      shown.sort(Comparator.comparingDouble(total -> total.rank));
    }
    Choice.Column y = choice.y();
    String what = y == null ? "count" : (elements > totals.size() ? "sum of " : "") + y.name();
    return new Chart.Bars(
        what + " by " + choice.x().name(),
        shown.stream().map(total -> new Chart.Bar(total.label, total.sum)).toList(),
        String.join(" ", all));
  }

  @SuppressWarnings("EnumOrdinal") // Constants are shown in the order of their declaration.
  private static double rank(Enum<?> constant) {
    return constant.ordinal();
  }

  private Total total(String label, double rank) {
    Total total = totals.get(label);
    if (total == null) {
      if (totals.size() == MOST_CATEGORIES) {
        throw new SessionError(
            "Column \"" + choice.x().name() + "\" has over a million values, too many for bars.",
            "Chart another column, or keep the largest first, with Top.of.");
      }
      total = new Total(label, rank);
      totals.put(label, total);
    }
    return total;
  }
}
