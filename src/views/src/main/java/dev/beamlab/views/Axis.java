package dev.beamlab.views;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** A range of numbers, or of instants in epoch milliseconds, and the round values along it. */
public record Axis(String name, double min, double max, boolean time) {
  public static final long DAY = 86_400_000;
  private static final double MONTH = 30.44 * DAY;
  private static final double[] SECONDS = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400,
    172_800, 604_800, 1_209_600
  };

  public record Tick(double value, String label) {}

  /** An axis with some length, even if the values are all the same. */
  public static Axis around(String name, double min, double max, boolean time) {
    double room = min < max ? 0 : time ? 1000 : min == 0 ? 1 : Math.abs(min) / 10;
    return new Axis(name, min - room, max + room, time);
  }

  /** All the digits of a whole number and six of any other, grouped from ten thousand up. */
  public static String number(double value) {
    return number(value, Math.abs(value) >= 1e5 && Math.abs(value) < 1e15 ? 15 : 6);
  }

  /** How far along a value lies: 0 to 1, with those beyond an end at that end. */
  public double fraction(double value) {
    // Halving keeps the difference of two huge values finite.
    return Math.max(0, Math.min(1, (value / 2 - min / 2) / (max / 2 - min / 2)));
  }

  /** The name, with the date if the ticks give only times of day. */
  public String title() {
    boolean oneDay = time && Times.isSameDay((long) min, (long) max);
    return oneDay ? name + " (" + Times.utc((long) min).toLocalDate() + " UTC)" : name;
  }

  /** One value on this axis. */
  public String label(double value) {
    if (!time) {
      return number(value, 14);
    }
    return Times.isSameDay((long) min, (long) max)
        ? Times.clock((long) value)
        : Times.instant((long) value).replace("T00:00:00", "").replace('T', ' ');
  }

  /** Round values within the range: about {@code most}, or fewer. */
  public List<Tick> ticks(int most) {
    double least = max / most - min / most;
    if (time && least > SECONDS[SECONDS.length - 1] * 1000) {
      return months(least / MONTH);
    }
    double step =
        time && least > 1000
            ? DoubleStream.of(SECONDS)
                .map(s -> s * 1000)
                .filter(s -> s >= least)
                .min()
                .orElseThrow()
            : round(time ? Math.max(1, least) : least);
    List<Tick> ticks = new ArrayList<>();
    double first = Math.ceil(min / step - 1e-9);
    for (int i = 0; i <= most && first + i <= max / step + 1e-9; i++) {
      double value = (first + i) * step;
      String label = label(value);
      ticks.add(
          new Tick(
              value, time && step >= 60_000 ? label.replaceFirst("(:\\d\\d):00$", "$1") : label));
    }
    return ticks;
  }

  private List<Tick> months(double least) {
    long step =
        least <= 1
            ? 1
            : least <= 3 ? 3 : least <= 6 ? 6 : 12 * (long) round(Math.max(1, least / 12));
    LocalDateTime from = Times.utc((long) min);
    long month = Math.floorDiv(from.getYear() * 12L + from.getMonthValue() - 1, step) * step;
    List<Tick> ticks = new ArrayList<>();
    for (LocalDate day = LocalDate.of(0, 1, 1).plusMonths(month);
        (double) day.toEpochDay() * DAY <= max;
        day = day.plus(step, ChronoUnit.MONTHS)) {
      double value = (double) day.toEpochDay() * DAY;
      if (value >= min) {
        String label = step >= 12 ? "" + day.getYear() : day.toString().replaceFirst("-01$", "");
        ticks.add(new Tick(value, label));
      }
    }
    return ticks;
  }

  /** The first of 1, 2, 5, 10, 20 and so on, at any scale, that is at least this. */
  private static double round(double least) {
    double unit = Math.pow(10, Math.floor(Math.log10(least)));
    double times = least / unit - 1e-9;
    return unit * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
  }

  private static String number(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
    double size = Math.abs(value);
    if (size != 0 && (size < 1e-6 || size >= 1e15)) {
      return rounded.toString();
    }
    return size < 1e4
        ? rounded.toPlainString()
        : String.format(
            Locale.ROOT, "%,." + Math.max(0, Math.min(2, rounded.scale())) + "f", rounded);
  }
}
