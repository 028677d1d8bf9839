package dev.beamlab.library.tables;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits text into records of cells. */
final class CsvRecords extends Records {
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
  private static final char NO_COMMENT = '\ufffe';

  private final char separator;
  private final Quotes quotes;
  private final Reader text;
  private final Iterator<CsvRecords> records;

  private boolean startsQuoted;
  private boolean spaced;
  private final boolean verbatim;
  private final @Nullable Backslashes backslashes;

  CsvRecords(Reader reader, char separator, Quotes quotes, ReadSettings settings) {
    this.separator = separator;
    this.quotes = quotes;
    verbatim = settings.verbatim;
    backslashes =
        settings.backslashEscapes ? new Backslashes(reader, separator, settings.quoteMark()) : null;
    text = backslashes == null ? reader : backslashes;
    records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .quoteCharacter(quotes == Quotes.NONE ? NO_QUOTE : settings.quoteMark())
            .commentStrategy(settings.comment == 0 ? CommentStrategy.NONE : CommentStrategy.READ)
            .commentCharacter(settings.comment == 0 ? NO_COMMENT : settings.comment)
            .trimWhitespacesAroundQuotes(true)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .maxBufferSize(MAX_CELL_CHARS)
            .build(new Handler(), text)
            .iterator();
  }

  @Override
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
      throw new Misfit(fault(e.getMessage() + e.getCause()));
    }
    return true;
  }

  private static String fault(String parsers) {
    if (parsers.contains("after closing quote")) {
      return "text follows the closing quote of a cell. Double each quote inside a quoted"
          + " cell, add .withBackslashEscapes() if the file has \\\" for a quote, or add"
          + " .withoutQuotes() if quotes are ordinary text in it.";
    }
    return parsers.contains("Unclosed quoted field")
        ? "a quote opens in this row and is not closed. If the cell does end, more than "
            + (RowStarts.MAX_CELL >> 20)
            + " MB later, add .withoutSplitting()."
        : "a cell has more than " + MAX_CELL_CHARS + " characters. Is a quote not closed?";
  }

  @Override
  long lines() {
    String cells =
        IntStream.range(0, count()).mapToObj(this::cell).collect(Collectors.joining(",", "", ","));
    return cells.lines().count() - (backslashes == null ? 0 : backslashes.spelledBreaks);
  }

  @Override
  boolean startsQuoted() {
    return startsQuoted;
  }

  @Override
  boolean spaced() {
    return spaced && count() > 1;
  }

  @Override
  String text() {
    StringJoiner row = new StringJoiner(String.valueOf(separator));
    for (int i = 0; i < count(); i++) {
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

  private void add(char[] chars, int offset, int length, boolean quoted) {
    charsRead += length + (quoted ? 3 : 1);
    if (count() == 0) {
      startsQuoted = quoted;
    }
    if (backslashes == null
        && length > 0
        && isOrdinary(chars[offset])
        && isOrdinary(chars[offset + length - 1])) {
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
    } else if (backslashes != null || chars[start] == '\'' || chars[start] == '\\') {
      cell = new String(chars, start, kept);
      cell = !quoted && cell.equals(NULL) ? null : unescaped(cell);
      kept = 0;
    }
    keep(chars, start, kept, cell);
  }

  private String unescaped(String cell) {
    String text = backslashes == null ? cell : backslashes.unescape(cell);
    return verbatim ? text : Formulas.unescape(text);
  }

  private final class Handler extends CsvCallbackHandler<CsvRecords> {
    @Override
    protected void beginRecord(long startingLine) {
      begin(backslashes == null ? startingLine : backslashes.begin(startingLine));
    }

    @Override
    protected void addField(char[] chars, int offset, int length, boolean quoted) {
      add(chars, offset, length, quoted);
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return count();
    }

    @Override
    protected void setComment(char[] chars, int offset, int length) {
      charsRead += length + 2;
    }

    @Override
    protected void setEmpty() {
      charsRead++;
    }

    @Override
    protected CsvRecords buildRecord() {
      return CsvRecords.this;
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
