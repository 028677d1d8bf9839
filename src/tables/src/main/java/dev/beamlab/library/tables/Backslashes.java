package dev.beamlab.library.tables;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Lets a CSV parser read text that has backslash escapes. It hides each escaped quote, separator
 * and line break behind a character that Unicode keeps for such use, and restores it in the cell.
 */
final class Backslashes extends FilterReader {
  private static final char FIRST_STAND_IN = '\ufdd0';

  private final String hidden;
  private boolean escaping;
  private boolean afterEscapedReturn;
  private long hiddenBreaks;

  /** How many line breaks the current record spells with letters, and so has no lines for. */
  long spelledBreaks;

  Backslashes(Reader text, char separator, char quote) {
    super(text);
    hidden = "\n\r" + quote + separator;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int read = super.read(buffer, offset, length);
    for (int i = offset; i < offset + read; i++) {
      char c = buffer[i];
      int index = escaping || (afterEscapedReturn && c == '\n') ? hidden.indexOf(c) : -1;
      buffer[i] = index < 0 ? c : (char) (FIRST_STAND_IN + index);
      afterEscapedReturn = escaping && c == '\r';
      escaping = !escaping && c == '\\';
    }
    return read;
  }

  /** Starts a record, and gives its line. The parser's count lacks the breaks that were hidden. */
  long begin(long parsersLine) {
    spelledBreaks = 0;
    return parsersLine + hiddenBreaks;
  }

  /** A backslash before a character that has no escape is kept. */
  String unescape(String cell) {
    StringBuilder text = new StringBuilder(cell.length());
    for (int i = 0; i < cell.length(); i++) {
      boolean escaped = cell.charAt(i) == '\\' && i + 1 < cell.length();
      char c = cell.charAt(escaped ? ++i : i);
      int standIn = c - FIRST_STAND_IN;
      int letter = escaped ? "nrt0\\'".indexOf(c) : -1;
      if (standIn >= 0 && standIn < hidden.length()) {
        text.append(hidden.charAt(standIn));
        hiddenBreaks += standIn == 0 ? 1 : 0;
      } else if (letter >= 0) {
        spelledBreaks += c == 'r' || (c == 'n' && !cell.startsWith("\\r", i - 3)) ? 1 : 0;
        text.append("\n\r\t\0\\'".charAt(letter));
      } else {
        text.append(escaped ? "\\" : "").append(c);
      }
    }
    return text.toString();
  }
}
