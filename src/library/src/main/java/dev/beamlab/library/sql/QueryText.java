package dev.beamlab.library.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names in a query. Beam SQL itself parses it; this only tells names from keywords. */
public final class QueryText {
  /** A column with one of these names has to be quoted. */
  private static final Set<String> SYNTAX =
      words(
          "select from where group by order having limit offset fetch join on using as and or not in"
              + " is null true false case when then else end distinct all union intersect except left"
              + " right inner outer full cross natural like between asc desc with over partition"
              + " interval table lateral values exists nulls to for array");

  private static final Set<String> ENDS_FROM =
      words("where group order having limit offset fetch union intersect except window");
  private static final Set<String> TAKE_A_UNIT = words("extract timestampadd timestampdiff");
  private static final Set<String> AFTER_ROWS = words("between unbounded current only");

  /** What one pair of brackets is for. */
  private static final class Level {
    final String function;
    boolean selects;
    boolean inFrom;

    Level(String function) {
      this.function = function;
    }
  }

  private final String query;
  private final List<Token> tokens;
  private final List<Token> names = new ArrayList<>();
  private final Set<String> tables = new LinkedHashSet<>();
  private final Set<String> aliases = new LinkedHashSet<>();

  public QueryText(String text) {
    tokens = Token.all(text);
    Token last = at(tokens.size() - 1);
    query = last.text().equals(";") ? text.substring(0, last.start()) : text;
    Set<String> defined = new LinkedHashSet<>();
    Deque<Level> levels = new ArrayDeque<>(List.of(new Level("")));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = at(i);
      Level level = levels.element();
      if (token.text().equals("(")) {
        levels.push(new Level(at(i - 1).word()));
      } else if (token.text().equals(")") && levels.size() > 1) {
        levels.pop();
      } else if (isName(i, level)) {
        names.add(token);
        String before = at(i - 1).word();
        if (at(i + 1).word().equals("as") && at(i + 2).text().equals("(")) {
          defined.add(token.name());
        } else if (before.equals("as")) {
          aliases.add(token.name());
        } else if (before.equals("table") || (level.inFrom && before.matches("from|join|,"))) {
          if (!at(i + 1).text().equals(".")) {
            tables.add(token.name());
          }
        }
      } else if (token.word().equals("select")) {
        level.selects = true;
        level.inFrom = false;
      } else if (token.word().equals("from") && !at(i - 1).word().equals("distinct")) {
        level.inFrom = level.selects;
      } else if (ENDS_FROM.contains(token.word())) {
        level.inFrom = false;
      }
    }
    tables.removeIf(table -> defined.stream().anyMatch(table::equalsIgnoreCase));
    aliases.addAll(defined);
  }

  public boolean isEmpty() {
    return tokens.isEmpty() || query.isBlank();
  }

  /** The tables that it reads and does not define, as they were typed. */
  public Set<String> tables() {
    return tables;
  }

  /**
   * Whether it may mean a column of this name, which may be a dotted one such as {@code value.id}.
   *
   * @param qualified whether that counts after a table's name too
   */
  boolean uses(String column, boolean qualified) {
    for (Token token : names) {
      boolean counts =
          qualified || token.isQuoted() || !at(tokens.indexOf(token) - 1).text().equals(".");
      if (counts && column.equalsIgnoreCase(widened(token).name())) {
        return aliases.stream().noneMatch(column::equalsIgnoreCase);
      }
    }
    return false;
  }

  /** The query with each of these names, and each alias, quoted and in its true letter case. */
  String quoting(Collection<String> known) {
    Map<String, String> all = new LinkedHashMap<>();
    aliases.forEach(alias -> all.put(alias, alias));
    known.forEach(name -> all.put(Token.unescaped(name), name));
    StringBuilder quoted = new StringBuilder();
    int done = 0;
    for (Token first : names) {
      Token wide = widened(first);
      Token token = meanings(wide.name(), all.keySet()).isEmpty() ? first : wide;
      List<String> meant = meanings(token.name(), all.keySet());
      if (token.start() >= done && (meant.size() == 1 || token.isQuoted())) {
        String name = meant.size() == 1 ? requireNonNull(all.get(meant.get(0))) : token.name();
        quoted.append(query, done, token.start()).append(Token.quote(name));
        done = token.end();
      }
    }
    return quoted.append(query, done, query.length()).toString();
  }

  /** The three tokens of a KV's {@code value.id} as one name; any other token as it is. */
  private Token widened(Token token) {
    int i = tokens.indexOf(token);
    Token field = at(i + 2);
    return token.word().matches("key|value") && at(i + 1).text().equals(".") && field.isName()
        ? new Token(
            Token.quote(token.name() + "." + field.name()),
            token.start(),
            field.end(),
            token.depth())
        : token;
  }

  /** The name itself if it is there, and otherwise those that differ from it only in case. */
  public static List<String> meanings(String name, Collection<String> names) {
    return names.contains(name)
        ? List.of(name)
        : names.stream().filter(name::equalsIgnoreCase).toList();
  }

  /** {@code date} is a name in {@code WHERE date > DATE '2024-01-31'} once. */
  private boolean isName(int i, Level level) {
    Token token = at(i);
    Token before = at(i - 1);
    Token after = at(i + 1);
    if (!token.isName() || token.isQuoted() || before.text().equals(".")) {
      return token.isName();
    }
    boolean isType = level.function.endsWith("cast") && before.word().equals("as");
    boolean isUnit =
        (before.text().equals("(") && TAKE_A_UNIT.contains(level.function))
            || before.word().equals("to")
            || (at(i - 2).word().equals("interval") && !before.isName());
    boolean isFrame =
        (token.word().matches("rows|range")
                && (AFTER_ROWS.contains(after.word()) || after.text().matches("\\d+")))
            || before.word().matches("nulls|fetch|current");
    return !(SYNTAX.contains(token.word())
        || after.text().equals("(")
        || after.isString()
        || isType
        || isUnit
        || isFrame);
  }

  private Token at(int i) {
    return Token.at(tokens, i);
  }

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }
}
