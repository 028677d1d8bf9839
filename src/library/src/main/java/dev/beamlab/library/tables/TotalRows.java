package dev.beamlab.library.tables;

import java.util.List;
import java.util.regex.Pattern;

/** Notices a spreadsheet's row of totals, which read as data would double every sum. */
final class TotalRows {
  private static final Pattern LABEL = Pattern.compile("(?i)(grand )?(totals?|sum):?");
  private static final double ROUNDING = 1e-6;

  private final List<String> names;
  private final double[] sums;
  private final long[] counts;

  TotalRows(List<String> names) {
    this.names = names;
    sums = new double[names.size()];
    counts = new long[names.size()];
  }

  /** Whether the first of the cells that has anything in it says Total or the like. */
  static boolean isLabelled(CsvRecords row) {
    for (int i = 0; i < row.count(); i++) {
      String cell = row.cell(i);
      if (cell != null) {
        return cell.length() >= 3 && cell.charAt(0) > '9' && LABEL.matcher(cell).matches();
      }
    }
    return false;
  }

  /** Adds a row to the sums, and refuses it if it has the label and one of the sums so far. */
  void check(CsvRecords row) {
    boolean labelled = isLabelled(row);
    for (int i = 0; i < sums.length; i++) {
      double value = number(row, i);
      if (Double.isNaN(value)) {
        continue;
      }
      if (labelled && counts[i] > 1 && Math.abs(value - sums[i]) < ROUNDING * Math.abs(value)) {
        throw new Misfit(
                "this row holds the total of the rows above it. Add .withoutTotalRows() to leave"
                    + " it out, or .withTotalRows() to read it as data.")
            .in(names.get(i));
      }
      sums[i] += value;
      counts[i]++;
    }
  }

  /** NaN if the cell is no number. */
  private static double number(CsvRecords row, int index) {
    long whole = row.plainWhole(index);
    if (whole != CsvRecords.NOT_PLAIN) {
      return (double) whole;
    }
    String cell = row.cell(index);
    String point = cell == null ? null : Numerals.plain(cell, '.');
    String plain = cell == null || point != null ? point : Numerals.plain(cell, ',');
    return plain == null ? Double.NaN : Scalars.toDouble(plain);
  }
}
