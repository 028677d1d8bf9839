package dev.beamlab.library.tables;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A header and rows, in a form from which {@link CsvRecords} gets the same values back. */
final class CsvFormat<T> extends Format<T> {

  /** Where semicolons separate, spreadsheets and our reader expect a decimal comma. */
  private static final char DECIMAL_COMMA_SEPARATOR = ';';

  private final char separator;
  private final boolean byteOrderMark;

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
    StringBuilder text = new StringBuilder();
    boolean allNull = true;
    for (int i = 0; i < row.length; i++) {
      if (i > 0) {
        text.append(separator);
      }
      Object value = row[i];
      if (value != null) {
        String cell = cell(value);
        text.append(
            needsQuotes(cell) || cell.indexOf(separator) >= 0 ? CsvRecords.quoted(cell) : cell);
        allNull = false;
      }
    }
    return (allNull ? text.insert(0, CsvRecords.NULL) : text).append('\n').toString();
  }

  private String cell(Object value) {
    if (value instanceof Number) {
      String number = value.toString();
      return separator == DECIMAL_COMMA_SEPARATOR ? number.replace('.', ',') : number;
    }
    return Formulas.escape(JsonValues.text(value));
  }
}
