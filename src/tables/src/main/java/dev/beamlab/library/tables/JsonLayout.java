package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a JSON file.
 *
 * @param perLine whether each line is a row, as opposed to each element of an array or each of a
 *     run of objects that span lines
 * @param rowsAt a JSON Pointer to the rows, if they are inside a larger document
 */
record JsonLayout(boolean perLine, @Nullable String rowsAt) implements Layout {
  private static final int PROBED_LINES = 2;
  private static final int PROBED_CHARS = 1 << 18;

  /** The file is JSON Lines if it is no array, and one of its first lines is a whole object. */
  static JsonLayout of(TableFile file, ReadSettings settings) throws IOException {
    char[] start = new char[PROBED_CHARS];
    String head;
    try (Reader text = file.fromLine(1)) {
      head = new String(start, 0, IOUtils.read(text, start)).stripLeading();
    }
    boolean perLine =
        settings.rowsAt == null
            && !head.startsWith("[")
            && head.lines().limit(PROBED_LINES).anyMatch(JsonLayout::isWholeObject);
    return new JsonLayout(perLine, settings.rowsAt);
  }

  private static boolean isWholeObject(String line) {
    try {
      return line.startsWith("{") && JsonValues.parse(line) != null;
    } catch (Misfit e) {
      return false;
    }
  }

  @Override
  public char separator() {
    return 0;
  }

  @Override
  public long firstLine() {
    return 1;
  }

  @Override
  public boolean isSplittable() {
    return perLine;
  }

  @Override
  public long rowAtOrAfter(RowStarts starts, long offset, long firstRow) throws IOException {
    return starts.lineAtOrAfter(offset);
  }

  @Override
  public RawRows rows(Reader text) throws IOException {
    return perLine ? new Lines(text) : new Document(text, rowsAt);
  }

  @Override
  public boolean survey(RawRows rows, long chars, ColumnGuess table) throws IOException {
    Misfit first = null;
    while (rows.next()) {
      try {
        table.add(rows.value(), rows.line());
      } catch (Misfit e) {
        // Reading reports the row, or sends it to the failures.
        first = first == null ? e : first;
      }
      if (rows.charsRead() > chars) {
        return false;
      }
    }
    if (first != null && table.values == 0) {
      throw first;
    }
    return true;
  }

  private static Object asRow(@Nullable Object value) {
    if (value instanceof Map<?, ?>) {
      return value;
    }
    throw new Misfit(
        "a row must be a JSON object, and this is " + Misfit.quote(JsonValues.text(value)) + ".");
  }

  /**
   * Rows parsed from this reader, which counts characters and refuses a row that would fill the
   * memory.
   */
  private abstract static class Metered extends FilterReader implements RawRows {
    long chars;
    long rowStart;
    long line;

    Metered(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int read = super.read(buffer, offset, length);
      chars += Math.max(0, read);
      if (chars - rowStart > JsonValues.MAX_ROW_CHARS) {
        throw new Misfit(
            "one row has more than "
                + JsonValues.MAX_ROW_CHARS
                + " characters. If the rows are inside it, point to them, as in"
                + " .withRowsAt(\"/data\").");
      }
      return read;
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public long charsRead() {
      return chars;
    }
  }

  private static final class Lines extends Metered {
    private final BufferedReader lines;
    private String text = "";

    Lines(Reader source) {
      super(source);
      lines = new BufferedReader(this);
    }

    @Override
    public boolean next() throws IOException {
      do {
        rowStart = chars;
        line++;
        String next = lines.readLine();
        if (next == null) {
          return false;
        }
        text = next;
      } while (text.isBlank());
      return true;
    }

    @Override
    public Object value() {
      return asRow(JsonValues.parse(text));
    }

    @Override
    public String text() {
      return text;
    }
  }

  private static final class Document extends Metered {
    private final JsonParser parser;
    private final @Nullable String rowsAt;
    private boolean inArray;
    private boolean found;
    private @Nullable Object value;

    Document(Reader source, @Nullable String rowsAt) throws IOException {
      super(source);
      this.rowsAt = rowsAt;
      JsonParser whole = JsonValues.FACTORY.createParser(this);
      parser =
          rowsAt == null
              ? whole
              : new FilteringParserDelegate(
                  whole,
                  new JsonPointerBasedFilter(rowsAt),
                  TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                  true);
    }

    @Override
    public boolean next() throws IOException {
      try {
        // What lies between the rows is skipped, not kept, so it may be of any size.
        rowStart = Long.MAX_VALUE;
        JsonToken token = parser.nextToken();
        while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
          inArray = !inArray;
          found = true;
          token = parser.nextToken();
        }
        if (token == null) {
          if (!found && rowsAt != null) {
            line = 1;
            throw new Misfit("there is nothing at " + rowsAt + ", which .withRowsAt names.");
          }
          return false;
        }
        found = true;
        rowStart = chars;
        line = parser.currentTokenLocation().getLineNr();
        value = JsonValues.read(parser);
        return true;
      } catch (JsonProcessingException e) {
        line = e.getLocation() == null ? line : e.getLocation().getLineNr();
        throw JsonValues.invalid(e);
      }
    }

    @Override
    public Object value() {
      return asRow(value);
    }

    @Override
    public String text() {
      return JsonValues.text(value);
    }
  }
}
