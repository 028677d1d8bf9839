package dev.beamlab.library.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random queries, each with one right answer, over the tables of {@link Samples}. */
final class Queries {
  record Item(String text, char sort) {}

  /**
   * @param sorts of its columns, which are c1, c2 and so on
   */
  record Query(String text, List<Character> sorts, boolean ordered) {}

  /**
   * What an expression may use.
   *
   * @param unique columns that tell rows apart, unless they are the same in every column
   * @param outer the columns of enclosing queries
   */
  private record Scope(String from, List<Item> columns, List<String> unique, List<Item> outer) {
    Scope with(List<Item> others) {
      return new Scope(from, others, unique, outer);
    }

    Scope own() {
      return new Scope(from, columns, unique, List.of());
    }

    List<Item> visible() {
      return Stream.concat(columns.stream(), outer.stream()).toList();
    }
  }

  private final Grammar g;
  private final Clauses clauses;
  private final List<String> names = new ArrayList<>(Samples.SORTS.keySet());
  private int aliases;
  private int subqueries = 3;
  private boolean inHaving;
  private final Set<List<String>> numbered = new HashSet<>();

  Queries(long seed) {
    g = new Grammar(new Random(seed));
    clauses = new Clauses(g);
  }

  /** May fail, on extreme values. */
  Query extreme() {
    String value = g.form("", 'E', sort -> "");
    String row = g.pick("id = ", "id = ", "id % 7 = ") + g.upTo(Samples.EXTREMES / 4);
    return new Query("SELECT " + value + " FROM e WHERE " + row, List.of('r'), false);
  }

  Query next() {
    List<Character> sorts = sorts(g.upTo(4));
    if (g.chance(4)) {
      return new Query(special(), List.of(), false);
    } else if (g.chance(20)) {
      return new Query(dense(), List.of(), false);
    } else if (g.chance(35)) {
      String query = query(sorts, List.of());
      return new Query(query + clauses.order(sorts.size(), g.chance(50)), sorts, true);
    } else if (g.chance(10)) {
      Scope scope = from(List.of());
      String keys =
          g.pick(scope.columns).text
              + clauses.direction()
              + ", "
              + key(g.sort(), scope)
              + ", "
              + String.join(", ", scope.unique);
      return new Query(
          "SELECT " + items(sorts, sort -> expr(sort, scope, 2)) + scope.from + " ORDER BY " + keys,
          sorts,
          true);
    }
    sorts.add('r');
    return new Query(select(sorts, List.of()), sorts, false);
  }

  /** Several joins and subqueries on plain comparisons, which leave more rows than others do. */
  private String dense() {
    subqueries = 0;
    // With few columns, parts of the query often need the same one.
    while (names.size() > 2 && g.chance(90)) {
      names.remove(g.pick(names));
    }
    Scope scope = from(List.of());
    List<String> terms = Stream.generate(() -> test(scope.columns, 2)).limit(g.upTo(3)).toList();
    String select = "SELECT " + String.join(", ", scope.unique) + ", ";
    return g.chance(25)
        ? select + String.join(", ", terms) + scope.from
        : select
            + g.pick(scope.columns).text
            + scope.from
            + " WHERE "
            + String.join(g.pick(" AND ", " AND ", " OR "), terms);
  }

  private String test(List<Item> outer, int depth) {
    Scope inner = table(List.of());
    List<String> terms = new ArrayList<>(List.of(clauses.comparison(inner.columns, outer)));
    while (g.chance(50)) {
      List<Item> both = Stream.concat(inner.columns.stream(), outer.stream()).toList();
      terms.add(
          depth > 1 && g.chance(30)
              ? test(both, depth - 1)
              : clauses.comparison(inner.columns, outer).replace(" = ", " ≠ "));
    }
    String rest = inner.from + " WHERE " + String.join(" AND ", terms) + ")";
    Item value = g.pick(outer);
    String column =
        g.pick(inner.columns.stream().filter(item -> item.sort == value.sort).toList()).text;
    return switch (g.upTo(5)) {
      case 1, 2, 3 -> g.pick("", "NOT ") + "EXISTS (SELECT *" + rest;
      case 4 -> value.text + g.pick(" IN", " NOT IN", " ≻= ALL") + " (SELECT " + column + rest;
      default -> g.pick("0 = ", "1 ≺ ") + "(SELECT COUNT(" + column + ")" + rest;
    };
  }

