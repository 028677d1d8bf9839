package dev.beamlab.library.formats;

import static org.apache.commons.lang3.Validate.isTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a workbook of one sheet. It takes strings, booleans, numbers and the values of java.time.
 * Text is never a formula, and what a cell would round is written as text.
 */
public final class XlsxSink implements RowSink {
  private static final int MAX_CHARS = 32_767;
  private static final int ROWS_HELD = 1000;
  private static final int WIDTH = 20;
  private static final LocalDateTime ORIGIN = LocalDateTime.of(1899, 12, 30, 0, 0);
  private static final LocalDateTime FIRST = LocalDateTime.of(1900, 3, 1, 0, 0);
  private static final String DATE_TIME = "yyyy-mm-dd hh:mm:ss";
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]|_(?=x\\p{XDigit}{4})");

  private final Workbook workbook;
  private final Worksheet sheet;
  private final List<Stored> columns;
  private int row;

  private XlsxSink(OutputStream out, List<Stored> columns) throws IOException {
    this.columns = columns;
    isTrue(
        columns.size() <= Worksheet.MAX_COLS,
        "a sheet holds at most %d columns.",
        Worksheet.MAX_COLS);
    workbook = new Workbook(out, "beamlab", null);
    sheet = workbook.newWorksheet("Sheet1");
    sheet.freezePane(0, 1);
    for (int i = 0; i < columns.size(); i++) {
      // A date that does not fit its column shows as ####.
      sheet.width(
          i,
          columns.get(i).kind() == Stored.Kind.INSTANT ? WIDTH + XlsxFormat.UTC.length() : WIDTH);
    }
    write(columns.stream().map(Stored::name).toArray());
  }

  public static RowSink open(OutputStream out, List<Stored> columns) throws IOException {
    return new XlsxSink(out, columns);
  }

  @Override
  public void write(@Nullable Object[] values) throws IOException {
    isTrue(
        row < Worksheet.MAX_ROWS,
        "a sheet holds at most %d rows. Write Parquet or CSV, or add .withShards(n).",
        Worksheet.MAX_ROWS - 1);
    if (Arrays.stream(values).allMatch(value -> value == null || "".equals(value))) {
      int free = Arrays.asList(values).indexOf(null);
      sheet.formula(row, free < 0 ? values.length : free, XlsxSheet.NOTHING);
    }
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value instanceof Boolean truth) {
        sheet.value(row, i, truth);
      } else if (value != null
          && !(value instanceof Number number ? number(i, number) : moment(i, value))) {
        text(i, value.toString());
      }
    }
    if (++row % ROWS_HELD == 0) {
      sheet.flush();
    }
  }

  private boolean number(int column, Number number) {
    boolean fits = Double.isFinite(number.doubleValue());
    if (number instanceof Long || number instanceof BigDecimal) {
      BigDecimal exact = new BigDecimal(number.toString());
      fits =
          exact.precision() <= XlsxSheet.DIGITS
              && exact.compareTo(BigDecimal.valueOf(fits ? exact.doubleValue() : 0)) == 0;
    }
    if (fits) {
      sheet.value(row, column, number);
    }
    return fits;
  }

  private boolean moment(int column, Object value) {
    if (value instanceof LocalDate date) {
      return moment(column, date.atStartOfDay(), "yyyy-mm-dd");
    } else if (value instanceof Instant instant) {
      return moment(
          column,
          LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
          DATE_TIME + " " + XlsxFormat.UTC);
    } else if (value instanceof LocalTime time) {
      return days(column, ORIGIN.with(time), "hh:mm:ss");
    }
    return value instanceof LocalDateTime time && moment(column, time, DATE_TIME);
  }

  private boolean moment(int column, LocalDateTime time, String format) {
    return !time.isBefore(FIRST) && time.getYear() <= 9999 && days(column, time, format);
  }

  private boolean days(int column, LocalDateTime time, String format) {
    boolean fits = time.equals(time.truncatedTo(ChronoUnit.MILLIS));
    if (fits) {
      sheet.value(
          row,
          column,
          (double) Duration.between(ORIGIN, time).toMillis() / Duration.ofDays(1).toMillis());
      sheet.style(row, column).format(format).set();
    }
    return fits;
  }

  private void text(int column, String text) {
    if (text.length() > MAX_CHARS) {
      throw columns
          .get(column)
          .refusal(
              "a cell holds at most "
                  + MAX_CHARS
                  + " characters, and a value has "
                  + text.length()
                  + ".");
    }
    String escaped =
        ESCAPED
            .matcher(text)
            .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0)));
    // Only shared text keeps the spaces at its ends, but it is all held in memory.
    if (text.strip().length() < text.length()) {
      sheet.value(row, column, escaped);
    } else {
      sheet.inlineString(row, column, escaped);
    }
  }

  @Override
  public void finish() throws IOException {
    workbook.finish();
  }
}
