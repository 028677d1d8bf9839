package dev.beamlab.library.tables;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates in their common spellings: {@code 2024-01-31}, {@code 2024/01/31}, {@code
 * 31.01.2024}, {@code 1/31/2024}, {@code 31-Jan-2024} and {@code January 31st, 2024}, each with an
 * optional time and offset. It makes one pass and throws nothing on text that is no date, which
 * trying a list of formatters on every cell cannot do.
 */
final class DateSpellings {
  private static final Month[] MONTHS = Month.values();
  private static final int NANO_DIGITS = 9;

  private final @Nullable DateTimeFormatter format;
  private String text = "";
  private int at;

  /** The number of digits in the last part read, or 0 if it was the name of a month. */
  private int digits;

  private boolean needsOrder;

  DateSpellings(@Nullable String pattern) {
    format = pattern == null ? null : formatter(pattern);
  }

  /** A formatter that refuses 30 February and still takes the usual {@code yyyy}. */
  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /**
   * A LocalDate, LocalDateTime or Instant, or null if {@code value} is no date.
   *
   * @param orders what is known of the order of day and month, as in {@link Notation}
   * @throws Misfit if the date depends on an order that is not known
   */
  @Nullable Temporal read(String value, int orders) {
    Temporal date = parse(value, orders != Notation.MONTH_FIRST);
    if (!needsOrder || orders == Notation.DAY_FIRST || orders == Notation.MONTH_FIRST) {
      return date;
    }
    Temporal monthFirst = parse(value, false);
    if (date == null || monthFirst == null || date.equals(monthFirst)) {
      return date == null ? monthFirst : date;
    }
    // Where dates are written with dots, the day comes first.
    if (orders == 0 && value.charAt(Numerals.skipDigits(value, 0)) == '.') {
      return date;
    }
    throw new Misfit(
        String.format(
            "%s could be %s or %s, and the rows around it do not show which. Add .withDayFirst()"
                + " or .withMonthFirst().",
            Misfit.quote(value), date, monthFirst));
  }

  /** Whether the last value parsed starts with a day and a month that are both numbers. */
  boolean needsOrder() {
    return needsOrder;
  }

  /** As {@link #read}, with the order given. */
  @Nullable Temporal parse(String value, boolean dayFirst) {
    text = value;
    at = 0;
    needsOrder = false;
    Temporal formatted = format == null ? null : formatted(format);
    if (formatted != null) {
      return formatted;
    }
    LocalDate date = date(dayFirst);
    if (date == null || at == text.length()) {
      return date;
    }
    LocalTime time = skip("T") || skip(", ") || skip(" ") ? time() : null;
    if (time == null) {
      return null;
    }
    LocalDateTime local = date.atTime(time);
    if (at == text.length()) {
      return local;
    }
    ZoneOffset offset = offset();
    return offset == null ? null : local.toInstant(offset);
  }

  /** A time of day such as {@code 13:05} or {@code 1:05:30 PM}, or else null. */
  @Nullable LocalTime timeOfDay(String value) {
    text = value;
    at = 0;
    LocalTime time = time();
    return at == text.length() ? time : null;
  }

  private @Nullable Temporal formatted(DateTimeFormatter format) {
    try {
      return (Temporal) format.parseBest(text, Instant::from, LocalDateTime::from, LocalDate::from);
    } catch (DateTimeException e) {
      return null;
    }
  }

  private @Nullable LocalDate date(boolean dayFirst) {
    int first = part();
    int firstDigits = digits;
    char separator = first < 0 ? 0 : separator();
    int second = separator == 0 ? -1 : part();
    int secondDigits = digits;
    char nextSeparator = second < 0 ? 0 : separator();
    int third = nextSeparator == 0 ? -1 : part();
    boolean named = firstDigits == 0 || secondDigits == 0;
    if (third < 0 || secondDigits > 2 || digits == 0) {
      return null;
    }
    if (!named && (separator != nextSeparator || separator == ' ' || separator == ',')) {
      return null;
    }
    if (firstDigits == 4) {
      return digits <= 2 ? date(first, second, third) : null;
    }
    if (digits != 4 || firstDigits > 2 || firstDigits + secondDigits == 0) {
      return null;
    }
    needsOrder = !named;
    return (named ? secondDigits == 0 : dayFirst)
        ? date(third, second, first)
        : date(third, first, second);
  }

  private static @Nullable LocalDate date(int year, int month, int day) {
    return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
        ? LocalDate.of(year, month, day)
        : null;
  }

  /** A number or the name of a month, or -1. */
  private int part() {
    int number = number();
    if (digits > 0) {
      boolean ordinal = at < text.length() && text.charAt(at) >= 'n' && text.charAt(at) <= 't';
      return !ordinal || skip("st") || skip("nd") || skip("rd") || skip("th") ? number : -1;
    }
    int start = at;
    while (at < text.length() && Character.isLetter(text.charAt(at))) {
      at++;
    }
    for (Month month : MONTHS) {
      if (at - start >= 3 && month.name().regionMatches(true, 0, text, start, at - start)) {
        return month.getValue();
      }
    }
    return -1;
  }

  private char separator() {
    char c = at < text.length() ? text.charAt(at) : 0;
    if (c != '-' && c != '/' && c != '.' && c != ' ' && c != ',') {
      return 0;
    }
    at++;
    skip(" ");
    return c;
  }

  private @Nullable LocalTime time() {
    int hour = number();
    if (hour < 0 || digits > 2 || !skip(":")) {
      return null;
    }
    int minute = sixtieths();
    boolean hasSeconds = skip(":");
    int second = hasSeconds ? sixtieths() : 0;
    int nanos = 0;
    if (hasSeconds && (skip(".") || skip(","))) {
      nanos = number();
      for (int i = digits; i < NANO_DIGITS; i++) {
        nanos *= 10;
      }
    }
    if (at < text.length()) {
      boolean morning = skipAfterSpace("AM");
      if (morning || skipAfterSpace("PM")) {
        hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
      }
    }
    return hour < 0 || hour > 23 || minute < 0 || second < 0 || nanos < 0
        ? null
        : LocalTime.of(hour, minute, second, nanos);
  }

  private @Nullable ZoneOffset offset() {
    String name = text.substring(at).strip();
    if (name.equals("Z") || name.equals("UTC") || name.equals("GMT")) {
      return ZoneOffset.UTC;
    }
    try {
      return name.startsWith("+") || name.startsWith("-") ? ZoneOffset.of(name) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private int sixtieths() {
    int value = number();
    return digits == 2 && value < 60 ? value : -1;
  }

  /** The value of the next one to nine digits, or -1. */
  private int number() {
    int start = at;
    int value = 0;
    for (char c; at < text.length() && (c = text.charAt(at)) >= '0' && c <= '9'; at++) {
      value = value * 10 + (c - '0');
    }
    digits = at - start;
    return digits == 0 || digits > NANO_DIGITS ? -1 : value;
  }

  private boolean skipAfterSpace(String word) {
    return skip(word) || skip(" " + word) || skip("\u202f" + word);
  }

  private boolean skip(String word) {
    // The words are ASCII, or start with a space. Their first character settles most calls.
    boolean found =
        at < text.length()
            && (text.charAt(at) | 0x20) == (word.charAt(0) | 0x20)
            && text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }
}
