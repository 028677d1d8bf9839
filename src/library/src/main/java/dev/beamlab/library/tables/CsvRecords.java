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

  private static final char NO_QUOTE = '\uffff';

  private final char separator;
  private final Quotes quotes;
  private final Terminated text;
  private final Iterator<CsvRecords> records;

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

  /** The cells, in an array that the next record reuses and that may be longer than the count. */
  @Nullable String[] cells() {
    return cells;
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
      String cell = cells[i] == null ? "" : cells[i];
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
    if (start < end || (quoted && quotes == Quotes.MINIMAL)) {
      filled++;
      cell = new String(chars, start, end - start);
      if (start < end && (chars[start] == '\'' || chars[start] == '\\')) {
        cell = !quoted && cell.equals(NULL) ? null : Formulas.unescape(cell);
      }
    }
    if (count == cells.length) {
      if (count > ColumnGuess.MAX_COLUMNS) {
        throw new Misfit("the row has more than " + ColumnGuess.MAX_COLUMNS + " cells.");
      }
      cells = Arrays.copyOf(cells, count * 2);
    }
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
