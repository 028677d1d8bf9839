package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.ValueException;
import dev.beamlab.library.sql.values.Values;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** LIKE, and regular expressions. */
final class Patterns {
  private static final int MOST_KEPT = 256;
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  private Patterns() {}

  /** It goes back only to the last {@code %}, so no pattern takes exponential time. */
  static boolean like(String text, String pattern, @Nullable String escape) {
    if (escape != null && escape.length() > 1) {
      throw new ValueException("ESCAPE takes one character", "");
    }
    int mark = escape == null || escape.isEmpty() ? -1 : escape.charAt(0);
    for (int i = 0; mark >= 0 && i < pattern.length(); i++) {
      if (pattern.charAt(i) == mark && ++i == pattern.length()) {
        throw new ValueException("The pattern ends in its escape character", "Double it.");
      }
    }
    int at = 0;
    int next = 0;
    int retryAt = -1;
    int retryNext = -1;
    while (at < text.length() || next < pattern.length()) {
      int sign = next < pattern.length() ? pattern.charAt(next) : -2;
      boolean escaped = sign == mark;
      if (sign == '%' && !escaped) {
        retryNext = ++next;
        retryAt = at;
      } else if (at == text.length()) {
        return false;
      } else if (sign == '_' && !escaped) {
        at = text.offsetByCodePoints(at, 1);
        next++;
      } else if ((escaped ? pattern.charAt(next + 1) : sign) == text.charAt(at)) {
        at++;
        next += escaped ? 2 : 1;
      } else if (retryNext < 0) {
        return false;
      } else {
        retryAt = text.offsetByCodePoints(retryAt, 1);
        at = retryAt;
        next = retryNext;
      }
    }
    return true;
  }

  static Pattern regex(String pattern) {
    if (COMPILED.size() > MOST_KEPT) {
      COMPILED.clear();
    }
    try {
      return COMPILED.computeIfAbsent(pattern, Pattern::compile);
    } catch (PatternSyntaxException e) {
      throw new ValueException(
          Values.describe(pattern) + " is not a regular expression", e.getDescription() + ".");
    }
  }

  static String extract(String text, String pattern, long group) {
    Matcher matcher = regex(pattern).matcher(text);
    checkGroup(matcher, pattern, group);
    return matcher.find() ? Objects.requireNonNullElse(matcher.group((int) group), "") : "";
  }

  /** In the replacement, {@code \1} is the first group. */
  static String replace(String text, String pattern, String replacement, String options) {
    if (!options.chars().allMatch(option -> option == 'g' || option == 'i')) {
      throw new ValueException(
          "REGEXP_REPLACE has no options " + Values.describe(options),
          "'g' replaces every match, and 'i' ignores case.");
    }
    Matcher matcher = regex(options.contains("i") ? "(?iu)" + pattern : pattern).matcher(text);
    StringBuilder forJava = new StringBuilder();
    for (int i = 0; i < replacement.length(); i++) {
      char sign = replacement.charAt(i);
      if (sign == '\\' && i + 1 < replacement.length()) {
        sign = replacement.charAt(++i);
        if (sign >= '0' && sign <= '9') {
          checkGroup(matcher, pattern, sign - '0');
          forJava.append('$').append(sign);
          continue;
        }
      }
      forJava.append('\\').append(sign);
    }
    return options.contains("g")
        ? matcher.replaceAll(forJava.toString())
        : matcher.replaceFirst(forJava.toString());
  }

  private static void checkGroup(Matcher matcher, String pattern, long group) {
    if (group < 0 || group > matcher.groupCount()) {
      throw new ValueException(Values.describe(pattern) + " has no group " + group, "");
    }
  }
}
