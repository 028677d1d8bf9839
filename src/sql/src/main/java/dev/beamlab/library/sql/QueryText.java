package dev.beamlab.library.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The names in a query. Calcite parses it; this only tells names from keywords. */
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

  private final BitSet named = new BitSet();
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
        named.set(i);
        boolean bare = at(i - 1).text().equals(")") && at(i + 1).word().matches(",|from");
        if (defines(i) || at(i - 1).word().equals("as") || bare) {
          aliases.add(token.name());
        }
      }
    }
  }

  public boolean isEmpty() {
    return tokens.isEmpty() || query.isBlank();
  }

  public boolean isName(int i) {
    return named.get(i);
  }

  /** Whether the name at a position is being given to a subquery, as after WITH. */
  public boolean defines(int i) {
    int next = i + 1;
    if (at(next).text().equals("(") && at(i - 1).word().matches("with|,")) {
      do {
        next += 2;
      } while (at(next).text().equals(","));
      next++;
    }
    return at(next).word().equals("as") && at(next + 1).text().equals("(");
  }

  /**
   * Whether it may mean a column of this name, which may be a dotted one such as {@code value.id}.
   *
   * @param qualified whether that counts after a table's name too
   */
  public boolean uses(String column, boolean qualified) {
    for (Token token : names) {
      boolean counts =
          qualified || token.isQuoted() || !at(indexAt(token.start()) - 1).text().equals(".");
      if (counts && column.equalsIgnoreCase(widened(token).name())) {
        return aliases.stream().noneMatch(column::equalsIgnoreCase);
      }
    }
    return false;
  }

  /** Each of these names, and each alias, quoted and in its true letter case. */
  public List<Token> quoting(Collection<String> known) {
    Set<String> all = new LinkedHashSet<>(aliases);
    all.addAll(known);
    List<Token> quoted = new ArrayList<>();
    for (Token first : names) {
      Token wide = widened(first);
      Token token = meanings(wide.name(), all).isEmpty() ? first : wide;
      List<String> meant = meanings(token.name(), known);
      boolean given =
          at(indexAt(first.start()) - 1).word().equals("as")
              || (aliases.contains(token.name()) && meant.isEmpty());
      if (token.isQuoted() || !meanings(token.name(), all).isEmpty()) {
        quoted.add(
            token.replaced(Token.quote(meant.size() == 1 && !given ? meant.get(0) : token.name())));
      }
    }
    return quoted;
  }

  /** Without a semicolon at its end. */
  public String text() {
    return query;
  }

  /** The position of the last token that starts at or before a character. */
  public int indexAt(int offset) {
    int found =
        Collections.binarySearch(
            tokens, new Token("", offset, offset), Comparator.comparingInt(Token::start));
    return found >= 0 ? found : -found - 2;
  }

  /** The three tokens of a KV's {@code value.id} as one name; any other token as it is. */
  private Token widened(Token token) {
    int i = indexAt(token.start());
    Token field = at(i + 2);
    return token.word().matches("key|value") && at(i + 1).text().equals(".") && field.isName()
        ? new Token(Token.quote(token.name() + "." + field.name()), token.start(), field.end())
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
    boolean isType =
        (function.endsWith("cast") && before.word().equals("as")) || before.text().equals("::");
    boolean isUnit =
        (before.text().equals("(") && TAKE_A_UNIT.contains(function))
            || before.word().equals("to")
            || endsInterval(i);
    boolean isFrame =
        (token.word().matches("rows|range")
                && (AFTER_ROWS.contains(after.word()) || after.text().matches("\\d+")))
            || before.word().matches("nulls|fetch|current");
    return !(SYNTAX.contains(token.word())
        || (after.text().equals("(") && !defines(i))
        || after.isString()
        || isType
        || isUnit
        || isFrame);
  }

  /** Whether the word follows INTERVAL and a count, which may have a sign or be in brackets. */
  private boolean endsInterval(int i) {
    int count = i - 1;
    for (int depth = at(count).text().equals(")") ? 1 : 0; depth > 0 && count > 0; ) {
      String text = at(--count).text();
      depth += text.equals(")") ? 1 : text.equals("(") ? -1 : 0;
    }
    boolean complete =
        at(count).isString() && at(count).text().chars().anyMatch(Character::isLetter);
    return !complete
        && at(count - (at(count - 1).text().equals("-") ? 2 : 1)).word().equals("interval");
  }

  /** The token at a position. Beyond either end there is an empty one. */
  public Token at(int i) {
    return Token.at(tokens, i);
  }

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }
}
