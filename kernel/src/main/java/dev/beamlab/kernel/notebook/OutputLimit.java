package dev.beamlab.kernel.notebook;

import java.util.Locale;

/**
 * How much one cell may print before a browser would suffer. Keeps the end of what it holds back.
 */
public final class OutputLimit {
  public static final String NOTE =
      "\n[Output cut short: a cell shows up to 10,000 lines or 1,000,000 characters."
          + " The code runs on.]\n";

  private static final int MOST_LINES = 10_000;
  private static final int MOST_CHARACTERS = 1_000_000;

  /** Each change of stream is a message and an element of the page, which cost more than a line. */
  private static final int LINES_PER_CHANGE = 10;

  private static final int TAIL_CHARACTERS = 2_000;
  private static final int TAIL_LINES = 10;

  private final StringBuilder tail = new StringBuilder();
  private long lines;
  private long characters;
  private boolean onError;
  private boolean spent;
  private long linesHeld;

  public boolean isSpent() {
    return spent;
  }

  /** The part of this text that may be shown. */
  public String take(String text, boolean error) {
    lines += error == onError ? 0 : LINES_PER_CHANGE;
    onError = error;
    int end = 0;
    while (end < text.length() && lines < MOST_LINES && characters < MOST_CHARACTERS) {
      lines += text.charAt(end++) == '\n' ? 1 : 0;
      characters++;
    }
    if (end < text.length()) {
      spent = true;
      for (int i = text.indexOf('\n', end); i >= 0; i = text.indexOf('\n', i + 1)) {
        linesHeld++;
      }
      tail.append(text, end, text.length());
      if (tail.length() > 4 * TAIL_CHARACTERS) {
        tail.delete(0, tail.length() - TAIL_CHARACTERS);
      }
    }
    return text.substring(0, end);
  }

  /** How much was held back, and how it ended; empty if nothing was. */
  public String ending() {
    if (!spent) {
      return "";
    }
    int start = tail.length() - 1;
    for (int i = 0; i < TAIL_LINES && start >= 0; i++) {
      start = tail.lastIndexOf("\n", start - 1);
    }
    return String.format(
        Locale.ROOT,
        "[%,d more lines were printed. They end:]\n%s",
        Math.max(1, linesHeld),
        tail.substring(Math.max(start + 1, tail.length() - TAIL_CHARACTERS)));
  }
}
