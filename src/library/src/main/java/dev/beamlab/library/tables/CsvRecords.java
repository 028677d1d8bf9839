package dev.beamlab.library.tables;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Splits text into records of cells, empty records included. An empty cell is null. */
final class CsvRecords extends CsvCallbackHandler<CsvRecords> implements AutoCloseable {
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
  private static final char NO_QUOTE = '\uffff';

  private final char separator;
  private final Quotes quotes;
  private final Terminated text;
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

  CsvRecords(Reader reader, char separator, Quotes quotes) {
    this.separator = separator;
    this.quotes = quotes;
    text = new Terminated(reader);
    records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .quoteCharacter(quotes == Quotes.NONE ? NO_QUOTE : '"')
            .trimWhitespacesAroundQuotes(true)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(MAX_CELL_CHARS)
            .build(this, text)
            .iterator();
  }

  boolean next() throws IOException {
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
      boolean strayQuote = String.valueOf(e.getCause()).contains("after closing quote");
      throw new Misfit(
          strayQuote
              ? "text follows the closing quote of a cell. Double each quote inside a quoted"
                  + " cell, or add .withoutQuotes() if quotes are ordinary text in this file."
              : "a cell has more than " + MAX_CELL_CHARS + " characters. Is a quote not closed?");
    }
    // The parser would silently make the rest of the text one cell.
    if (text.exhausted) {
      throw new Misfit(
          "a quote opens in this row and is not closed. If the cell does end, more than "
              + (RowStarts.MAX_CELL >> 20)
              + " MB later, add .withoutSplitting().");
    }
    return true;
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

  long line() {
    return line;
  }

  long charsRead() {
    return text.chars;
  }

  String text() {
    StringJoiner row = new StringJoiner(String.valueOf(separator));
    for (int i = 0; i < count; i++) {
      String cell = Objects.requireNonNullElse(cell(i), "");
      boolean quoted = cell.chars().anyMatch(c -> c == separator || c == '"' || c < ' ');
      row.add(quoted && quotes != Quotes.NONE ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
    }
    return row.toString();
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
    if (count == cells.length) {
      if (count > ColumnGuess.MAX_COLUMNS) {
        throw new Misfit("the row has more than " + ColumnGuess.MAX_COLUMNS + " cells.");
      }
      cells = Arrays.copyOf(cells, count * 2);
      starts = Arrays.copyOf(starts, count * 2 + 1);
    }
    int used = starts[count];
    if (kept > characters.length - used) {
      characters = Arrays.copyOf(characters, Math.max(used + kept, 2 * characters.length));
    }
    System.arraycopy(chars, start, characters, used, kept);
    starts[count + 1] = used + kept;
    startsQuoted = count == 0 ? quoted : startsQuoted;
    cells[count++] = cell;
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
  protected void setEmpty() {}

  @Override
  protected CsvRecords buildRecord() {
    return this;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Adds a last line break, so that only a record with an open quote reaches the very end. */
  private static final class Terminated extends Reader {
    private final Reader reader;
    private boolean terminated;
    boolean exhausted;
    long chars;

    Terminated(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (terminated) {
        exhausted = true;
        return -1;
      }
      int read = reader.read(buffer, offset, length);
      if (read < 0) {
        terminated = true;
        buffer[offset] = '\n';
        return 1;
      }
      chars += read;
      return read;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
