package dev.beamlab.library.tables;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Splits text into records of cells, empty records included. An empty cell is null. */
class CsvRecords extends CsvCallbackHandler<CsvRecords> implements AutoCloseable {
  static final int MAX_CELL_CHARS = 16 << 20;

  /** How a row of nothing but nulls is told from an empty row. SQL exports use it too. */
  static final String NULL = "\\N";

  /** What a file's quotes say. */
  enum Quotes {
    /** They are ordinary characters. */
    NONE,
    /** They are used where needed, so {@code ""} is empty text and not null. */
    MINIMAL,
    /** They are around everything. */
    ALWAYS
  }

  static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int LONG_DIGITS = 18;

  /** A double holds so many digits, and these powers, exactly. Their quotient is rounded once. */
  private static final int DOUBLE_DIGITS = 15;

  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(DOUBLE_DIGITS).toArray();
  private static final char NO_QUOTE = '\uffff';

  private final char separator;
  private final Quotes quotes;
  private final Reader text;
  private final Iterator<CsvRecords> records;

  // A cell becomes a String only when asked for. Until then it is the range of the characters from
  // its start to the next cell's.
  private char[] characters = new char[256];
  private int[] starts = new int[17];
  private @Nullable String[] cells = new String[16];
  private int count;
  private int filled;
  private boolean startsQuoted;
  private boolean spaced;
  private long line = 1;
  private long charsRead;

  CsvRecords(Reader reader, char separator, Quotes quotes) {
    this.separator = separator;
    this.quotes = quotes;
    text = reader;
    records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .quoteCharacter(quotes == Quotes.NONE ? NO_QUOTE : '"')
            .trimWhitespacesAroundQuotes(true)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .maxBufferSize(MAX_CELL_CHARS)
            .build(this, text)
            .iterator();
  }

  public boolean next() throws IOException {
    try {
      if (!records.hasNext()) {
        return false;
      }
      records.next();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Misfit misfit) {
        throw misfit;
      }
      throw new Misfit(fault(e.getMessage() + e.getCause()));
    }
    return true;
  }

  private static String fault(String parsers) {
    if (parsers.contains("after closing quote")) {
      return "text follows the closing quote of a cell. Double each quote inside a quoted"
          + " cell, or add .withoutQuotes() if quotes are ordinary text in this file.";
    }
    return parsers.contains("Unclosed quoted field")
        ? "a quote opens in this row and is not closed. If the cell does end, more than "
            + (RowStarts.MAX_CELL >> 20)
            + " MB later, add .withoutSplitting()."
        : "a cell has more than " + MAX_CELL_CHARS + " characters. Is a quote not closed?";
  }

  @Nullable String cell(int index) {
    int length = starts[index + 1] - starts[index];
    if (cells[index] == null && length > 0) {
      cells[index] = new String(characters, starts[index], length);
    }
    return cells[index];
  }

  /** A cell's value if it is a whole number as Java prints one, or else {@link #NOT_PLAIN}. */
  long plainWhole(int index) {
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
  double plainDecimal(int index, char mark) {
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
  char[] characters() {
    return characters;
  }

  int start(int index) {
    return starts[index];
  }

  /** The cell's start if it is empty or escaped, and then only {@link #cell} has its value. */
  int end(int index) {
    return starts[index + 1];
  }

  int count() {
    return count;
  }

  /** How many cells are not empty. */
  int filled() {
    return filled;
  }

  boolean startsQuoted() {
    return startsQuoted;
  }

  /** Whether a space follows the last separator, as it follows a comma in a sentence. */
  boolean spaced() {
    return spaced && count > 1;
  }

  public long line() {
    return line;
  }

  public long charsRead() {
    return charsRead;
  }

  public String text() {
    StringJoiner row = new StringJoiner(String.valueOf(separator));
    for (int i = 0; i < count; i++) {
      String cell = Objects.requireNonNullElse(cell(i), "");
      boolean quoted = cell.chars().anyMatch(c -> c == separator || c == '"' || c < ' ');
      row.add(quoted && quotes != Quotes.NONE ? quoted(cell) : cell);
    }
    return row.toString();
  }

  static String quoted(String cell) {
    return '"' + cell.replace("\"", "\"\"") + '"';
  }

  static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0';
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    count = 0;
    filled = 0;
  }

  @Override
  protected void addField(char[] chars, int offset, int length, boolean quoted) {
    charsRead += length + (quoted ? 3 : 1);
    if (count == 0) {
      startsQuoted = quoted;
    }
    if (length > 0 && isOrdinary(chars[offset]) && isOrdinary(chars[offset + length - 1])) {
      spaced = false;
      filled++;
      keep(chars, offset, length, null);
    } else {
      addUnusual(chars, offset, length, quoted);
    }
  }

  /** False of all spaces and of what starts an escape. */
  private static boolean isOrdinary(char c) {
    return c > '\'' && c != '\\' && c != '\u00a0';
  }

  private void addUnusual(char[] chars, int offset, int length, boolean quoted) {
    int start = offset;
    int end = offset + length;
    while (!quoted && start < end && isSpace(chars[start])) {
      start++;
    }
    while (!quoted && start < end && isSpace(chars[end - 1])) {
      end--;
    }
    spaced = start > offset;
    String cell = null;
    int kept = end - start;
    filled += kept > 0 || (quoted && quotes == Quotes.MINIMAL) ? 1 : 0;
    if (kept == 0) {
      cell = quoted && quotes == Quotes.MINIMAL ? "" : null;
    } else if (chars[start] == '\'' || chars[start] == '\\') {
      cell = new String(chars, start, kept);
      cell = !quoted && cell.equals(NULL) ? null : Formulas.unescape(cell);
      kept = 0;
    }
    keep(chars, start, kept, cell);
  }

  private void keep(char[] chars, int start, int length, @Nullable String cell) {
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

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected void setComment(char[] chars, int offset, int length) {}

  @Override
  protected void setEmpty() {
    charsRead++;
  }

  @Override
  protected CsvRecords buildRecord() {
    return this;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
