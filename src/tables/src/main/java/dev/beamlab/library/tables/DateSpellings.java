package dev.beamlab.library.tables;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Objects;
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
  private char[] copy = new char[32];
  private char[] text = copy;
  private int at;
  private int end;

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
    if (Objects.equals(date, monthFirst)) {
      return date;
    }
    // Where dates are written with dots, the day comes first.
    if (orders == 0 && date != null && value.charAt(Numerals.skipDigits(value, 0)) == '.') {
      return date;
    } else if (date == null || monthFirst == null) {
      // Other rows, perhaps on another worker, could be read in the other order.
      throw new Misfit(
          String.format(
              "%s has the %s first, which the first rows do not show. Add .with%sFirst().",
              Misfit.quote(value), date == null ? "month" : "day", date == null ? "Month" : "Day"));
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
    return parse(copyOf(value), 0, value.length(), dayFirst);
  }

  /** As {@link #parse(String, boolean)}, for a range of characters. */
  @Nullable Temporal parse(char[] characters, int from, int to, boolean dayFirst) {
    text = characters;
    at = from;
    end = to;
    needsOrder = false;
    Temporal formatted = format == null ? null : formatted(format);
    if (formatted != null) {
      return formatted;
    }
    LocalDate date = date(dayFirst);
    if (date == null || at == end) {
      return date;
    }
    LocalTime time = skip(' ') || skip("T") || skip(", ") ? time() : null;
    if (time == null) {
      return null;
    }
    LocalDateTime local = date.atTime(time);
    if (at == end) {
      return local;
    }
    ZoneOffset offset = offset();
    return offset == null ? null : local.toInstant(offset);
  }

  /** A time of day such as {@code 13:05} or {@code 1:05:30 PM}, or else null. */
  @Nullable LocalTime timeOfDay(String value) {
    text = copyOf(value);
    at = 0;
    end = value.length();
    LocalTime time = time();
    return at == end ? time : null;
  }

  private char[] copyOf(String value) {
    if (value.length() > copy.length) {
      copy = new char[value.length()];
    }
    value.getChars(0, value.length(), copy, 0);
    return copy;
  }

  private String rest() {
    return new String(text, at, end - at);
  }

  private @Nullable Temporal formatted(DateTimeFormatter format) {
    try {
      return (Temporal)
          format.parseBest(rest(), Instant::from, LocalDateTime::from, LocalDate::from);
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
    boolean exists =
        month >= 1 && month <= 12 && day >= 1 && day <= MONTHS[month - 1].length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }

  /** A number or the name of a month, or -1. */
  private int part() {
    int number = number();
    if (digits > 0) {
      boolean ordinal = at < end && text[at] >= 'n' && text[at] <= 't';
      return !ordinal || skip("st") || skip("nd") || skip("rd") || skip("th") ? number : -1;
    }
    return month();
  }

  private int month() {
    int start = at;
    while (at < end && Character.isLetter(text[at])) {
      at++;
    }
    String word = new String(text, start, at - start);
    for (Month month : MONTHS) {
      if (word.length() >= 3 && month.name().regionMatches(true, 0, word, 0, word.length())) {
        return month.getValue();
      }
    }
    return -1;
  }

  private char separator() {
    char c = at < end ? text[at] : 0;
    if (c != '-' && c != '/' && c != '.' && c != ' ' && c != ',') {
      return 0;
    }
    at++;
    skip(' ');
    return c;
  }

  private @Nullable LocalTime time() {
    int hour = number();
    if (hour < 0 || digits > 2 || !skip(':')) {
      return null;
    }
    int minute = sixtieths();
    boolean hasSeconds = skip(':');
    int second = hasSeconds ? sixtieths() : 0;
    int nanos = 0;
    if (hasSeconds && (skip('.') || skip(','))) {
      nanos = number();
      for (int i = digits; i < NANO_DIGITS; i++) {
        nanos *= 10;
      }
    }
    if (at < end) {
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
    String name = rest().strip();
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
    for (char c; at < end && (c = text[at]) >= '0' && c <= '9'; at++) {
      value = value * 10 + (c - '0');
    }
    digits = at - start;
    return digits == 0 || digits > NANO_DIGITS ? -1 : value;
  }

  private boolean skipAfterSpace(String word) {
    return skip(word) || skip(" " + word) || skip("\u202f" + word);
  }

  private boolean skip(char mark) {
    boolean found = at < end && text[at] == mark;
    at += found ? 1 : 0;
    return found;
  }

  /** Skips a word in either case. */
  private boolean skip(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (at + i == end
          || Character.toLowerCase(text[at + i]) != Character.toLowerCase(word.charAt(i))) {
        return false;
      }
    }
    at += word.length();
    return true;
  }
}
