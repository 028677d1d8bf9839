package dev.beamlab.library.tables;

/**
 * Keeps spreadsheets from running text. Text that would start a formula gets a leading apostrophe.
 * So does such text that has apostrophes already, which lets a reader undo the change exactly.
 */
final class Formulas {
  private static final String STARTS = "=+-@\t\r\n\uff1d\uff0b\uff0d\uff20";

  private Formulas() {}

  static String escape(String text) {
    return needsEscape(text) ? "'" + text : text;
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