  private List<Character> sorts(int count) {
    return Stream.generate(g::sort).limit(count).collect(Collectors.toList());
  }

  private String query(List<Character> sorts, List<Item> outer) {
    if (subqueries > 0 && g.chance(12)) {
      subqueries--;
      String operator = g.pick(" UNION ", " INTERSECT ", " EXCEPT ") + g.pick("", "ALL ");
      return select(sorts, outer) + operator + select(sorts, outer);
    }
    return select(sorts, outer);
  }

  private String items(List<Character> sorts, Function<Character, String> value) {
    return IntStream.range(0, sorts.size())
        .mapToObj(i -> value.apply(sorts.get(i)) + " AS c" + (i + 1))
        .collect(Collectors.joining(", "));
  }

  private String select(List<Character> sorts, List<Item> outer) {
    Scope scope = from(outer);
    String select = g.chance(10) && !sorts.contains('r') ? "SELECT DISTINCT " : "SELECT ";
    List<String> terms = new ArrayList<>();
    if (!outer.isEmpty() && g.chance(80)) {
      terms.add(clauses.comparison(scope.columns, outer));
    }
    while (g.chance(35)) {
      String term = g.chance(35) ? subquery('b', scope) : expr('b', scope, 2);
      terms.add(
          g.chance(40)
              ? "(" + term + " OR " + clauses.comparison(scope.columns, scope.columns) + ")"
              : term);
    }
    String rest = scope.from + (terms.isEmpty() ? "" : " WHERE " + String.join(" AND ", terms));
    if (g.chance(35)) {
      return select + grouped(sorts, scope, rest);
    } else if (!inHaving && g.chance(30)) {
      String qualify =
          g.chance(10) && !select.contains("DISTINCT")
              ? " QUALIFY " + over('i', scope.own()) + " ≺ 3"
              : "";
      return select
          + items(sorts, sort -> g.chance(70) ? over(sort, scope.own()) : expr(sort, scope, 1))
          + rest
          + qualify;
    }
    return select
        + items(sorts, sort -> g.chance(12) ? subquery(sort, scope) : expr(sort, scope, 3))
        + rest;
  }

  private Scope from(List<Item> outer) {
    Scope scope = table(outer);
    for (int joins = 0; joins < 2 && g.chance(28); joins++) {
      String kind =
          g.pick(
              " JOIN ",
              " JOIN ",
              " LEFT JOIN ",
              " LEFT JOIN ",
              " RIGHT JOIN ",
              " FULL JOIN ",
              " CROSS JOIN ");
      boolean lateral = kind.contains("CROSS") && g.chance(50) && subqueries > 0;
      Scope right = lateral ? derived(scope.columns) : table(List.of());
      Scope both =
          new Scope(
              "",
              Stream.concat(scope.columns.stream(), right.columns.stream()).toList(),
              Stream.concat(scope.unique.stream(), right.unique.stream()).toList(),
              List.of());
      String on = clauses.comparison(scope.columns, right.columns);
      on +=
          g.chance(40)
              ? g.pick(" AND ", " AND ", " OR ")
                  + (g.chance(50)
                      ? expr('b', both, 1)
                      : clauses.comparison(scope.columns, right.columns))
              : "";
      on += kind.equals(" JOIN ") && g.chance(10) ? " AND " + subquery('b', both) : "";
      String from =
          scope.from + kind + (lateral ? "LATERAL " : "") + right.from.substring(" FROM ".length());
      scope =
          new Scope(
              from + (kind.contains("CROSS") ? "" : " ON " + on), both.columns, both.unique, outer);
      if (scope.from.contains(" many ")) {
        break;
      }
    }
    return scope;
  }

  private Scope table(List<Item> outer) {
    if (subqueries > 0 && g.chance(15)) {
      return derived(outer);
    }
    String alias = "t" + ++aliases;
    List<Item> columns = new ArrayList<>();
    names.forEach(name -> columns.add(new Item(alias + "." + name, Samples.SORTS.get(name))));
    String name =
        aliases == 1 && g.chance(15)
            ? "many"
            : g.pick("a", "a", "a", "a", "b", "b", "b", "b", "few");
    return new Scope(" FROM " + name + " " + alias, columns, List.of(alias + ".id"), outer);
  }

