package dev.beamlab.library.tables;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A header and rows, in a form from which {@link CsvRecords} gets the same values back. */
final class CsvFormat<T> extends Format<T> implements QuoteStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(CsvFormat.class);

  /** Where semicolons separate, spreadsheets and our reader expect a decimal comma. */
  private static final char DECIMAL_COMMA_SEPARATOR = ';';

  private final char separator;
  private final boolean byteOrderMark;
  private final boolean verbatim;
  private final String path;
  private transient @Nullable CsvWriter csv;
  private transient boolean reported;

  CsvFormat(
      Columns declared,
      List<Column> columns,
      char separator,
      boolean byteOrderMark,
      boolean verbatim,
      String path) {
    super(declared, columns);
    this.separator = separator;
    this.byteOrderMark = byteOrderMark;
    this.verbatim = verbatim;
    this.path = path;
  }

  static void checkSeparator(char separator) {
    if (separator == '"' || separator == '\n' || separator == '\r' || separator == 0) {
      throw new IllegalArgumentException("A quote, a line break or NUL cannot separate cells.");
    }
  }

  /** Whether some reader would split, trim or drop the cell if it were bare. */
  static boolean needsQuotes(String cell) {
    if (cell.isEmpty()
        || cell.charAt(0) == '#'
        || cell.endsWith("'")
        || cell.equals(CsvRecords.NULL)
        || CsvRecords.isSpace(cell.charAt(0))
        || CsvRecords.isSpace(cell.charAt(cell.length() - 1))) {
      return true;
    }
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == ',' || c == ';' || c == '|' || c == '"' || c < ' ') {
        return true;
      }
    }
    return false;
  }

  @Override
  TextSink sink() {
    return new TextSink(
        (byteOrderMark ? "\ufeff" : "") + text(Column.names(columns).toArray()), "", "");
  }

  @Override
  String text(@Nullable Object[] row) {
    @Nullable String[] cells = new String[row.length];
    Arrays.setAll(cells, i -> cell(row[i]));
    if (csv == null) {
      csv =
          CsvWriter.builder()
              .fieldSeparator(separator)
              .commentCharacter(separator == '#' ? '\0' : '#')
              .lineDelimiter(LineDelimiter.LF)
              .quoteStrategy(this)
              .bufferSize(0)
              .build(buffer);
    }
    buffer.write(ObjectUtils.allNull(row) ? CsvRecords.NULL : "");
    csv.writeRecord(cells);
    return takeBuffered();
  }

  @Override
  public boolean quoteEmpty(int line, int column) {
    return true;
  }

  @Override
  public boolean quoteValue(int line, int column, String value) {
    return needsQuotes(value);
  }

  private @Nullable String cell(@Nullable Object value) {
    if (value instanceof Number) {
      String number = value.toString();
      return separator == DECIMAL_COMMA_SEPARATOR ? number.replace('.', ',') : number;
    }
    if (value == null) {
      return null;
    }
    String text = JsonValues.text(value);
    String cell = verbatim ? text : Formulas.escape(text);
    if (cell.length() > text.length() && !reported) {
      reported = true;
      LOG.warn(
          "{}: text that a spreadsheet would compute, such as {}, is written with a leading apostrophe. Tables removes it again, and other readers do not. To write it as it is, add .verbatim().",
          path,
          Misfit.quote(text));
    }
    return cell;
  }
}
