package dev.beamlab.kernel.notebook;

import dev.beamlab.code.Holders;
import dev.beamlab.kernel.notebook.Assistant.Completions;
import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.session.Session;
import dev.beamlab.views.Types;
import dev.beamlab.views.text.Text;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.VarSnippet;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about a {@code %%sql} cell. A query that is half typed does not parse, so this
 * goes by its words, and loads no planner.
 */
record SqlAssistant(JShell shell) {
  private static final Pattern HEAD = Pattern.compile("\\s*%%sql\\b[^\\n]*\\n");

  /** A comment, a string or a quoted name, each perhaps unclosed; a word; or a sign. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)--[^\\n]*+|/\\*.*?(?:\\*/|$)|'[^']*+'?|`[^`\\n]*+`?|\"[^\"\\n]*+\"?"
              + "|[\\p{L}\\p{N}_$]++|\\S");

  /** A column with one of these names has to be quoted. */
  private static final List<String> SYNTAX =
      words(
          "SELECT FROM WHERE GROUP ORDER BY HAVING LIMIT OFFSET FETCH JOIN ON USING AS AND OR NOT IN"
              + " IS NULL TRUE FALSE CASE WHEN THEN ELSE END DISTINCT ALL UNION INTERSECT EXCEPT"
              + " LEFT RIGHT INNER OUTER FULL CROSS NATURAL LIKE ILIKE BETWEEN ASC DESC WITH OVER"
              + " PARTITION INTERVAL TABLE LATERAL VALUES EXISTS NULLS TO FOR ARRAY WINDOW QUALIFY");

  private static final List<String> OTHER_KEYWORDS =
      words(
          "COUNT SUM AVG MIN MAX MEDIAN STDDEV VARIANCE PERCENTILE_CONT PERCENTILE_DISC STRING_AGG"
              + " FILTER WITHIN ROLLUP CUBE PIVOT UNNEST ROW_NUMBER RANK DENSE_RANK NTILE LAG LEAD"
              + " FIRST_VALUE LAST_VALUE ROWS RANGE UNBOUNDED PRECEDING FOLLOWING CURRENT ROW FIRST"
              + " LAST CAST COALESCE NULLIF ROUND FLOOR CEIL ABS MOD POWER SQRT UPPER LOWER TRIM"
              + " SUBSTRING REPLACE LENGTH EXTRACT DATE_TRUNC DATE TIME TIMESTAMP YEAR MONTH"
              + " DAY HOUR MINUTE SECOND BOOLEAN INTEGER BIGINT DOUBLE DECIMAL VARCHAR TUMBLE HOP"
              + " SESSION");

  private static final List<String> CLAUSES =
      words("SELECT FROM WHERE BY HAVING ON USING JOIN LIMIT WINDOW QUALIFY");

  /** Whether the cursor is in the query of a {@code %%sql} cell. */
  static boolean isFor(String cell, int cursor) {
    Matcher head = HEAD.matcher(cell);
    return head.lookingAt() && cursor >= head.end();
  }

  Completions complete(String cell, int cursor) {
    List<MatchResult> before = tokens(cell.substring(0, cursor));
    String last = text(before, before.size() - 1);
    boolean touches = !before.isEmpty() && before.get(before.size() - 1).end() == cursor;
    Map<String, String> found = new LinkedHashMap<>();
    if (touches && last.matches("(?s)'.*|--.*|/\\*.*|\\d.*|[`\"].*[`\"]")) {
      return new Completions(cursor, found);
    }
    String typed = touches && isName(last) ? last : "";
    List<MatchResult> context =
        code(typed.isEmpty() ? before : before.subList(0, before.size() - 1));
    Map<String, PCollection<?>> tables = tables();
    Map<String, String> used = used(code(tokens(cell)), tables);
    Map<String, String> names = new LinkedHashMap<>();
    boolean qualified = text(context, context.size() - 1).equals(".");
    if (qualified) {
      inside(path(context), used, tables).forEach(name -> names.put(name, "property"));
    } else if (!wantsTable(context)) {
      for (String table : used.isEmpty() ? tables.keySet() : used.values()) {
        columns(tables.get(table)).forEach(column -> names.put(column.name(), "property"));
      }
    }
    if (!qualified) {
      tables.keySet().stream()
          .filter(table -> !table.startsWith("$"))
          .forEach(table -> names.putIfAbsent(table, "class"));
    }
    String start = unquoted(typed);
    String quote = start.equals(typed) ? "" : typed.substring(0, 1);
    names.forEach(
        (name, kind) -> {
          if (startsWith(name, start)) {
            String spelled = spelled(name, quote);
            // An editor may have closed the quote already.
            boolean closed = !quote.isEmpty() && cell.startsWith(quote, cursor);
            found.put(spelled.substring(0, spelled.length() - (closed ? 1 : 0)), kind);
          }
        });
    if (!qualified && quote.isEmpty() && !wantsTable(context)) {
      boolean lower = !typed.equals(typed.toUpperCase(Locale.ROOT));
      for (List<String> keywords : List.of(SYNTAX, OTHER_KEYWORDS)) {
        keywords.stream()
            .filter(word -> startsWith(word, start))
            .map(word -> lower ? word.toLowerCase(Locale.ROOT) : word)
            .forEach(word -> found.putIfAbsent(word, "keyword"));
      }
    }
    return new Completions(cursor - typed.length(), found);
  }

  /** The columns of the table or alias at the cursor, or else of each table in the query. */
  Optional<String> document(String cell, int cursor) {
    Map<String, PCollection<?>> tables = tables();
    List<MatchResult> tokens = code(tokens(cell));
    Map<String, String> used = used(tokens, tables);
    List<String> shown =
        tokens.stream()
            .filter(token -> token.start() <= cursor && cursor <= token.end())
            .map(token -> used.get(unquoted(token.group())))
            .filter(table -> table != null)
            .findFirst()
            .map(List::of)
            .orElseGet(() -> used.values().stream().distinct().toList());
    List<String> pages = shown.stream().map(name -> page(name, tables.get(name))).toList();
    return pages.isEmpty() ? Optional.empty() : Optional.of(String.join("\n\n", pages));
  }

  private static String page(String name, @Nullable PCollection<?> table) {
    List<Column> columns = columns(table);
    int width = columns.stream().mapToInt(column -> column.name().length()).max().orElse(0);
    StringBuilder page = new StringBuilder(name + ": " + Text.count(columns.size(), "column"));
    for (Column column : columns) {
      page.append("\n  ")
          .append(Text.padRight(Text.safe(column.name()), width))
          .append("  ")
          .append(Text.safe(Types.of(column.type())));
    }
    return page.toString();
  }

  private Map<String, PCollection<?>> tables() {
    List<String> declared = shell.variables().map(VarSnippet::name).toList();
    Map<String, PCollection<?>> tables = new TreeMap<>();
    for (Field variable : Session.current().holders().variables()) {
      if (declared.contains(variable.getName())
          && Holders.valueOf(variable) instanceof PCollection<?> collection) {
        tables.put(variable.getName(), collection);
      }
    }
    return tables;
  }

  /** The tables that a query reads, by their names and their aliases, in any letter case. */
  private static Map<String, String> used(
      List<MatchResult> tokens, Map<String, PCollection<?>> tables) {
    Map<String, String> used = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < tokens.size(); i++) {
      String name = unquoted(text(tokens, i));
      Optional<String> table =
          tables.containsKey(name)
              ? Optional.of(name)
              : tables.keySet().stream().filter(name::equalsIgnoreCase).findFirst();
      if (table.isPresent() && wantsTable(tokens.subList(0, i))) {
        used.putIfAbsent(name, table.get());
        String alias = text(tokens, text(tokens, i + 1).equalsIgnoreCase("as") ? i + 2 : i + 1);
        if (isName(alias) && !SYNTAX.contains(alias.toUpperCase(Locale.ROOT))) {
          used.put(unquoted(alias), table.get());
        }
      }
    }
    return used;
  }

  /** Whether the next word follows FROM or JOIN, or a comma in such a clause. */
  private static boolean wantsTable(List<MatchResult> before) {
    int depth = 0;
    for (int i = before.size() - 1; i >= 0 && depth >= 0; i--) {
      String word = text(before, i).toUpperCase(Locale.ROOT);
      boolean last = i == before.size() - 1;
      if (depth == 0 && CLAUSES.contains(word)) {
        // As in EXTRACT(YEAR FROM seen).
        return word.matches("FROM|JOIN") && !text(before, i - 3).equalsIgnoreCase("extract");
      } else if (last && !word.equals(",")) {
        return false;
      }
      depth += word.equals(")") ? 1 : word.equals("(") ? -1 : 0;
    }
    return false;
  }

  /** The names before a final dot, as in {@code b.size.}. */
  private static List<String> path(List<MatchResult> before) {
    List<String> path = new ArrayList<>();
    for (int i = before.size() - 1; text(before, i).equals("."); i -= 2) {
      path.add(0, unquoted(text(before, i - 1)));
    }
    return path;
  }

  /** The columns of a table, or the fields of a column. */
  private static List<String> inside(
      List<String> path, Map<String, String> used, Map<String, PCollection<?>> tables) {
    PCollection<?> table = tables.get(used.getOrDefault(path.get(0), path.get(0)));
    List<Column> open = new ArrayList<>(columns(table));
    if (table == null) {
      used.values().forEach(each -> open.addAll(columns(tables.get(each))));
    }
    List<String> steps = path.subList(table == null ? 0 : 1, path.size());
    String prefix = steps.isEmpty() ? "" : String.join(".", steps) + ".";
    List<String> names = new ArrayList<>();
    for (int i = 0; i < open.size(); i++) {
      Column column = open.get(i);
      if (startsWith(column.name(), prefix)) {
        names.add(column.name().substring(prefix.length()));
      } else if (startsWith(prefix, column.name() + ".")) {
        open.addAll(column.children());
      }
    }
    return names;
  }

  private static List<Column> columns(@Nullable PCollection<?> table) {
    return table != null && Types.hasCoder(table) ? new Columns(table.getCoder()).all() : List.of();
  }

  private static String spelled(String name, String quote) {
    boolean plain =
        name.matches("((key|value)\\.)?[\\p{L}_][\\p{L}\\p{N}_]*")
            && !SYNTAX.contains(name.toUpperCase(Locale.ROOT));
    String mark = quote.isEmpty() && !plain ? "`" : quote;
    return mark + name.replace(mark, mark + mark) + mark;
  }

  /** Those of the query, which follows the cell's first line. */
  private static List<MatchResult> tokens(String cell) {
    Matcher head = HEAD.matcher(cell);
    int start = head.lookingAt() ? head.end() : cell.length();
    return TOKEN.matcher(cell).region(start, cell.length()).results().toList();
  }

  private static List<MatchResult> code(List<MatchResult> tokens) {
    return tokens.stream().filter(token -> !token.group().matches("(?s)--.*|/\\*.*")).toList();
  }

  private static String text(List<MatchResult> tokens, int i) {
    return i < 0 || i >= tokens.size() ? "" : tokens.get(i).group();
  }

  private static boolean isName(String token) {
    return token.matches("[`\"\\p{L}_$].*");
  }

  private static String unquoted(String token) {
    return token.replaceAll("^[`\"]|[`\"]$", "");
  }

  private static boolean startsWith(String name, String start) {
    return name.regionMatches(true, 0, start, 0, start.length());
  }

  private static List<String> words(String words) {
    return List.of(words.split(" ", -1));
  }
}
