package dev.beamlab.kernel.notebook;

import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * How much one cell may print before a browser would suffer. Keeps the end of what it holds back.
 */
public final class OutputLimit {
  private static final String NOTE =
      "\n[Output cut short: a cell shows up to 10,000 lines or 1,000,000 characters."
          + " The code runs on.]\n";

  private static final int MOST_LINES = 10_000;
  private static final int MOST_CHARACTERS = 1_000_000;

  /** Each change of stream is a message and an element of the page, which cost more than a line. */
  private static final int LINES_PER_CHANGE = 10;

  private static final int TAIL_CHARACTERS = 2_000;
  private static final int TAIL_LINES = 10;

  private final BiConsumer<String, String> out;
  private final StringBuilder tail = new StringBuilder();
  private long lines;
  private long characters;
  private boolean onError;

  private long linesHeld;

  /** What may be shown goes to {@code out}, after the name of its stream. */
  public OutputLimit(BiConsumer<String, String> out) {
    this.out = out;
  }

  public void print(String text, boolean error) {
    lines += error == onError ? 0 : LINES_PER_CHANGE;
    onError = error;
    int end = 0;
    while (end < text.length() && lines < MOST_LINES && characters < MOST_CHARACTERS) {
      lines += text.charAt(end++) == '\n' ? 1 : 0;
      characters++;
    }
    out.accept(error ? "stderr" : "stdout", text.substring(0, end));
    if (end < text.length()) {
      if (tail.isEmpty()) {
        out.accept("stderr", NOTE);
      }
      for (int i = text.indexOf('\n', end); i >= 0; i = text.indexOf('\n', i + 1)) {
        linesHeld++;
      }
      tail.append(text, end, text.length());
      if (tail.length() > 4 * TAIL_CHARACTERS) {
        tail.delete(0, tail.length() - TAIL_CHARACTERS);
      }
    }
  }

  /** Says how much was held back, if any was, and how it ended. */
  public void end() {
    if (tail.isEmpty()) {
      return;
    }
    int start = tail.length() - 1;
    for (int i = 0; i < TAIL_LINES && start >= 0; i++) {
      start = tail.lastIndexOf("\n", start - 1);
    }
    String ending = tail.substring(Math.max(start + 1, tail.length() - TAIL_CHARACTERS));
    String count = String.format(Locale.ROOT, "%,d", Math.max(1, linesHeld));
    out.accept("stdout", "[" + count + " more lines were printed. They end:]\n" + ending);
  }
}
