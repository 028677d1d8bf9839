package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.List;
import java.util.regex.Pattern;

/** Notices a spreadsheet's row of totals, which read as data would double every sum. */
final class TotalRows {
  private static final Pattern LABEL = Pattern.compile("(?i)(grand )?(totals?|sum):?");
  private static final int LOWER_CASE = 0x20;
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
  static boolean isLabelled(Records row) {
    for (int i = 0; i < row.count(); i++) {
      if (row.start(i) < row.end(i) && !mayBeLabel(row.characters(), row.start(i), row.end(i))) {
        return false;
      }
      String cell = row.cell(i);
      if (cell != null) {
        return LABEL.matcher(cell).matches();
      }
    }
    return false;
  }

  /** Every row is asked, and its two ends settle nearly all without a String or the pattern. */
  private static boolean mayBeLabel(char[] cell, int start, int end) {
    int first = cell[start] | LOWER_CASE;
    int last = cell[end - 1] | LOWER_CASE;
    return (first == 't' || first == 'g' || first == 's')
        && (last == 'l' || last == 's' || last == 'm' || last == ':');
  }

  /** Adds a row to the sums, and refuses it if it has the label and one of the sums so far. */
  void check(Records row) {
    boolean labelled = isLabelled(row);
    for (int i = 0; i < sums.length; i++) {
      char first = row.start(i) < row.end(i) ? row.characters()[row.start(i)] : ' ';
      double value = Character.isLetter(first) ? Double.NaN : number(row, i);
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
  private static double number(Records row, int index) {
    double value = row.plainDecimal(index, '.');
    if (!Double.isNaN(value)) {
      return value;
    }
    String cell = row.cell(index);
    String point = cell == null ? null : Numerals.plain(cell, '.');
    String plain = cell == null || point != null ? point : Numerals.plain(cell, ',');
    return plain == null ? Double.NaN : NumberInput.parseDouble(plain, true);
  }
}
