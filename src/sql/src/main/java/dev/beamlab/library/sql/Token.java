package dev.beamlab.library.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, a literal or a sign in a query.
 *
 * @param depth how many brackets are round it; a bracket is outside itself
 */
public record Token(String text, int start, int end, int depth) {
  private static final Token NONE = new Token("", 0, 0, -1);
  private static final Pattern TOKEN =
      Pattern.compile(
          "(--[^\\n]*+|/\\*.*?\\*/)|'[^']*+(?:''[^']*+)*+'|`[^`]*+(?:``[^`]*+)*+`"
              + "|\"[^\"]*+(?:\"\"[^\"]*+)*+\"|\\d[\\w.]*+|[\\p{L}_$][\\p{L}\\p{N}_$]*+|[<>!]=|\\S",
          Pattern.DOTALL);

  private static final Pattern SIGN = Pattern.compile("\\W|_(?=u[0-9A-F]{4})");
  private static final Pattern ESCAPE = Pattern.compile("_u([0-9A-F]{4,5})_");

  /** Without the comments. */
  static List<Token> all(String query) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    for (Matcher found = TOKEN.matcher(query); found.find(); ) {
      if (found.group(1) == null) {
        depth -= found.group().equals(")") ? 1 : 0;
        tokens.add(new Token(found.group(), found.start(), found.end(), depth));
        depth += found.group().equals("(") ? 1 : 0;
      }
    }
    return tokens;
  }

  /** Beyond either end there is an empty one. */
  static Token at(List<Token> tokens, int i) {
    return i < 0 || i >= tokens.size() ? NONE : tokens.get(i);
  }

  static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** When it groups, Beam parses a column's name as a path, which has only plain characters. */
  static String escaped(String column) {
    return SIGN.matcher(column)
        .replaceAll(sign -> "_u%04X_".formatted(sign.group().codePointAt(0)));
  }

  static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  public String word() {
    return text.toLowerCase(Locale.ROOT);
  }

  boolean isQuoted() {
    return text.length() > 1 && (text.startsWith("`") || text.startsWith("\""));
  }

  boolean isString() {
    return text.startsWith("'");
  }

  boolean isName() {
    return isQuoted() || text.matches("[\\p{L}_$].*");
  }

  public String name() {
    String quote = text.substring(0, 1);
    return isQuoted() ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
  }
}
