package dev.beamlab.session.charts;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Chart;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts values in bins of a round width, exactly, in one pass and fixed memory. When the values
 * outgrow the bins, the width goes up to a whole multiple of itself, so that no bin is ever split.
 */
public final class Bins {
  private static final int SLOTS = 2048;

  /** Beyond this, a double no longer tells one bin from the next. */
  private static final double FURTHEST_INDEX = 1e13;

  /** From a millisecond to a day. Numbers, and days beyond these, go 1, 5, 10, 50. */
  private static final int[] CLOCK_STEPS = {5, 2, 5, 2, 5, 2, 5, 3, 4, 5, 3, 4, 3, 2, 2, 2};

  private static final class Bin {
    long count;
    double sumX;
    double sumY;
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;

    void add(long more, double x, double y, double least, double most) {
      count += more;
      sumX += x;
      sumY += y;
      low = Math.min(low, least);
      high = Math.max(high, most);
    }
  }

  private final boolean time;
  private @Nullable Bin[] slots = new Bin[SLOTS];
  private int level;
  private double width;
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;
  private long count;

  /** Whether every value is a whole number, or a whole day. */
  private boolean whole = true;

  public Bins(boolean time) {
    this.time = time;
    level = time ? 0 : -600;
    width = time ? 1 : 1e-300;
  }

  /** Counts a finite {@code x}, and keeps the mean and range of each bin's {@code y}. */
  public void add(double x, double y) {
    count++;
    whole &= (time ? x % Axis.DAY : x - Math.rint(x)) == 0;
    while (Math.abs(x / width) > FURTHEST_INDEX || !fits(index(x), index(x))) {
      widen();
    }
    bin(index(x)).add(1, x, y, y, y);
  }

  /** Takes in all that {@code other} has counted, and may widen its bins. */
  public void add(Bins other) {
    count += other.count;
    whole &= other.whole;
    if (other.count > 0) {
      while (level != other.level || !fits(other.first, other.last)) {
        (level <= other.level ? this : other).widen();
      }
      pour(other.slots, other.first, other.last, 1);
    }
  }

  public long count() {
    return count;
  }

  /** The mean x and y of each bin that has any, in order. */
  List<Chart.Point> points() {
    List<Chart.Point> points = new ArrayList<>();
    for (long i = first; i <= last; i++) {
      Bin bin = slots[slot(i)];
      if (bin != null) {
        points.add(new Chart.Point(bin.sumX / bin.count, bin.sumY / bin.count, bin.low, bin.high));
      }
    }
    return points;
  }

  /** The counts in at most this many bars. There must be some, and nothing may be added after. */
  public Chart.Histogram histogram(String name, int most, String note) {
    double unit = time ? Axis.DAY : 1;
    while ((whole && width < unit) || (!whole && first == last && !time && Math.abs(first) > 99)) {
      widen();
    }
    while (last - first >= most) {
      boolean halvesFit = Math.floorDiv(last, 2) - Math.floorDiv(first, 2) < most;
      if ((!time || level >= CLOCK_STEPS.length) && level % 2 == 0 && halvesFit) {
        merge(2);
      } else {
        widen();
      }
    }
    Axis axis = new Axis(name, first * width, (last + 1) * width, time);
    List<Chart.Bar> bars = new ArrayList<>();
    for (long i = first; i <= last; i++) {
      Bin bin = slots[slot(i)];
      String end = whole && width == unit ? "" : " to " + axis.label((i + 1) * width);
      bars.add(new Chart.Bar(axis.label(i * width) + end, bin == null ? 0 : (double) bin.count));
    }
    return new Chart.Histogram("count by " + name, axis, bars, note);
  }

  /** The nudge keeps 0.3 out of the bin that ends at 0.3, where division would leave it. */
  private long index(double x) {
    double position = x / width;
    return (long) Math.floor(position + Math.abs(position) * 1e-15);
  }

  private boolean fits(long from, long to) {
    return Math.max(last, to) - Math.min(first, from) < SLOTS;
  }

  private Bin bin(long index) {
    first = Math.min(first, index);
    last = Math.max(last, index);
    Bin bin = slots[slot(index)];
    if (bin == null) {
      bin = new Bin();
      slots[slot(index)] = bin;
    }
    return bin;
  }

  private void widen() {
    merge(time && level < CLOCK_STEPS.length ? CLOCK_STEPS[level] : level % 2 == 0 ? 5 : 2);
    level++;
    if (!time && level % 2 == 0) {
      // Six hundred multiplications would drift.
      width = Double.parseDouble("1e" + level / 2);
    }
  }

  private void merge(int factor) {
    width *= factor;
    if (first <= last) {
      @Nullable Bin[] narrow = slots;
      long from = first;
      long to = last;
      slots = new Bin[SLOTS];
      first = Long.MAX_VALUE;
      last = Long.MIN_VALUE;
      pour(narrow, from, to, factor);
    }
  }

  private void pour(@Nullable Bin[] source, long from, long to, int factor) {
    for (long i = from; i <= to; i++) {
      Bin part = source[slot(i)];
      if (part != null) {
        bin(Math.floorDiv(i, factor)).add(part.count, part.sumX, part.sumY, part.low, part.high);
      }
    }
  }

  private static int slot(long index) {
    return Math.floorMod(index, SLOTS);
  }
}
