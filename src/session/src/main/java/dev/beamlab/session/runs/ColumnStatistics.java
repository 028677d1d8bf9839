package dev.beamlab.session.runs;

import dev.beamlab.session.charts.Bins;
import dev.beamlab.session.charts.Measure;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Description.Statistics;
import dev.beamlab.views.Layout;
import dev.beamlab.views.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Running statistics of one column, in fixed memory. Tallies of different parts add up. */
final class ColumnStatistics {
  /** Distinct values are counted exactly up to here, and beyond it to about 1.5%. */
  private static final int SKETCH = 4096;

  private static final int MOST_CATEGORIES = 1000;
  private static final int BARS = 12;

  /** Fewer values than this have no shape to speak of. */
  private static final int LEAST_FOR_HISTOGRAM = 30;

  /** The smallest hashes seen: how densely they lie tells how many there are in all. */
  private final TreeSet<Long> smallest = new TreeSet<>();

  /** Some of those, inverted so that none is zero. It spares most repeats a search of the tree. */
  private long[] recent = new long[8];

  /** Of the values that have no place on an axis; null once there are too many. */
  private @Nullable Map<String, long[]> frequencies = new HashMap<>();

  private @Nullable Bins bins;
  private long threshold = Long.MAX_VALUE;
  private @Nullable Object sample;
  private boolean mixed;
  private long count;
  private double sum;
  private @Nullable Object min;
  private @Nullable Object max;

  void add(@Nullable Object value) {
    if (value == null) {
      return;
    }
    count++;
    if (value instanceof Number number) {
      sum += number.doubleValue();
    }
    bound(value);
    sketch(hash(value));
    double position = Measure.of(value);
    if (Double.isFinite(position)) {
      bins = bins == null ? new Bins(Measure.isTime(value)) : bins;
      bins.add(position, 0);
    } else if (frequencies != null && !(value instanceof Number)) {
      addCategory(Values.text(value), 1);
    }
  }

  void add(ColumnStatistics other) {
    count += other.count;
    sum += other.sum;
    mixed |= other.mixed;
    for (Object value : Arrays.asList(other.sample, other.min, other.max)) {
      if (value != null) {
        bound(value);
      }
    }
    other.smallest.forEach(this::sketch);
    if (bins == null || other.bins == null) {
      bins = bins == null ? other.bins : bins;
    } else if (!mixed) {
      bins.add(other.bins);
    }
    if (other.frequencies == null) {
      frequencies = null;
    } else {
      other.frequencies.forEach((text, times) -> addCategory(text, times[0]));
    }
  }

  Statistics statistics(String name, long elements) {
    boolean exact = smallest.size() < SKETCH;
    long distinct =
        exact
            ? smallest.size()
            : Math.min(count, Math.round((SKETCH - 1) * (double) Long.MAX_VALUE / threshold));
    boolean ranged = min != null && !mixed;
    return new Statistics(
        name,
        sample == null || mixed ? "" : Layout.typeOf(sample),
        count,
        elements - count,
        distinct,
        exact,
        ranged ? Cell.of(min) : Cell.BLANK,
        ranged ? Cell.of(max) : Cell.BLANK,
        sample instanceof Number && !mixed ? mean() : Cell.BLANK,
        count < LEAST_FOR_HISTOGRAM || mixed ? List.of() : histogram(name));
  }

  private List<Chart.Bar> histogram(String name) {
    if (bins != null) {
      return bins.histogram(name, BARS, "").bars();
    } else if (frequencies == null || frequencies.size() == count) {
      return List.of();
    }
    return frequencies.entrySet().stream()
        .map(entry -> new Chart.Bar(entry.getKey(), (double) entry.getValue()[0]))
        .sorted(
            Comparator.comparingDouble(Chart.Bar::value).reversed().thenComparing(Chart.Bar::label))
        .limit(BARS)
        .toList();
  }

  private void addCategory(String text, long times) {
    if (frequencies != null) {
      frequencies.computeIfAbsent(text, unused -> new long[1])[0] += times;
      frequencies = frequencies.size() > MOST_CATEGORIES ? null : frequencies;
    }
  }

  private Cell mean() {
    double mean = sum / count;
    return Cell.of(
        Double.isFinite(mean)
            ? new BigDecimal(mean, new MathContext(7)).stripTrailingZeros()
            : mean);
  }

  @SuppressWarnings("unchecked") // Only values of one class are compared.
  private void bound(Object value) {
    if (sample == null) {
      sample = value;
    } else if (sample.getClass() != value.getClass()) {
      mixed |= !Layout.typeOf(sample).equals(Layout.typeOf(value));
      return;
    }
    if (value instanceof Comparable<?>) {
      Comparable<Object> ordered = (Comparable<Object>) value;
      min = min == null || ordered.compareTo(min) < 0 ? value : min;
      max = max == null || ordered.compareTo(max) > 0 ? value : max;
    }
  }

  private void sketch(long hash) {
    int slot = (int) hash & (recent.length - 1);
    if (hash >= threshold || recent[slot] == ~hash) {
      return;
    }
    if (smallest.size() > recent.length / 2 && recent.length < 2 * SKETCH) {
      recent = new long[4 * recent.length];
    }
    recent[(int) hash & (recent.length - 1)] = ~hash;
    if (smallest.add(hash) && smallest.size() >= SKETCH) {
      if (smallest.size() > SKETCH) {
        smallest.pollLast();
      }
      threshold = smallest.last();
    }
  }

  /** 63 well-mixed bits. A value's own 32-bit hash collides too often, and may be its identity. */
  private static long hash(Object value) {
    long hash;
    if (value instanceof Double || value instanceof Float) {
      hash = Double.doubleToLongBits(((Number) value).doubleValue());
    } else if (value instanceof Long || value instanceof Integer) {
      hash = ((Number) value).longValue();
    } else if (value instanceof LocalDate day) {
      hash = day.toEpochDay();
    } else if (value instanceof LocalDateTime time) {
      hash = hash(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant time) {
      hash = mix(time.getEpochSecond()) + time.getNano();
    } else if (value instanceof org.joda.time.Instant time) {
      hash = time.getMillis();
    } else {
      String text =
          value instanceof String whole
              ? whole
              : value instanceof byte[] bytes ? Arrays.toString(bytes) : Values.literal(value);
      hash = text.length();
      for (int i = 0; i < text.length(); i++) {
        hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
      }
    }
    return mix(hash) >>> 1;
  }

  private static long mix(long bits) {
    return new SplittableRandom(bits).nextLong();
  }
}
