package dev.beamlab.session.charts;

import dev.beamlab.session.charts.Choice.Column;
import dev.beamlab.session.charts.Choice.Content;
import dev.beamlab.session.charts.Choice.Kind;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills in whatever the user left out of a chart's kind and columns, from the first elements. */
final class Chooser {
  private static final String FORMS =
      """
      The forms are chart(pc, "bar", category[, number]), chart(pc, "histogram", number),
      chart(pc, "line", x, y[, series]) and chart(pc, "scatter", x, y[, series]).\
      """;

  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final int rows;

  Chooser(List<Map<String, @Nullable Object>> sample) {
    rows = sample.size();
    sample.stream()
        .flatMap(row -> row.keySet().stream())
        .distinct()
        .forEach(name -> columns.put(name, column(name, sample)));
  }

  /** The words are a kind, or column names, or a kind and then column names, or nothing. */
  Choice choose(List<String> words) {
    Optional<Kind> asked =
        Arrays.stream(Kind.values())
            .filter(kind -> !words.isEmpty() && kind.word().equalsIgnoreCase(words.get(0)))
            .findFirst();
    List<Column> named = words.stream().skip(asked.isPresent() ? 1 : 0).map(this::named).toList();
    Kind kind = asked.orElseGet(() -> named.isEmpty() ? kindForAll() : kindFor(named));
    List<Column> used = named.isEmpty() ? columnsFor(kind) : named;
    int fewest = kind == Kind.LINE || kind == Kind.SCATTER ? 2 : 1;
    int most = kind == Kind.HISTOGRAM ? 1 : fewest + 1;
    if (used.size() < fewest || used.size() > most) {
      throw new SessionError(
          named.isEmpty()
              ? "These columns do not make a " + kind.word() + " chart: " + names() + "."
              : "A " + kind.word() + " chart cannot be made of " + used.size() + " of the columns.",
          FORMS);
    }
    if (kind != Kind.BAR) {
      require(used.get(0), "numbers or times", Content.NUMBER, Content.TIME);
    }
    if (used.size() > 1) {
      require(used.get(1), "numbers", Content.NUMBER);
    }
    return new Choice(
        kind,
        used.get(0),
        used.size() > 1 ? used.get(1) : null,
        used.size() > 2 ? used.get(2) : null);
  }

  private Kind kindForAll() {
    List<Column> numbers = of(Content.NUMBER);
    boolean categories = !of(Content.CATEGORY).isEmpty();
    if (numbers.isEmpty()) {
      return categories || of(Content.TIME).isEmpty() ? Kind.BAR : Kind.HISTOGRAM;
    } else if (!times().isEmpty()) {
      return Kind.LINE;
    } else if (numbers.size() == 1) {
      return categories ? Kind.BAR : Kind.HISTOGRAM;
    }
    Column first = numbers.get(0);
    boolean counts = first.name().equals("key") && first.whole() && first.distinct() == rows;
    return counts && rows <= Categories.MOST_BARS ? Kind.BAR : Kind.SCATTER;
  }

  private static Kind kindFor(List<Column> named) {
    Content first = named.get(0).type();
    if (first == Content.CATEGORY || first == Content.NESTED) {
      return Kind.BAR;
    }
    return named.size() == 1 ? Kind.HISTOGRAM : first == Content.TIME ? Kind.LINE : Kind.SCATTER;
  }

  private List<Column> columnsFor(Kind kind) {
    List<Column> numbers = of(Content.NUMBER);
    List<Column> candidates =
        switch (kind) {
          case BAR -> join(of(Content.CATEGORY), times(), numbers, of(Content.NESTED));
          case LINE -> join(times(), numbers);
          case SCATTER -> numbers.size() > 1 ? numbers : join(times(), numbers);
          case HISTOGRAM ->
              join(
                  numbers.stream().filter(column -> !column.name().equals("key")).toList(),
                  numbers,
                  of(Content.TIME));
        };
    List<Column> used = new ArrayList<>(candidates.stream().limit(1).toList());
    List<Column> others = numbers.stream().filter(column -> !used.contains(column)).toList();
    if (kind == Kind.BAR && others.size() == 1) {
      used.addAll(others);
    } else if ((kind == Kind.LINE || kind == Kind.SCATTER) && !others.isEmpty()) {
      used.add(others.get(0));
      // Where each x has one y, a category that varies describes the points and splits no lines.
      boolean oneLine = kind == Kind.LINE && used.get(0).distinct() == rows;
      of(Content.CATEGORY).stream()
          .filter(column -> !oneLine || column.distinct() == 1)
          .filter(column -> column.distinct() <= Traces.MOST_SERIES && column.distinct() < rows)
          .limit(1)
          .forEach(used::add);
    }
    return used;
  }

  private Column named(String name) {
    Column column = columns.get(name);
    if (column == null) {
      throw new SessionError(
          "\""
              + name
              + "\" is neither a column nor a kind of chart. The columns are "
              + names()
              + ".",
          FORMS);
    }
    return column;
  }

  private static void require(Column column, String what, Content... types) {
    if (column.type() != Content.UNKNOWN && !List.of(types).contains(column.type())) {
      throw new SessionError("Column \"" + column.name() + "\" does not hold " + what + ".", FORMS);
    }
  }

  private String names() {
    return String.join(", ", columns.keySet());
  }

  /** One window, or one timestamp, makes no axis. */
  private List<Column> times() {
    return of(Content.TIME).stream().filter(column -> column.distinct() > 1).toList();
  }

  private List<Column> of(Content type) {
    return columns.values().stream().filter(column -> column.type() == type).toList();
  }

  @SafeVarargs
  private static List<Column> join(List<Column>... lists) {
    return Stream.of(lists).flatMap(List::stream).toList();
  }

  private static Column column(String name, List<Map<String, @Nullable Object>> sample) {
    List<Object> values =
        sample.stream().map(row -> row.get(name)).filter(Objects::nonNull).toList();
    List<Content> types = values.stream().map(Chooser::type).distinct().toList();
    return new Column(
        name,
        types.isEmpty() ? Content.UNKNOWN : types.size() == 1 ? types.get(0) : Content.CATEGORY,
        values.stream().allMatch(value -> Measure.of(value) % 1 == 0),
        values.stream().map(Values::text).distinct().count());
  }

  private static Content type(Object value) {
    if (value instanceof Number) {
      return Content.NUMBER;
    } else if (Measure.isTime(value)) {
      return Content.TIME;
    }
    return Cell.of(value).kind() == Cell.Kind.NESTED ? Content.NESTED : Content.CATEGORY;
  }
}
