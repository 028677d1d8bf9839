package dev.beamlab.library.formats;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one sheet of a workbook. A value is a String, a Boolean, a BigDecimal, one of
 * java.time, or a {@link Mark}.
 *
 * <p>It reads the XML itself. FastExcel's reader gives null for a formula that was never computed,
 * and takes indentation for part of a cell's text.
 */
public final class XlsxSheet {
  public enum Mark {
    /** Is in a row of nulls and empty text, which would otherwise be an empty row. */
    NULL
  }

  /** The formula that is written for {@link Mark#NULL}. It shows nothing. */
  static final String NOTHING = "\"\"";

  /** How many digits a cell keeps. */
  static final int DIGITS = 15;

  private static final int MAX_ROWS = 1 << 20;
  private static final int MAX_COLUMNS = 1 << 14;

  private final XlsxBook book;
  private final XlsxPart part;
  private long number;

  /**
   * @param name null for the only sheet that is visible and not empty
   */
  @SuppressWarnings("deprecation") // Flink's runner brings a commons-compress with no builder.
  public XlsxSheet(SeekableByteChannel file, @Nullable String name)
      throws IOException, XMLStreamException {
    book = new XlsxBook(new ZipFile(file));
    part = book.sheet(name);
  }

  /** The values of the next row that the file has, or null after the last. */
  public @Nullable List<@Nullable Object> next() throws IOException, XMLStreamException {
    if (!part.find("row", "sheetData")) {
      part.verify();
      book.verify();
      return null;
    }
    number = NumberUtils.toLong(part.attribute("r"), number + 1);
    List<@Nullable Object> values = new ArrayList<>();
    while (part.find("c", "row")) {
      String cell = part.attribute("r");
      int column = cell.isEmpty() ? values.size() : column(cell);
      if (number > MAX_ROWS || column >= MAX_COLUMNS) {
        throw new Unreadable(
            "a sheet may have at most %d rows and %d columns.".formatted(MAX_ROWS, MAX_COLUMNS));
      }
      values.addAll(Collections.nCopies(Math.max(0, column + 1 - values.size()), null));
      values.set(column, value(cell));
    }
    return values;
  }

  /** The number of the row last given, as a spreadsheet shows it. */
  public long number() {
    return number;
  }

  private static int column(String cell) {
    int column = 0;
    for (int i = 0; i < cell.length() && cell.charAt(i) >= 'A' && column <= MAX_COLUMNS; i++) {
      column = column * 26 + Character.toUpperCase(cell.charAt(i)) - 'A' + 1;
    }
    return column - 1;
  }

  private @Nullable Object value(String cell) throws IOException, XMLStreamException {
    String type = part.attribute("t");
    XlsxFormat format = book.format(NumberUtils.toInt(part.attribute("s"), 0));
    String formula = null;
    String saved = null;
    for (String element = part.next("c"); element != null; element = part.next("c")) {
      switch (element) {
        case "f" -> formula = part.text();
        case "v" -> saved = part.text();
        case "is" -> saved = part.richText();
        default -> {}
      }
    }
    boolean text = type.equals("str") || type.equals("inlineStr");
    if (saved == null && NOTHING.equals(formula)) {
      return Mark.NULL;
    } else if (formula != null
        && (saved == null
            || (saved.isEmpty() && !text)
            || (book.uncomputed && saved.equals("0")))) {
      // Programs that write formulas leave the result out, empty or zero.
      throw new Unreadable(
          "the formula in cell %s was saved with no result. Open the workbook in a spreadsheet, and save it again."
              .formatted(cell));
    } else if (saved == null || (text ? saved.isEmpty() && formula != null : saved.isBlank())) {
      return null;
    }
    return switch (type) {
      case "s" -> book.text(Integer.parseInt(saved.strip()));
      case "b" -> saved.strip().equals("1") || saved.strip().equals("true");
      case "d" -> format.spelt(saved.strip());
      case "", "n" -> format.value(number(saved.strip()), book.from1904);
      default -> saved;
    };
  }

  /** A cell holds a double, which a file may spell with more digits than it needs. */
  private static BigDecimal number(String saved) {
    boolean shortest =
        saved.length() <= DIGITS || saved.chars().allMatch(c -> c == '-' || Character.isDigit(c));
    return new BigDecimal(
        shortest ? saved : NumberOutput.toString(Double.parseDouble(saved), true));
  }
}
