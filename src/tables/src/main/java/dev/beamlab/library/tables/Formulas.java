package dev.beamlab.library.tables;

import java.util.regex.Pattern;

/**
 * Keeps spreadsheets from running text. Text that would start a formula gets a leading apostrophe,
 * unless it is only a sign and figures, as -3 is. A reader removes an apostrophe before any such
 * start, so text that has one there already gets another.
 */
final class Formulas {
  private static final String STARTS = "=+-@\t\r\n\uff1d\uff0b\uff0d\uff20";

  /** Signs or a sign and figures, with no operator between them: -, -3.5, +49 30 123456, -1e5. */
  private static final Pattern INERT =
      Pattern.compile(
          "\\s*+(?:[-+]*+|[-+][\\d .,]++(?:[eE][-+]?\\d++)?%?)\\s*+|\\s++[^-+=@\uff1d\uff0b\uff0d\uff20].*+",
          Pattern.DOTALL);

  private Formulas() {}

  static String escape(String text) {
    return needsEscape(text) && !INERT.matcher(text).matches() ? "'" + text : text;
  }

  static String unescape(String cell) {
    return cell.startsWith("'") && needsEscape(cell) ? cell.substring(1) : cell;
  }

  private static boolean needsEscape(String text) {
    int at = 0;
    while (at < text.length() && text.charAt(at) == '\'') {
      at++;
    }
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    return at < text.length() && STARTS.indexOf(text.charAt(at)) >= 0;
  }
}
