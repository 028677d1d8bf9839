package dev.beamlab.views.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jline.utils.WCWidth;

/** Measures and cuts text by terminal columns, and keeps it from acting on the terminal. */
public final class Text {
  private static final String ELLIPSIS = "...";

  private Text() {}

  /** The text on one line, with each character that a terminal would obey written as an escape. */
  public static String safe(String text) {
    return safeLines(text).replace("\n", "\\n");
  }

  /** As {@link #safe}, but keeping line breaks. */
  public static String safeLines(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              if (c == '\t' || c == '\r') {
                safe.append(c == '\t' ? "\\t" : "\\r");
              } else if (c != '\n' && (Character.isISOControl(c) || movesText(c))) {
                safe.append(String.format(Locale.ROOT, "\\u%04x", c));
              } else {
                safe.appendCodePoint(c);
              }
            });
    return safe.toString();
  }

  /** Line and paragraph separators, and the marks that reorder the rest of a line. */
  private static boolean movesText(int c) {
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }

  public static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  /** The text, or as much as fits in {@code columns} with an ellipsis. */
  public static String cut(String text, int columns) {
    if (width(text) <= columns) {
      return text;
    }
    int end = 0;
    for (int used = ELLIPSIS.length() + width(text.codePointAt(0)); used <= columns; ) {
      end = text.offsetByCodePoints(end, 1);
      used += width(text.codePointAt(end));
    }
    return text.substring(0, end) + ELLIPSIS;
  }

  /** The text in lines that fit, broken at spaces; no lines for no text. */
  public static List<String> wrap(String text, int columns) {
    List<String> lines = new ArrayList<>();
    for (String word : text.isEmpty() ? new String[0] : text.split(" ", -1)) {
      int last = lines.size() - 1;
      if (last >= 0 && width(lines.get(last)) + 1 + width(word) <= columns) {
        lines.set(last, lines.get(last) + " " + word);
      } else {
        lines.add(word);
      }
    }
    return lines;
  }

  public static String padRight(String text, int columns) {
    return text + " ".repeat(Math.max(0, columns - width(text)));
  }

  public static String padLeft(String text, int columns) {
    return " ".repeat(Math.max(0, columns - width(text))) + text;
  }

  /** "1 row", "1,200 rows". */
  public static String count(long n, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", n, noun, n == 1 ? "" : "s");
  }

  private static int width(int codePoint) {
    return Math.max(0, WCWidth.wcwidth(codePoint));
  }
}