  private Scope derived(List<Item> outer) {
    subqueries--;
    String alias = "t" + ++aliases;
    List<Character> sorts = sorts(g.upTo(3));
    sorts.add('i');
    String query = query(sorts, outer) + (g.chance(25) ? clauses.order(sorts.size(), true) : "");
    List<Item> columns =
        IntStream.range(0, sorts.size())
            .mapToObj(i -> new Item(alias + ".c" + (i + 1), sorts.get(i)))
            .toList();
    query =
        g.chance(20)
            ? "WITH w AS (" + query + ") SELECT * FROM w" + g.pick("", " UNION ALL SELECT * FROM w")
            : query;
    return new Scope(
        " FROM (" + query + ") " + alias,
        columns,
        columns.stream().map(Item::text).toList(),
        outer);
  }

  /** A key that reads a column, since a bare number would be a position. */
  private String key(char sort, Scope scope) {
    return "CASE WHEN "
        + g.pick(scope.columns).text
        + " IS NOT NULL THEN "
        + expr(sort, scope, 1)
        + " END";
  }

  private String expr(char sort, Scope scope, int depth) {
    char lower = Character.toLowerCase(sort);
    if (sort == lower && (sort == 'r' || sort == 'v' || (depth > 0 && g.chance(65)))) {
      return g.form("", sort, hole -> expr(hole, scope, depth - 1));
    }
    List<Item> items =
        (g.chance(85) ? scope.columns : scope.visible())
            .stream().filter(item -> item.sort == lower).toList();
    return items.isEmpty() || g.chance(20)
        ? g.form("", Character.toUpperCase(sort), hole -> "")
        : g.pick(items).text;
  }

  private String subquery(char sort, Scope scope) {
    if (subqueries <= 0 || sort == 'r') {
      return expr(sort, scope, 1);
    }
    subqueries--;
    List<Item> outer = g.chance(65) ? scope.visible() : List.of();
    if (sort == 'b' && g.chance(85)) {
      char of = g.sort();
      String value = expr(of, scope, 1);
      return "("
          + switch (g.upTo(9)) {
            case 1, 2, 3 -> g.pick("", "NOT ") + "EXISTS (" + query(List.of(of), outer) + ")";
            case 4, 5, 6 -> value + g.pick(" IN (", " NOT IN (") + query(List.of(of), outer) + ")";
            case 7 ->
                value
                    + g.pick(" = ", " ≠ ", " ≺ ", " ≻= ")
                    + g.pick("ANY (", "ALL (", "SOME (")
                    + query(List.of(of), outer)
                    + ")";
            case 8 -> clauses.pairIn(value, expr('i', scope, 0), query(List.of(of, 'i'), outer));
            default -> value + g.pick(" = ", " ≺ ") + scalar(of, outer);
          }
          + ")";
    }
    return scalar(sort, outer);
  }

  private String scalar(char sort, List<Item> outer) {
    if (g.chance(40)) {
      return "(" + query(List.of(sort), outer) + clauses.order(1, false) + " LIMIT 1)";
    }
    Scope scope = from(outer);
    String where = outer.isEmpty() ? "" : " WHERE " + clauses.comparison(scope.columns, outer);
    return "(SELECT " + aggregate(sort, scope.own(), true) + scope.from + where + ")";
  }

  private String aggregate(char sort, Scope scope, boolean plain) {
    Function<Character, String> holes = hole -> expr(hole, scope, 1);
    String call = plain && g.chance(20) ? g.form("G", sort, holes) : null;
    call =
        (call == null ? g.form("A", sort, holes) : call).replace("¿", g.pick("", "", "DISTINCT "));
    call = call.replace("@", String.join(", ", scope.unique));
    return call + (g.chance(15) ? " FILTER (WHERE " + expr('b', scope, 1) + ")" : "");
  }

