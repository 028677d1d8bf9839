package dev.beamlab.library.tables;

import dev.beamlab.library.formats.XlsxSheet;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * A sheet's rows as records, so that its header, totals and types are found as a CSV file's are.
 * Dates are spelt in the one way that has no other reading.
 */
final class SheetRecords extends Records {
  private static final int LONG_DIGITS = 18;

  private final TableFile file;
  private final SeekableByteChannel channel;
  private final XlsxSheet sheet;
  private final long start;
  private final int firstColumn;
  private final int width;
  private List<@Nullable Object> values = new ArrayList<>();

  /**
   * @param start the first row to give, counted from 1
   * @param firstColumn cells left of it go last, where they make the row too wide
   * @param width the least number of cells in a record
   */
  SheetRecords(TableFile file, ReadSettings settings, long start, int firstColumn, int width)
      throws IOException {
    this.file = file;
    this.start = start;
    this.firstColumn = firstColumn;
    this.width = width;
    channel = file.channel();
    try {
      sheet = new XlsxSheet(channel, settings.sheet);
    } catch (IOException | XMLStreamException | RuntimeException e) {
      channel.close();
      throw file.unreadable(e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  @Override
  boolean next() {
    List<@Nullable Object> row;
    try {
      do {
        row = sheet.next();
      } while (row != null && sheet.number() < start);
    } catch (IOException | XMLStreamException | RuntimeException e) {
      throw file.unreadable(e);
    }
    if (row == null) {
      return false;
    }
    begin(sheet.number() - start + 1);
    values = row;
    values.addAll(Collections.nCopies(Math.max(0, firstColumn + width - values.size()), null));
    Collections.rotate(values, -firstColumn);
    while (values.size() > width && values.get(values.size() - 1) == null) {
      values.remove(values.size() - 1);
    }
    for (Object value : values) {
      String cell = spelt(value);
      filled += value == null || "".equals(value) ? 0 : 1;
      charsRead += cell == null ? 1 : cell.length() + 1;
      keep(cell);
    }
    return true;
  }

  private static @Nullable String spelt(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      BigDecimal least = number.stripTrailingZeros();
      boolean plain =
          least.precision() - least.scale() <= LONG_DIGITS && least.scale() <= LONG_DIGITS;
      return plain ? least.toPlainString() : Double.toString(least.doubleValue());
    }
    return value == null || value instanceof XlsxSheet.Mark ? null : value.toString();
  }

  @Override
  @Nullable Object value(int index) {
    String cell = cell(index);
    return cell != null && values.get(index) instanceof BigDecimal
        ? new JsonValues.Numeral(cell)
        : cell;
  }

  @Override
  boolean isText(int index) {
    return values.get(index) instanceof String;
  }

  @Override
  String text() {
    return IntStream.range(0, count())
        .mapToObj(i -> Objects.toString(cell(i), ""))
        .collect(Collectors.joining(" | "));
  }
}
