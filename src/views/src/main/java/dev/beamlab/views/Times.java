package dev.beamlab.views;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;

/** Short text for instants, durations and windows. Instants are in UTC, in epoch milliseconds. */
public final class Times {
  private Times() {}

  /** False for the start and the end of time, which Beam uses where there is no event time. */
  public static boolean isEventTime(long millis) {
    return millis > BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis()
        && millis < GlobalWindow.INSTANCE.maxTimestamp().getMillis();
  }

  /** "2027-01-03T12:00:05", with milliseconds if there are any. */
  public static String instant(long millis) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(utc(millis));
  }

  /** "12:00:05", with milliseconds if there are any. */
  public static String clock(long millis) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(utc(millis));
  }

  /** "[2027-01-03T12:00:00..12:01:00)": the end has a date only if it is another. */
  public static String window(BoundedWindow window) {
    if (!(window instanceof IntervalWindow interval)) {
      return window instanceof GlobalWindow ? "global" : window.toString();
    }
    long start = interval.start().getMillis();
    long end = interval.end().getMillis();
    return "[" + instant(start) + ".." + (isSameDay(start, end) ? clock(end) : instant(end)) + ")";
  }

  /** "1m30s". */
  public static String duration(long millis) {
    return Duration.ofMillis(millis).toString().substring(2).toLowerCase(Locale.ROOT);
  }

  public static boolean isSameDay(long a, long b) {
    return utc(a).toLocalDate().equals(utc(b).toLocalDate());
  }

  static LocalDateTime utc(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
  }
}