  private String grouped(List<Character> sorts, Scope scope, String rest) {
    Set<Item> keys = new LinkedHashSet<>();
    while (keys.size() < 3 && g.chance(keys.isEmpty() ? 80 : 40)) {
      char sort = g.sort();
      keys.add(g.chance(75) ? g.pick(scope.columns) : new Item(key(sort, scope.own()), sort));
    }
    List<String> texts = keys.stream().map(Item::text).toList();
    String list = String.join(", ", texts);
    boolean totals = !keys.isEmpty() && scope.outer.isEmpty() && g.chance(25);
    List<Item> known = new ArrayList<>(keys);
    boolean repeats = totals && g.chance(50);
    if (totals) {
      known.add(new Item("GROUPING(" + list + ")", 'i'));
      list =
          (repeats
                  ? g.pick("GROUPING SETS ((%s), (), (%2$s))", "%2$s, ROLLUP (%1$s)")
                  : g.pick("ROLLUP (%s)", "CUBE (%s)"))
              .formatted(list, texts.get(0));
    }
    // A subquery is refused the keys of sets that repeat.
    List<Item> plain =
        keys.stream().filter(key -> scope.columns.contains(key) && !repeats).toList();
    for (char sort : Grammar.SORTS.toCharArray()) {
      known.add(new Item(aggregate(sort, scope.own(), true), sort));
    }
    Scope groups = scope.own().with(known);
    Function<Character, String> value =
        sort -> {
          List<Item> own = keys.stream().filter(key -> key.sort == sort).toList();
          if (!own.isEmpty() && g.chance(60)) {
            return g.pick(own).text;
          } else if (sort == 'r') {
            return aggregate('r', scope.own(), true);
          } else if (!plain.isEmpty() && g.chance(6)) {
            return subquery(sort, scope.own().with(plain));
          } else if (!keys.isEmpty() && !totals && !inHaving && g.chance(8)) {
            return over(sort, new Scope("", known, texts, List.of()));
          }
          return expr(sort, groups, 1);
        };
    // OVER is refused anywhere within HAVING.
    boolean before = inHaving;
    inHaving = true;
    String having =
        !plain.isEmpty() && g.chance(20)
            ? subquery('b', scope.own().with(plain))
            : expr('b', groups, 1);
    inHaving = before;
    return items(sorts, value)
        + rest
        + (keys.isEmpty()
            ? " HAVING COUNT(*) ≻= " + g.pick("0", "0", "2")
            : " GROUP BY " + list + (g.chance(25) ? " HAVING " + having : ""));
  }

  private String over(char sort, Scope scope) {
    String partition =
        g.chance(50)
            ? "PARTITION BY "
                + g.pick(scope.columns).text
                + (g.chance(20) ? ", " + key('b', scope) : "")
            : "";
    Item key = g.pick(scope.columns);
    String tied = " ORDER BY " + key.text + clauses.direction();
    String total = tied + ", " + String.join(", ", scope.unique);
    String exclude =
        g.chance(15) ? g.pick(" EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES") : "";
    // Two windows need not take equal rows in the same order.
    boolean byPosition =
        scope.unique.stream().allMatch(name -> name.endsWith(".id")) || numbered.add(scope.unique);
    String family = byPosition ? g.pick("P", "W", "F", "A", "A") : g.pick("P", "A");
    String call = family.equals("A") ? null : g.form(family, sort, hole -> expr(hole, scope, 1));
    String window;
    if (call != null) {
      window =
          family.equals("P")
              ? tied
              : total
                  + (family.equals("F") && g.chance(70)
                      ? clauses.frame("ROWS", "1", "2") + exclude
                      : "");
    } else {
      call = aggregate(sort, scope, false);
      String range =
          switch (key.sort) {
            case 'i' -> clauses.frame("RANGE", "1", "5");
            case 'n', 'x' -> clauses.frame("RANGE", "0.5", "3");
            case 'd', 't' -> clauses.frame("RANGE", "INTERVAL '1' DAY", "INTERVAL '2' MONTH");
            default -> " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING";
          };
      window =
          g.pick(
              "",
              tied,
              tied + range + exclude,
              byPosition ? total + clauses.frame("ROWS", "2", "70") + exclude : tied);
    }
    return call + " OVER (" + partition + window + ")";
  }

  /** Forms that do not nest. */
  private String special() {
    return g.form("", 'Q', sort -> "");
  }
}
