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

/** A header and rows, in a form from which {@link CsvRecords} gets the same values back. */
final class CsvFormat<T> extends Format<T> implements QuoteStrategy {
  /** Where semicolons separate, spreadsheets and our reader expect a decimal comma. */
  private static final char DECIMAL_COMMA_SEPARATOR = ';';

  private final char separator;
  private final boolean byteOrderMark;
  private transient @Nullable CsvWriter csv;

  CsvFormat(Columns declared, List<Column> columns, char separator, boolean byteOrderMark) {
    super(declared, columns);
    this.separator = separator;
    this.byteOrderMark = byteOrderMark;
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
    return value == null ? null : Formulas.escape(JsonValues.text(value));
  }
}
