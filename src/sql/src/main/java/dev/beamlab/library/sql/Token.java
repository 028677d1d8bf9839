package dev.beamlab.library.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, a literal or a sign in a query. */
public record Token(String text, int start, int end) {
  private static final Token NONE = new Token("", 0, 0);
  private static final Pattern TOKEN =
      Pattern.compile(
          "(--[^\\n]*+|/\\*.*?\\*/)|'[^']*+(?:''[^']*+)*+'|`[^`]*+(?:``[^`]*+)*+`"
              + "|\"[^\"]*+(?:\"\"[^\"]*+)*+\"|\\d[\\w.]*+|[\\p{L}_$][\\p{L}\\p{N}_$]*+|[<>!]=|::|\\S",
          Pattern.DOTALL);

  /** Without the comments. */
  static List<Token> all(String query) {
    List<Token> tokens = new ArrayList<>();
    for (Matcher found = TOKEN.matcher(query); found.find(); ) {
      if (found.group(1) == null) {
        tokens.add(new Token(found.group(), found.start(), found.end()));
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

  /** Other text for the same place. */
  public Token replaced(String other) {
    return new Token(other, start, end);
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
