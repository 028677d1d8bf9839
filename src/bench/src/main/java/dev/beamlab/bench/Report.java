package dev.beamlab.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gathers times and ratios into Markdown tables, a row for each race, and echoes them at once. */
final class Report {
  private record Row(String title, Map<String, String> cells) {}

  private final List<Row> times = new ArrayList<>();
  private final List<Row> ratios = new ArrayList<>();
  private final List<String> missed = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private String title = "";
  private int targets;

  void begin(String race) {
    title = race;
    System.err.println(race);
  }

  void time(String contender, String figures) {
    put(times, contender, figures);
  }

  /** A ratio is NaN, and left out, if one of its contenders failed or was not chosen. */
  void ratio(String what, double ratio) {
    if (!Double.isNaN(ratio)) {
      put(ratios, what, number(ratio) + "x");
    }
  }

  void atLeast(String what, double ratio, double target) {
    target(what, ratio, "≥", target, ratio >= target);
  }

  void atMost(String what, double ratio, double target) {
    target(what, ratio, "≤", target, ratio <= target);
  }

  private void target(String what, double ratio, String bound, double target, boolean met) {
    if (!Double.isNaN(ratio)) {
      targets++;
      String text = "%sx (%s %s)".formatted(number(ratio), bound, number(target));
      put(ratios, what, met ? text : "**" + text + ", missed**");
      if (!met) {
        missed.add(title + ": " + what + ", " + text);
      }
    }
  }

  void fail(String what, Throwable cause) {
    cause.printStackTrace();
    failures.add("%s (%s): %.200s".formatted(what, title, cause.toString().replace('\n', ' ')));
  }

  boolean hasFailures() {
    return !failures.isEmpty();
  }

  /** The tables of all that was reported since the last call. */
  String takeTables(String heading) {
    String text = "\n### " + heading + "\n" + tables(times) + tables(ratios);
    times.clear();
    ratios.clear();
    return text;
  }

  String summary() {
    StringBuilder text = new StringBuilder();
    text.append("\n%d of %d targets met.\n\n".formatted(targets - missed.size(), targets));
    missed.forEach(line -> text.append("- Missed. ").append(line).append('\n'));
    failures.forEach(line -> text.append("- Failed. ").append(line).append('\n'));
    return text.toString();
  }

  /** Three significant digits. */
  static String number(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }

  private void put(List<Row> rows, String column, String cell) {
    if (rows.isEmpty() || !rows.get(rows.size() - 1).title.equals(title)) {
      rows.add(new Row(title, new LinkedHashMap<>()));
    }
    rows.get(rows.size() - 1).cells.put(column, cell);
    System.err.println("  " + column + ": " + cell);
  }

  /** Rows that start with the same column share a table. */
  private static String tables(List<Row> rows) {
    return rows.stream()
        .collect(groupingBy(r -> r.cells.keySet().iterator().next(), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(Report::table)
        .collect(joining());
  }

  private static String table(List<Row> rows) {
    List<String> columns =
        rows.stream().flatMap(r -> r.cells.keySet().stream()).distinct().toList();
    StringBuilder text = new StringBuilder("\n");
    text.append(line("", columns.stream())).append("|---".repeat(columns.size() + 1)).append("|\n");
    for (Row row : rows) {
      text.append(line(row.title, columns.stream().map(name -> row.cells.getOrDefault(name, ""))));
    }
    return text.toString();
  }

  private static String line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).collect(joining(" | ", "| ", " |\n"));
  }
}
