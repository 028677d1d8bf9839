package dev.beamlab.library.sql.functions;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.values.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.apache.beam.sdk.coders.DoubleCoder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/** What an aggregate has seen of a group so far. Each uses the fields that it needs. */
public final class Tally {
  static final double[] NONE = {};

  /** How many rows it has not skipped. */
  long count;

  long whole;
  double[] moments = NONE;

  /** Of the aggregate's {@link AggregateFunction#keeps kept type}. */
  @Nullable Object value;

  /**
   * Writes what {@link #decode} reads.
   *
   * @param coder with one field, for the value
   */
  public void encode(TupleCoder coder, OutputStream out) throws IOException {
    VarInt.encode(count, out);
    VarInt.encode(whole, out);
    VarInt.encode(moments.length, out);
    for (double moment : moments) {
      DoubleCoder.of().encode(moment, out);
    }
    coder.encode(new Tuple(new @Nullable Object[] {value}), out);
  }

  public static Tally decode(TupleCoder coder, InputStream in) throws IOException {
    Tally tally = new Tally();
    tally.count = VarInt.decodeLong(in);
    tally.whole = VarInt.decodeLong(in);
    tally.moments = new double[VarInt.decodeInt(in)];
    for (int i = 0; i < tally.moments.length; i++) {
      tally.moments[i] = DoubleCoder.of().decode(in);
    }
    tally.value = coder.decode(in).get(0);
    return tally;
  }

  /** A sum that outgrows a long goes on in {@link #value}, so no order of rows overflows. */
  void addWhole(long number) {
    long sum = whole + number;
    if (((whole ^ sum) & (number ^ sum)) < 0) {
      addExact(BigDecimal.valueOf(whole));
      sum = number;
    }
    whole = sum;
  }

  void addExact(BigDecimal number) {
    value = value == null ? number : number.add((BigDecimal) value);
  }

  BigDecimal exactSum() {
    BigDecimal small = BigDecimal.valueOf(whole);
    return value == null ? small : small.add((BigDecimal) value);
  }

  /**
   * Neumaier's sum keeps what each addition rounds off, so the order of rows hardly matters.
   * Infinities and NaN are summed apart, to tell them from an overflow.
   */
  void addFloating(double number) {
    if (moments.length == 0) {
      moments = new double[3];
    }
    if (!Double.isFinite(number)) {
      moments[2] += number;
      return;
    }
    double before = moments[0];
    double sum = before + number;
    moments[1] +=
        Math.abs(before) >= Math.abs(number) ? before - sum + number : number - sum + before;
    moments[0] = sum;
  }

  void addSum(Tally other) {
    addWhole(other.whole);
    if (other.value != null) {
      addExact((BigDecimal) other.value);
    }
    if (other.moments.length > 0) {
      addFloating(0);
      if (Double.isFinite(other.moments[0] + other.moments[1])) {
        addFloating(other.moments[0]);
      } else {
        moments[0] = Double.NaN;
      }
      moments[1] += other.moments[1];
      moments[2] += other.moments[2];
    }
  }

  double floatingSum() {
    double sum = moments[0] + moments[1];
    if (moments[2] == 0 && !Double.isFinite(sum)) {
      throw new ValueException("A sum overflows DOUBLE", "Cast the values to DECIMAL.");
    }
    return moments[2] == 0 ? sum : moments[2];
  }

  /**
   * Chan's update, which does not cancel as sums of squares do.
   *
   * @param other the means of x and y over so many more rows, and then their summed products of
   *     deviations xx, yy and xy
   */
  void addMoments(long rows, double... other) {
    if (count == 0) {
      moments = other.clone();
      return;
    }
    double share = (double) rows / (count + rows);
    double dx = other[0] - moments[0];
    double dy = other[1] - moments[1];
    moments[0] += dx * share;
    moments[1] += dy * share;
    moments[2] += other[2] + dx * dx * count * share;
    moments[3] += other[3] + dy * dy * count * share;
    moments[4] += other[4] + dx * dy * count * share;
  }
}
