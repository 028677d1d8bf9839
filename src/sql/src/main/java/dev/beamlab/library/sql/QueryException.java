package dev.beamlab.library.sql;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is wrong with a query, in a line, and what to do. Beam SQL's own runs to pages. */
public final class QueryException extends IllegalArgumentException {

  private static final Pattern PLACE = Pattern.compile("at line (\\d+), column (\\d+)");
  private static final int MOST_COLUMNS = 40;

  private final String problem;
  private final String advice;

  QueryException(String problem, String advice, @Nullable Throwable cause) {
    super((problem + "\n" + advice).strip(), cause);
    this.problem = problem;
    this.advice = advice;
  }

  public String problem() {
    return problem;
  }

  public String advice() {
    return advice;
  }

  static QueryException of(Throwable failure, String query, Map<String, TableRows> tables) {
    Throwable root = failure;
    while (root.getCause() != null && root.getCause().getMessage() != null) {
      root = root.getCause();
    }
    String whole = Token.unescaped(Objects.requireNonNullElse(root.getMessage(), root.toString()));
    String said = whole.lines().findFirst().orElse("").replaceFirst("^From line .*?: ", "").strip();
    said = said.replaceFirst("\\. Supported form.*", "").replaceFirst("[.!]$", "");
    Matcher place = PLACE.matcher(said);
    if (said.matches("(Column|Unknown (identifier|field)|Table) .*")
        && !said.contains("ambiguous")) {
      String nested =
          said.startsWith("Table") ? "\nA nested field needs its table, as in t.size.span." : "";
      return new QueryException(
          said.replace(" in any table", "") + ".", columns(tables) + nested, failure);
    } else if (whole.contains("deterministic")) {
      return new QueryException(
          "Beam cannot group or join by a floating-point number or a map.",
          "Use a form of it that is exact, as in CAST(price AS DECIMAL(10, 2)).",
          null);
    } else if (said.matches("Does not support \\w+ DISTINCT")) {
      return new QueryException(
          "Beam SQL has no " + said.replaceAll(".* (\\w+) DISTINCT", "$1") + "(DISTINCT ...).",
          "Use a subquery, as in SELECT COUNT(bird) FROM (SELECT DISTINCT bird FROM sightings).",
          failure);
    } else if (said.startsWith("Object ")) {
      return new QueryException(
          said.replace("Object", "Table") + ".",
          "The tables are " + String.join(", ", tables.keySet()) + ".",
          failure);
    } else if (place.find()) {
      List<String> lines = query.lines().toList();
      String line =
          lines.get(Math.max(1, Math.min(lines.size(), Integer.parseInt(place.group(1)))) - 1);
      int column = Math.max(1, Math.min(line.length() + 1, Integer.parseInt(place.group(2))));
      String before = Repairs.asTyped(line.substring(0, column - 1)).stripLeading();
      return new QueryException(
          "The query has a syntax error on line %s:\n  %s\n  %s^"
              .formatted(
                  place.group(1), Repairs.asTyped(line).strip(), " ".repeat(before.length())),
          "Text goes in single quotes. A name that is a keyword, or has a space, goes in `backticks`.",
          failure);
    } else if (whole.contains("ORDER BY") && whole.contains("LIMIT")) {
      return new QueryException(
          "ORDER BY needs a LIMIT, since a collection has no order of its own.",
          "Add one, as in LIMIT 100.",
          failure);
    } else if (said.startsWith("There are not enough rules")) {
      return new QueryException(
          "Beam SQL has no way to run this query.",
          "It has no ROLLUP or CUBE, and little of OVER. Try it as several simpler queries.",
          failure);
    }
    return new QueryException(
        said + ".", said.startsWith("Cannot apply") ? columns(tables) : "", failure);
  }

  private static String columns(Map<String, TableRows> tables) {
    StringJoiner lines = new StringJoiner("\n");
    for (var table : tables.entrySet()) {
      Columns declared = table.getValue().declared;
      List<String> names = Column.names(declared.all());
      String first = String.join(", ", names.subList(0, Math.min(MOST_COLUMNS, names.size())));
      String end = names.size() > MOST_COLUMNS ? " and more. " : ". ";
      lines.add((table.getKey() + " has " + first + end + declared.gap()).stripTrailing());
    }
    return lines.toString();
  }
}
