package dev.beamlab.kernel.notebook;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the magics in a cell. A {@code %} in a literal, a comment or an expression is Java's. */
final class MagicSyntax {
  private static final Pattern CELL = Pattern.compile("\\s*%%(\\w+)([^\\n]*)\\n?");
  private static final Pattern LINE = Pattern.compile("%([A-Za-z]\\w*)([^\\n]*)");

  private MagicSyntax() {}

  /** The cell as Java, line for line, with each magic replaced by what {@code call} gives. */
  static String toJava(LocatedSource cell, Function<Magic, String> call) {
    String text = cell.text();
    Matcher whole = CELL.matcher(text);
    if (whole.lookingAt()) {
      return call.apply(
          new Magic(
              whole.group(1),
              cell.at(whole.start(2), whole.group(2)),
              cell.from(whole.end()),
              false));
    }
    StringBuilder java = new StringBuilder();
    Matcher line = LINE.matcher(text);
    char previous = ';';
    boolean startsLine = true;
    for (int i = 0; i < text.length(); ) {
      char c = text.charAt(i);
      if (c == '%'
          && line.region(i, text.length()).lookingAt()
          && (previous == '=' || (startsLine && mayStartStatement(previous, line.group(1))))) {
        LocatedSource arguments = cell.at(line.start(2), line.group(2));
        java.append(previous == '=' || ";{}".indexOf(previous) >= 0 ? "" : ";");
        java.append(call.apply(new Magic(line.group(1), arguments, null, previous == '=')));
        previous = ';';
        i = line.end();
        continue;
      }
      int end = endOfToken(text, i);
      boolean comment = c == '/' && end > i + 1;
      previous = Character.isWhitespace(c) || comment ? previous : c;
      startsLine = c == '\n' || (startsLine && Character.isWhitespace(c));
      java.append(text, i, end);
      i = end;
    }
    return java.toString();
  }

  /** The end of the literal or comment that starts here, or else of this character. */
  static int endOfToken(String text, int start) {
    if (text.startsWith("//", start)) {
      int end = text.indexOf('\n', start);
      return end < 0 ? text.length() : end;
    } else if (text.startsWith("/*", start)) {
      int end = text.indexOf("*/", start + 2);
      return end < 0 ? text.length() : end + 2;
    }
    char c = text.charAt(start);
    if (c != '"' && c != '\'') {
      return start + 1;
    }
    String quote = text.startsWith("\"\"\"", start) ? "\"\"\"" : String.valueOf(c);
    for (int i = start + quote.length(); i < text.length(); i++) {
      if (text.charAt(i) == '\\') {
        i++;
      } else if (text.startsWith(quote, i)) {
        return i + quote.length();
      } else if (text.charAt(i) == '\n' && quote.length() == 1) {
        return i;
      }
    }
    return text.length();
  }

  /** After an operand, {@code %time} is still a magic but {@code %n} is a remainder. */
  private static boolean mayStartStatement(char previous, String name) {
    return ";{}".indexOf(previous) >= 0 || Magics.LINE_NAMES.contains(name);
  }
}
