package dev.beamlab.library.tables;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells versions such as 1.9 and 1.10 from numbers. Amounts have zeros at their ends too, so it
 * takes one of three signs: the column's name, both 1.1 and 1.10, or a .10 beside shorter values
 * and no other padding.
 */
final class Versions {
  private static final Pattern VERSION = Pattern.compile("\\d{1,4}(\\.(0|[1-9]\\d?))?");
  private static final Pattern ANY_VERSION = Pattern.compile("\\d+(\\.\\d+)?");
  private static final Pattern PADDED = Pattern.compile("\\d+\\.\\d+0");
  private static final int LARGEST_MAJOR = 9999;

  private final boolean named;

  /** Those with a point, while all could be versions. */
  private final Set<String> values = new TreeSet<>();

  private boolean possible = true;

  Versions(String column) {
    named = column.toLowerCase(Locale.ROOT).matches("(.*[^a-z])?versions?([^a-z].*)?");
  }

  static Versions together(String column, Stream<Versions> parts) {
    Versions all = new Versions(column);
    parts.forEach(
        part -> {
          all.possible &= part.possible;
          all.values.addAll(part.values);
        });
    return all;
  }

  /** Refuses the value that a survey would have taken as a sign. */
  static Converter refusing(Converter numbers) {
    return raw -> {
      if (raw instanceof String text
          && VERSION.matcher(text).matches()
          && PADDED.matcher(text).matches()) {
        throw new Misfit(
            Misfit.quote(text)
                + " may be a version, and would lose its last zero as a number."
                + Misfit.INFERRED);
      }
      return numbers.convert(raw);
    };
  }

  void add(long whole) {
    possible &= whole >= 0 && whole <= LARGEST_MAJOR;
  }

  void add(String number) {
    possible = possible && (named ? ANY_VERSION : VERSION).matcher(number).matches();
    if (possible && number.indexOf('.') >= 0) {
      values.add(number);
    }
  }

  boolean arePossible() {
    return possible;
  }

  /** Whether they could be versions, and none has a zero to lose yet. */
  boolean areOpen() {
    return possible && !values.isEmpty() && padded().isEmpty();
  }

  /** A value that shows them to be versions, or null. */
  @Nullable String telling() {
    List<String> padded = padded();
    boolean onlyTens =
        padded.stream().allMatch(value -> value.endsWith(".10"))
            && values.stream().anyMatch(value -> value.indexOf('.') == value.length() - 2);
    return padded.stream()
        .filter(
            value -> named || onlyTens || values.contains(value.substring(0, value.length() - 1)))
        .findFirst()
        .orElse(null);
  }

  private List<String> padded() {
    return possible ? values.stream().filter(PADDED.asMatchPredicate()).toList() : List.of();
  }
}
