package dev.beamlab.library.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Steers a query round the places where Beam SQL gives a wrong answer and no error: it joins null
 * to null, rounds a DECIMAL to a whole number before comparing it, ignores FILTER, and adds the
 * keys of ORDER BY to the result.
 */
final class Repairs {
  static final int DECIMAL_DIGITS = 38;
  static final int DECIMAL_PLACES = 18;

  private static final String OPEN = "/*<*/";
  private static final String CLOSE = "/*>*/";
  private static final Pattern ADDED = Pattern.compile("/\\*<\\*/.*?(/\\*>\\*/|$)");
  private static final Pattern CLAUSE =
      Pattern.compile(
          "select|from|on|where|group|order|having|limit|offset|fetch|union|intersect|except|join");
  private static final Pattern ENDS_TERM =
      Pattern.compile(CLAUSE + "|and|or|left|right|inner|full|cross|natural|,");

  private final String query;
  private final List<Token> tokens;
  private final Map<Integer, String> additions = new TreeMap<>();

  /**
   * @param query with the names of its tables and columns quoted
   */
  Repairs(String query) {
    this.query = query;
    this.tokens = Token.all(query);
    if (tokens.stream().noneMatch(token -> token.word().matches("select|values|table"))
        || at(0).word().matches("insert|update|delete|merge|create|drop|alter|set|explain")) {
      throw new QueryException("This is not a query.", "Start it with SELECT or WITH.", null);
    }
    for (int i = 0; i < tokens.size(); i++) {
      if (at(i).word().equals("filter") && at(i + 2).word().equals("where")) {
        throw new QueryException(
            "Beam SQL would ignore FILTER (WHERE ...).",
            "Put the condition inside, as in COUNT(CASE WHEN seen > 2 THEN 1 END).",
            null);
      } else if (at(i).word().matches("on|where")) {
        keepNullsApart(i + 1, at(i).word().equals("on"), joinsByComma(i));
      }
    }
  }

  /** A line, or the start of one, as the user typed it but for quotes. */
  static String asTyped(String text) {
    return Token.unescaped(ADDED.matcher(text).replaceAll("").replace("`", ""));
  }

  /** Whether the query has a column of this name in it. */
  boolean names(String column) {
    return tokens.stream().anyMatch(token -> token.isQuoted() && token.name().equals(column));
  }

