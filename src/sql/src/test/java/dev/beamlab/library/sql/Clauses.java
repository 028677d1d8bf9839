package dev.beamlab.library.sql;

import dev.beamlab.library.sql.Queries.Item;
import java.util.ArrayList;
import java.util.List;

/** The parts of a random query that hold no other part. */
record Clauses(Grammar g) {
  String direction() {
    return g.pick("", "", " DESC", " DESC", " ASC NULLS FIRST", " DESC NULLS LAST");
  }

  String order(int columns, boolean limited) {
    List<String> keys = new ArrayList<>();
    for (int i = 1; i <= columns; i++) {
      keys.add(g.upTo(keys.size() + 1) - 1, g.pick("c", "") + i + direction());
    }
    String limit =
        g.pick(
            " LIMIT 1",
            " LIMIT 3",
            " LIMIT 0",
            " LIMIT 4 OFFSET 2",
            " OFFSET 3",
            " LIMIT 20000 OFFSET 1");
    return " ORDER BY " + String.join(", ", keys) + (limited ? limit : "");
  }

  String comparison(List<Item> left, List<Item> right) {
    Item ours = g.pick(left);
    List<Item> alike =
        right.stream()
            .filter(
                item ->
                    item.sort() == ours.sort()
                        || (ours.sort() != item.sort()
                            && "in".contains("" + item.sort())
                            && "in".contains("" + ours.sort())))
            .toList();
    String operator = g.pick(" = ", " = ", " = ", " = ", " ≺ ", " ≠ ", " IS NOT DISTINCT FROM ");
    return alike.isEmpty() ? "TRUE" : "(" + ours.text() + operator + g.pick(alike).text() + ")";
  }

  /**
   * DuckDB takes a pair with a null to equal its like, so it is given the standard's definition.
   */
  String pairIn(String first, String second, String query) {
    String not = g.pick("", "NOT ");
    String equal = "(p.c1 = %s AND p.c2 = %s)".formatted(first, second);
    return Grammar.either(
        "(%s, %s) %sIN (%s)".formatted(first, second, not, query),
        "%s(SELECT [FALSE, NULL, TRUE][COALESCE(MAX(COALESCE(%s::INT * 2, 1)), 0) + 1] FROM (SELECT *, 1 one FROM (%s)) p WHERE TRUE)"
            .formatted(not, equal, query)
            .replace("MAX(COALESCE(", "MAX(p.one * COALESCE("));
  }

  String frame(String unit, String near, String far) {
    List<String> edges =
        List.of(
            "UNBOUNDED PRECEDING",
            far + " PRECEDING",
            near + " PRECEDING",
            "CURRENT ROW",
            near + " FOLLOWING",
            far + " FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = g.upTo(6) - 1;
    int end = Math.max(1, start + g.upTo(7 - start) - 1);
    return " "
        + unit
        + (end == 3 && g.chance(30)
            ? " " + edges.get(start)
            : " BETWEEN " + edges.get(start) + " AND " + edges.get(end));
  }
}
