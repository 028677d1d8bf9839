package dev.beamlab.library.tables;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns numbers as people write them, such as {@code 1.234,5}, into numbers as Java reads them. */
final class Numerals {
  /** Longer runs of digits are not quantities, and take quadratic time to parse. */
  private static final int MAX_LENGTH = 1000;

  private static final int MAX_EXPONENT_DIGITS = 3;
  private static final int PHONE_DIGITS = 7;
  private static final int EXACT_WHOLE_DIGITS = 15;
  private static final int DOUBLE_DIGITS = 17;

  private static final Pattern ADDRESS =
      Pattern.compile("([01]?\\d?\\d|2[0-4]\\d|25[0-5])(\\.([01]\\d\\d|2[0-4]\\d|25[0-5])){3}");

  private Numerals() {}

  /**
   * The plain spelling of {@code text}, or null if it is no number.
   *
   * @param marks what is known of the decimal mark, as in {@link Notation}
   * @param separator the file's separator, which decides {@code 1,234} when nothing else does
   * @throws Misfit if the value depends on a decimal mark that is not known
   */
  static @Nullable String plain(String text, int marks, char separator) {
    if (marks == Notation.COMMA) {
      return plain(text, ',');
    }
    String withPoint = plain(text, '.');
    if (marks == Notation.POINT || (withPoint != null && isWhole(text))) {
      return withPoint;
    }
    String withComma = plain(text, ',');
    if (Objects.equals(withPoint, withComma)) {
      return withPoint;
    } else if (withPoint == null || withComma == null) {
      // Other rows, perhaps on another worker, are read with the usual mark.
      String usual = separator == ';' ? withComma : withPoint;
      if (usual == null) {
        throw new Misfit(
            String.format(
                "%s has the decimal mark '%s', which the first rows do not show. Add .withDecimalMark('%2$s').",
                Misfit.quote(text), withPoint == null ? ',' : '.'));
      }
      return usual;
    }
    // Programs separate cells with semicolons because the comma is their decimal mark.
    boolean hasComma = text.indexOf(',') >= 0;
    if (marks == 0 && (separator == ';' ? hasComma : separator == ',' || !hasComma)) {
      return separator == ';' ? withComma : withPoint;
    }
    throw new Misfit(
        String.format(
            "%s could be %s or %s, and the rows around it do not show the decimal mark. Add"
                + " .withDecimalMark('.') or .withDecimalMark(',').",
            Misfit.quote(text), withPoint, withComma));
  }

  /** The plain spelling of {@code text} if {@code mark} is its decimal mark, or else null. */
  static @Nullable String plain(String text, char mark) {
    int end = text.length();
    if (end == 0 || end > MAX_LENGTH) {
      return null;
    }
    char first = text.charAt(0);
    int start = first == '-' || first == '+' || first == '\u2212' ? 1 : 0;
    int at = skipDigits(text, start);
    int digits = at - start;
    boolean grouped = at < end && digits > 0 && isGroupMark(text.charAt(at), mark);
    if (grouped) {
      if (digits > 3 || text.charAt(start) == '0') {
        return null;
      }
      char group = text.charAt(at);
      while (at < end && text.charAt(at) == group && skipDigits(text, at + 1) == at + 4) {
        at += 4;
      }
    }
    boolean fraction = at < end && text.charAt(at) == mark;
    if (fraction) {
      int after = skipDigits(text, at + 1);
      // Fortran writes 731.E+02.
      if (after == at + 1 && (after == end || !isExponent(text, after))) {
        return null;
      }
      digits += after - at - 1;
      at = after;
    }
    if (digits == 0 || (at < end && (grouped || !isExponent(text, at)))) {
      return null;
    }
    return grouped || first == '\u2212' || (fraction && mark != '.') ? respell(text, mark) : text;
  }

  /** Whether a number's spelling matters, as it does in {@code 00501} and {@code +4930123456}. */
  static boolean isCode(String plain) {
    char first = plain.charAt(0);
    int start = first == '-' || first == '+' ? 1 : 0;
    if (first != '+' && plain.charAt(start) != '0') {
      return false;
    }
    int digits = skipDigits(plain, start) - start;
    return (digits > 1 && plain.charAt(start) == '0')
        || (first == '+' && digits >= PHONE_DIGITS && isWhole(plain));
  }

  /** Whether it could be an IPv4 address, as 192.168.100.200 could. */
  static boolean isAddress(String text) {
    return ADDRESS.matcher(text).matches();
  }

  /** Whether a number is nothing but a sign and digits. */
  static boolean isWhole(String number) {
    return number.charAt(0) != '.'
        && number.charAt(0) != ','
        && skipDigits(number, 1) == number.length();
  }

  /** Whether a whole number is within the range of a long. */
  static boolean fitsLong(String plain) {
    return plain.length() < 19 || new BigInteger(plain).bitLength() < Long.SIZE;
  }

  /** Whether a double keeps all that a number says. */
  static boolean fitsDouble(String plain) {
    if (plain.length() <= EXACT_WHOLE_DIGITS && plain.indexOf('e') < 0 && plain.indexOf('E') < 0) {
      return true;
    }
    BigDecimal exact = new BigDecimal(plain);
    double rounded = Double.parseDouble(plain);
    if (Double.isInfinite(rounded) || (rounded == 0 && exact.signum() != 0)) {
      return false;
    }
    // Programs print doubles with up to 17 digits, or more when they print the exact value.
    BigDecimal kept = new BigDecimal(rounded);
    return (!isWhole(plain) && exact.stripTrailingZeros().precision() <= DOUBLE_DIGITS)
        || kept.round(new MathContext(exact.precision())).compareTo(exact) == 0;
  }

  /** The value of NaN or an infinity as Java, Python and R spell them, or else null. */
  static @Nullable Double nonFinite(String text) {
    return switch (text) {
      case "NaN", "nan" -> Double.NaN;
      case "Infinity", "Inf", "inf" -> Double.POSITIVE_INFINITY;
      case "-Infinity", "-Inf", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }

  private static boolean isGroupMark(char c, char decimalMark) {
    return switch (c) {
      case '.', ',' -> c != decimalMark;
      case '\u00a0', '\u202f', '\u2009', '\'', '\u2019' -> true;
      default -> false;
    };
  }

  private static boolean isExponent(String text, int at) {
    if (text.charAt(at) != 'e' && text.charAt(at) != 'E') {
      return false;
    }
    int start = text.startsWith("-", at + 1) || text.startsWith("+", at + 1) ? at + 2 : at + 1;
    int digits = text.length() - start;
    return digits > 0 && digits <= MAX_EXPONENT_DIGITS && skipDigits(text, start) == text.length();
  }

  private static String respell(String text, char mark) {
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isGroupMark(c, mark)) {
        plain.append(c == mark ? '.' : c == '\u2212' ? '-' : c);
      }
    }
    return plain.toString();
  }
}
