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

  private static final Set<String> TAKE_A_UNIT = words("extract timestampadd timestampdiff");
  private static final Set<String> AFTER_ROWS = words("between unbounded current only");

  private final String query;
  private final List<Token> tokens;
  private final List<Token> names = new ArrayList<>();

  private final Set<String> aliases = new LinkedHashSet<>();

  public QueryText(String text) {
    tokens = Token.all(text);
    Token last = at(tokens.size() - 1);
    query = last.text().equals(";") ? text.substring(0, last.start()) : text;
    // The word before each open bracket.
    Deque<String> functions = new ArrayDeque<>(List.of(""));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = at(i);
      if (token.text().equals("(")) {
        functions.push(at(i - 1).word());
      } else if (token.text().equals(")") && functions.size() > 1) {
        functions.pop();
      } else if (isName(i, functions.element())) {
        names.add(token);
        if (defines(i) || at(i - 1).word().equals("as")) {
          aliases.add(token.name());
        }
      }
    }
  }

  public boolean isEmpty() {
    return tokens.isEmpty() || query.isBlank();
  }

  public boolean isName(int i) {
    return names.contains(at(i));
  }

  /** Whether the name at a position is being given to a subquery, as after WITH. */
  public boolean defines(int i) {
    return at(i + 1).word().equals("as") && at(i + 2).text().equals("(");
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
  private boolean isName(int i, String function) {
    Token token = at(i);
    Token before = at(i - 1);
    Token after = at(i + 1);
    if (!token.isName() || token.isQuoted() || before.text().equals(".")) {
      return token.isName();
    }
    boolean isType = function.endsWith("cast") && before.word().equals("as");
    boolean isUnit =
        (before.text().equals("(") && TAKE_A_UNIT.contains(function))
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

  /** The token at a position. Beyond either end there is an empty one. */
  public Token at(int i) {
    return Token.at(tokens, i);
  }

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }
}
