package dev.beamlab.library.formats;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * What a number in a workbook means. A date is a number of days, and only its format tells.
 *
 * @param digits for a code such as 00501, how many it is padded to
 */
record XlsxFormat(Shown shown, int digits) {
  enum Shown {
    NUMBER,
    DATE,
    TIME,
    DATE_TIME,
    INSTANT,
    ELAPSED
  }

  static final XlsxFormat NUMBER = new XlsxFormat(Shown.NUMBER, 0);

  /** Ends the format of an instant. */
  static final String UTC = "\"UTC\"";

  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|standard|am/pm|a/p");
  private static final long MILLIS_A_DAY = 86_400_000;
  private static final long LAST_DAY = 2_958_465;

  /** The 29 February 1900 that Excel counts. */
  private static final long FALSE_LEAP_DAY = 60;

  /** The formats that a file need not spell, those of Asian locales among them. */
  static XlsxFormat builtIn(String number) {
    int id = NumberUtils.toInt(number, 0);
    boolean date =
        (id >= 14 && id <= 17)
            || (id >= 27 && id <= 36)
            || (id >= 50 && id <= 58)
            || (id >= 71 && id <= 81);
    return switch (id) {
      case 18, 19, 20, 21, 32, 33, 45, 47 -> of("h");
      case 22 -> of("d h");
      case 46 -> of("[h]");
      default -> date ? of("d") : NUMBER;
    };
  }

  static XlsxFormat of(String format) {
    String codes =
        LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("").split(";", -1)[0];
    // Beside digits, letters are a unit or a currency. Zeros after seconds are their fraction.
    if (StringUtils.containsAny(codes.replaceFirst("s]?\\.0+", "s"), "0#?")) {
      return new XlsxFormat(Shown.NUMBER, format.matches("0+") ? format.length() : 0);
    }
    boolean time = StringUtils.containsAny(codes, "hs");
    boolean date = StringUtils.containsAny(codes, "yd") || (!time && codes.contains("m"));
    Shown both = format.endsWith(UTC) ? Shown.INSTANT : Shown.DATE_TIME;
    return new XlsxFormat(
        codes.contains("[")
            ? Shown.ELAPSED
            : date ? (time ? both : Shown.DATE) : time ? Shown.TIME : Shown.NUMBER,
        0);
  }

  Object value(BigDecimal number, boolean from1904) {
    if (shown == Shown.NUMBER) {
      boolean padded = number.signum() >= 0 && number.scale() == 0 && number.precision() < digits;
      return padded ? StringUtils.leftPad(number.toString(), digits, '0') : number;
    }
    double days = number.doubleValue();
    if (Math.abs(days) >= LAST_DAY + 1 || (days < 0 && shown != Shown.ELAPSED)) {
      return number;
    }
    Duration elapsed = Duration.ofMillis(Math.round(days * MILLIS_A_DAY));
    long day = elapsed.toDays();
    if (shown == Shown.ELAPSED) {
      return elapsed;
    } else if (day == 0 && (shown == Shown.TIME || !from1904)) {
      return LocalTime.MIDNIGHT.plus(elapsed);
    } else if (day == FALSE_LEAP_DAY && !from1904) {
      return "1900-02-29";
    }
    LocalDate origin =
        from1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, day < FALSE_LEAP_DAY ? 31 : 30);
    return moment(origin.atStartOfDay().plus(elapsed));
  }

  /** The value of a cell that spells its date as ISO 8601 does, where a Z means nothing. */
  Object spelt(String iso) {
    String local = iso.replaceFirst("^T|Z$", "");
    return local.contains("T")
        ? moment(LocalDateTime.parse(local))
        : local.contains(":") ? LocalTime.parse(local) : LocalDate.parse(local);
  }

  private Object moment(LocalDateTime time) {
    if (shown == Shown.INSTANT) {
      return time.toInstant(ZoneOffset.UTC);
    }
    return shown == Shown.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate()
        : time;
  }
}
