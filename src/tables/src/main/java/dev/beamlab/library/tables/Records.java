package dev.beamlab.library.tables;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the records of a CSV file or a sheet, empty ones included. An empty cell is null.
 */
abstract class Records implements Closeable {
  static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int LONG_DIGITS = 18;

  /** A double holds so many digits, and these powers, exactly. Their quotient is rounded once. */
  private static final int DOUBLE_DIGITS = 15;

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(DOUBLE_DIGITS).toArray();
  // A cell becomes a String only when asked for. Until then it is the range of the characters from
  // its start to the next cell's.
  private char[] characters = new char[256];
  private int[] starts = new int[17];
  private @Nullable String[] cells = new String[16];
  private int count;

  /** How many cells are not empty. */
  int filled;

  /** Counted from 1 at the start of what is being read. */
  long line = 1;

  long charsRead;

  /** A record of so many empty cells. */
  static Records nulls(int count, char separator) {
    Records nulls =
        new Records() {
          @Override
          boolean next() {
            return false;
          }

          @Override
          String text() {
            return String.valueOf(separator).repeat(count - 1);
          }
        };
    for (int i = 0; i < count; i++) {
      nulls.keep(null);
    }
    return nulls;
  }

  abstract boolean next() throws IOException;

  @Override
  public void close() throws IOException {}

  /** The record as a message shows it. */
  abstract String text();

  /** How many lines the record takes. */
  long lines() {
    return 1;
  }

  /** A cell's text, or a {@link JsonValues.Numeral} if the file says that it is a number. */
  @Nullable Object value(int index) {
    return cell(index);
  }

  /** Whether the file says that a cell is text. */
  boolean isText(int index) {
    return false;
  }

  boolean startsQuoted() {
    return false;
  }

  /** Whether a space follows the last separator, as it follows a comma in a sentence. */
  boolean spaced() {
    return false;
  }

  final @Nullable String cell(int index) {
    int length = starts[index + 1] - starts[index];
    if (cells[index] == null && length > 0) {
      cells[index] = new String(characters, starts[index], length);
    }
    return cells[index];
  }

  /** A cell's value if it is a whole number as Java prints one, or else {@link #NOT_PLAIN}. */
  final long plainWhole(int index) {
    int end = starts[index + 1];
    boolean negative = starts[index] < end && characters[starts[index]] == '-';
    int start = starts[index] + (negative ? 1 : 0);
    if (start == end
        || end - start > LONG_DIGITS
        || (characters[start] == '0' && end - starts[index] > 1)) {
      return NOT_PLAIN;
    }
    long value = 0;
    for (int at = start; at < end; at++) {
      int digit = characters[at] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = value * 10 + digit;
    }
    return negative ? -value : value;
  }

  /**
   * A cell's value if it is a few digits with at most a minus sign and this decimal mark, and no
   * needless zero in front. Otherwise NaN.
   */
  final double plainDecimal(int index, char mark) {
    int end = starts[index + 1];
    boolean negative = starts[index] < end && characters[starts[index]] == '-';
    int start = starts[index] + (negative ? 1 : 0);
    if (start == end || end - start > DOUBLE_DIGITS) {
      return Double.NaN;
    }
    long digits = 0;
    int fraction = end;
    for (int at = start; at < end; at++) {
      char c = characters[at];
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == mark && fraction == end && at > start && at < end - 1) {
        fraction = at + 1;
      } else {
        return Double.NaN;
      }
    }
    if (characters[start] == '0' && start + 1 < end && characters[start + 1] != mark) {
      return Double.NaN;
    }
    double value = (double) digits / POWERS_OF_TEN[end - fraction];
    return negative ? -value : value;
  }

  /** Holds each cell from its {@link #start} to its {@link #end}, until the next record is read. */
  final char[] characters() {
    return characters;
  }

  final int start(int index) {
    return starts[index];
  }

  /** The cell's start if it is empty or escaped, and then only {@link #cell} has its value. */
  final int end(int index) {
    return starts[index + 1];
  }

  final int count() {
    return count;
  }

  final void begin(long startingLine) {
    line = startingLine;
    count = 0;
    filled = 0;
  }

  final void keep(@Nullable String cell) {
    keep(characters, 0, 0, cell);
  }

  /** Adds a cell: a range of characters, or with an empty range, {@code cell}. */
  final void keep(char[] chars, int start, int length, @Nullable String cell) {
    int used = starts[count];
    if (count == cells.length || length > characters.length - used) {
      grow(used + length);
    }
    System.arraycopy(chars, start, characters, used, length);
    cells[count] = cell;
    starts[++count] = used + length;
  }

  private void grow(int chars) {
    if (count == cells.length) {
      if (count > ColumnGuess.MAX_COLUMNS) {
        throw new Misfit("the row has more than " + ColumnGuess.MAX_COLUMNS + " cells.");
      }
      cells = Arrays.copyOf(cells, count * 2);
      starts = Arrays.copyOf(starts, count * 2 + 1);
    }
    if (chars > characters.length) {
      characters = Arrays.copyOf(characters, Math.max(chars, 2 * characters.length));
    }
  }
}
