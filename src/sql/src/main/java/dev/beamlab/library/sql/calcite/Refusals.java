package dev.beamlab.library.sql.calcite;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.Token;
import dev.beamlab.library.sql.functions.Functions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Says in a line why a query is not run, and what to write instead. */
final class Refusals {
  private static final String SIMPLER = "Try it as several simpler queries.";

  /** For what other dialects have, by the names of their functions and keywords. */
  private static final Map<String, String> INSTEAD =
      Map.ofEntries(
          Map.entry(
              "RAND|RANDOM|UUID|TABLESAMPLE|SAMPLE",
              "Every run must give the same rows. To sample, use ORDER BY MD5(CAST(id AS VARCHAR)) LIMIT 100."),
          Map.entry("APPROX_COUNT_DISTINCT", "Use COUNT(DISTINCT x)."),
          Map.entry(
              "PERCENTILE.*|APPROX_QUANTILE",
              "Use QUANTILE_CONT(x, 0.9), or PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY x)."),
          Map.entry("GROUP_CONCAT", "Use STRING_AGG(x, ', ' ORDER BY x)."),
          Map.entry("MODE", "Use GROUP BY x ORDER BY COUNT(*) DESC LIMIT 1."),
          Map.entry("FIRST|LAST", "Use ARG_MIN(x, time) or ARG_MAX(x, time)."),
          Map.entry("DATE_?(ADD|SUB)|ADD_MONTHS", "Use date + INTERVAL '1' MONTH, or date - 7."),
          Map.entry(
              "TO_CHAR|DATE_FORMAT|FORMAT_(DATE|TIMESTAMP)", "Use STRFTIME(time, '%Y-%m-%d')."),
          Map.entry(
              "TO_(DATE|TIMESTAMP|NUMBER)|STRPTIME|CONVERT", "Use CAST, as in CAST(x AS DATE)."),
          Map.entry("CEIL", "Use DATE_TRUNC, and add an interval."),
          Map.entry("SIMILAR|RLIKE|REGEXP|~", "Use LIKE or REGEXP_MATCHES(text, pattern)."),
          Map.entry("OVERLAY|INITCAP", "Use SUBSTRING, UPPER and ||."),
          Map.entry("ROW|STRUCT", "Give each value a column of its own."),
          Map.entry("GROUPS", "Use RANGE over a column that holds DENSE_RANK()."),
          Map.entry("TOP", "Use LIMIT."),
          Map.entry(
              "ON",
              "In place of DISTINCT ON, use QUALIFY ROW_NUMBER() OVER (PARTITION BY ...) = 1."),
          Map.entry("RECURSIVE", "Join the table to itself once for each level."),
          Map.entry("MATCH|ASOFJOIN", "Use LAG, LEAD, or a subquery with ORDER BY and LIMIT 1."),
          Map.entry("TABLE\\(.*", "For windows, use GROUP BY TUMBLE(at, INTERVAL '1' HOUR)."));

  private Refusals() {}

  private static Optional<String> instead(String word) {
    return INSTEAD.entrySet().stream()
        .filter(entry -> word.toUpperCase(Locale.ROOT).split(" ", -1)[0].matches(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  static QueryException of(String what) {
    return new QueryException(what + " is not supported.", instead(what).orElse(SIMPLER));
  }

  static QueryException function(String name) {
    List<String> alike =
        Functions.names().stream()
            .filter(known -> known.length() > 2 && known.regionMatches(0, name, 0, 3))
            .sorted()
            .toList();
    return new QueryException(
        "There is no function " + name + (Functions.named(name).isEmpty() ? "." : " of a time."),
        instead(name)
            .orElse(
                (alike.isEmpty() ? "" : "There is " + String.join(", ", alike) + ". ")
                    + "For any other, map the rows with Java."));
  }

  static QueryException explain(Throwable failure, Spelling spelling, String tables) {
    QueryException own = ExceptionUtils.throwableOfType(failure, QueryException.class);
    CalciteContextException invalid =
        ExceptionUtils.throwableOfType(failure, CalciteContextException.class);
    if (own != null) {
      return own;
    } else if (ExceptionUtils.indexOfType(failure, StackOverflowError.class) >= 0) {
      return new QueryException("The query is nested too deeply.", SIMPLER);
    } else if (failure instanceof SqlParseException syntax && syntax.getPos() != null) {
      SqlParserPos place = syntax.getPos();
      return syntax(spelling.query, spelling.origin(place.getLineNum(), place.getColumnNum()));
    } else if (invalid == null) {
      return new QueryException("This form of query is not supported.", SIMPLER, failure);
    }
    String said =
        String.valueOf(ExceptionUtils.getRootCause(invalid).getMessage())
            .lines()
            .findFirst()
            .orElse("");
    said = said.replaceFirst("\\. Supported form.*|[.!]$", "").replace(" in any table", "");
    int at = spelling.origin(invalid.getPosLine(), invalid.getPosColumn());
    Token token = spelling.query.at(spelling.query.indexAt(at));
    String advice = "";
    if (said.matches("(Column|Unknown (identifier|field)|Table|Object|Cannot apply) .*")) {
      advice = said.contains("ambiguous") ? "Put its table's name in front." : tables;
      if (said.startsWith("Table")) {
        advice += "\nA nested field needs its table, as in t.size.span.";
      } else if (said.startsWith("Column") && token.text().startsWith("\"")) {
        advice =
            "Double quotes are for names. Text goes in single quotes: '%s'.\n%s"
                .formatted(token.name().replace("'", "''"), advice);
      }
    } else if (said.endsWith("not being grouped")) {
      advice =
          "Add it to GROUP BY, or put it in an aggregate such as MAX. If it is an enclosing query's column, use it outside this subquery.";
    }
    return new QueryException(said.replaceFirst("^Object", "Table") + ".", advice);
  }

  private static QueryException syntax(QueryText query, int at) {
    String before = query.text().substring(0, at);
    int start = before.lastIndexOf('\n') + 1;
    int index = query.indexAt(at);
    Optional<String> known =
        IntStream.of(index, index + 1, index - 1)
            .filter(
                i -> !query.at(i).word().equals("on") || query.at(i - 1).word().equals("distinct"))
            .mapToObj(i -> query.at(i).word())
            .filter(word -> word.matches("groups|top|on|rlike|regexp|~|sample"))
            .flatMap(word -> instead(word).stream())
            .findFirst();
    return new QueryException(
        "The query has a syntax error on line %d:\n  %s\n  %s^"
            .formatted(
                before.chars().filter(c -> c == '\n').count() + 1,
                query.text().substring(start).lines().findFirst().orElse("").strip(),
                " ".repeat(before.substring(start).stripLeading().length())),
        known.orElse(
            "Text goes in single quotes. A name that is a keyword, or has a space, goes in `backticks`."));
  }
}