  /** The columns that USING or NATURAL may join on. Nothing added to those keeps nulls apart. */
  Set<String> joinedByName(List<Schema> tables) {
    Set<String> columns = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (at(i).word().equals("using")) {
        for (int j = i + 2; at(j).depth() > at(i).depth(); j++) {
          columns.add(at(j).name());
        }
      } else if (at(i).word().equals("natural")) {
        Set<String> seen = new HashSet<>();
        tables.stream()
            .flatMap(table -> table.getFieldNames().stream())
            .filter(name -> !seen.add(name) || tables.size() == 1)
            .forEach(columns::add);
      }
    }
    return columns;
  }

  /**
   * Gives the table's DECIMAL columns a scale, in a view that takes its name.
   *
   * @return the name to register the table itself under
   */
  String scaleDecimals(String table, Schema schema) {
    List<String> columns = new ArrayList<>();
    boolean scaled = false;
    for (Schema.Field field : schema.getFields()) {
      String name = Token.quote(field.getName());
      boolean decimal = isDecimal(field) && names(field.getName());
      columns.add(decimal ? cast(name) + " AS " + name : name);
      scaled |= decimal;
      refuseNestedDecimals(field.getType().getRowSchema());
    }
    if (!scaled) {
      return table;
    }
    String raw = table + "$";
    String view =
        "%s AS (SELECT %s FROM %s)"
            .formatted(Token.quote(table), String.join(", ", columns), Token.quote(raw));
    if (at(0).word().equals("with")) {
      add(at(0).end(), " " + view + ",");
    } else {
      additions.merge(0, "WITH " + view + " ", (before, unused) -> before + ", " + view + " ");
    }
    return raw;
  }

  /** How many of the result's columns the query asked for. */
  int columnsAskedFor(Schema result) {
    List<Token> top = tokens.stream().filter(token -> token.depth() == 0).toList();
    List<String> words = top.stream().map(Token::word).toList();
    int select = words.indexOf("select");
    int from = words.indexOf("from");
    int columns = result.getFieldCount();
    if (select < 0 || from < select || !words.contains("order")) {
      return columns;
    }
    String items = String.join(" ", words.subList(select, from)) + " ,";
    if (!items.matches("(?s).*(select|distinct|,|\\.) \\* ,.*")) {
      return Math.min(
          columns, (int) words.subList(select, from).stream().filter(","::equals).count() + 1);
    }
    boolean lastIsNamed = items.matches("(?s).*(\\*|as \\S+) ,");
    while (lastIsNamed && result.nameOf(columns - 1).matches("EXPR\\$\\d+")) {
      columns--;
    }
    return columns;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (Map.Entry<Integer, String> addition : additions.entrySet()) {
      text.append(query, done, addition.getKey()).append(OPEN + addition.getValue() + CLOSE);
      done = addition.getKey();
    }
    return text.append(query, done, query.length()).toString();
  }

  static boolean isDecimal(Schema.Field field) {
    return field.getType().getTypeName() == Schema.TypeName.DECIMAL;
  }

  private void refuseNestedDecimals(@Nullable Schema nested) {
    for (Schema.Field field : nested == null ? List.<Schema.Field>of() : nested.getFields()) {
      for (int i = 0; isDecimal(field) && i < tokens.size(); i++) {
        if (at(i).text().equals(Token.quote(field.getName()))
            && at(i - 1).text().equals(".")
            && at(i - 3).text().equals(".")
            && !at(i + 2).word().matches("decimal|double|varchar")) {
          throw new QueryException(
              "Beam SQL would round the nested DECIMAL " + field.getName() + " to a whole number.",
              "Write it as " + cast(asTyped(query.substring(at(i - 4).start(), at(i).end()))) + ".",
              null);
        }
      }
      refuseNestedDecimals(field.getType().getRowSchema());
    }
  }

  /** Goes through the terms of a condition that are joined by AND. */
  private void keepNullsApart(int first, boolean on, boolean byComma) {
    int depth = at(first).depth();
    for (int start = first; ; ) {
      int end = start;
      while (at(end).depth() > depth
          || (at(end).depth() == depth && !ENDS_TERM.matcher(at(end).word()).matches())) {
        end++;
      }
      if (start < end) {
        keepNullsApart(start, end, on, byComma);
      }
      if (at(end).depth() != depth || !at(end).word().equals("and")) {
        return;
      }
      start = end + 1;
    }
  }

  private void keepNullsApart(int start, int end, boolean on, boolean byComma) {
    List<Token> term = tokens.subList(start, end);
    int depth = at(start).depth();
    List<String> words = term.stream().filter(t -> t.depth() == depth).map(Token::word).toList();
    if (words.equals(List.of("(", ")")) && !at(start + 1).word().matches("select|with")) {
      keepNullsApart(start + 1, on, byComma);
    } else if (words.stream()
        .noneMatch(word -> word.matches("not|case|when|then|else|end|is|between"))) {
      for (int i = start; i < end; i++) {
        List<Token> left = tokens.subList(start, i);
        List<Token> right = tokens.subList(i + 1, end);
        boolean here = at(i).depth() == depth && hasColumn(left);
        boolean equal =
            here
                && at(i).text().equals("=")
                && hasColumn(right)
                && right.stream().noneMatch(t -> t.word().equals("select"));
        if (equal && on) {
          // A second key, which differs between the sides where the first is null.
          add(
              at(end - 1).end(),
              " AND COALESCE(%s, -1) = COALESCE(%s, -2)".formatted(one(left), one(right)));
        } else if ((equal && byComma)
            || (here
                && at(i).word().equals("in")
                && at(i + 2).word().equals("select")
                && at(i - 1).isQuoted())) {
          add(at(end - 1).end(), " AND " + one(left) + " > 0");
        }
      }
    }
  }

  /** Whether the FROM clause before this token lists tables with commas. */
  private boolean joinsByComma(int where) {
    int depth = at(where).depth();
    for (int i = where - 1; at(i).depth() >= depth; i--) {
      if (at(i).depth() == depth && at(i).word().matches("from|,|cross")) {
        return !at(i).word().equals("from");
      }
    }
    return false;
  }

  /** 1, or null for null, in a form that the planner cannot simplify away. */
  private static String one(List<Token> value) {
    String text = value.stream().map(Token::text).collect(Collectors.joining(" "));
    return "SIGN(CHAR_LENGTH(CAST(" + text + " AS VARCHAR)) + 1)";
  }

  private static boolean hasColumn(List<Token> side) {
    return side.stream().anyMatch(token -> token.isQuoted() || token.text().equals("."));
  }

  private static String cast(String value) {
    return "CAST(%s AS DECIMAL(%d, %d))".formatted(value, DECIMAL_DIGITS, DECIMAL_PLACES);
  }

  private void add(int offset, String text) {
    additions.merge(offset, text, String::concat);
  }

  private Token at(int i) {
    return Token.at(tokens, i);
  }
}
