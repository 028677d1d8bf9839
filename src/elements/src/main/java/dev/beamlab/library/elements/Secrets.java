package dev.beamlab.library.elements;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the passwords in addresses and settings, wherever those lie in a text. */
public final class Secrets {
  /** What stands in a password's place. */
  public static final String MASK = "***";

  private static final String NAME = "(?:\\w{0,30}password|pwd)";

  /** What comes before a password, and then the password, which is the whole match. */
  private static final Pattern SECRET =
      Pattern.compile(
          String.join(
              "|",
              // ?password=x&, and ;password=x; or ;password={x};
              "(?<=[?&]" + NAME + "=)[^&\"\\s]+",
              "(?<=;" + NAME + "=)(?:\\{[^}\\n]*+}|[^;\"\\s]+)",
              // scheme://user:x@host, and Oracle's user/x@host
              "(?<=://[^\\s/:@\"]{0,64}:)[^\\s/?\"]{1,256}(?=@)",
              "(?<=jdbc:oracle:\\w{3,4}:[^\\s/@\"]{1,64}/)[^\\s@]{1,256}(?=@)",
              // Kafka's JAAS line, as it is or in a string literal
              "(?<=\\s(?:password|clientSecret)=\\\\?[\"'])[^\"'\\\\\\n]+"),
          Pattern.CASE_INSENSITIVE);

  /** Spares most texts the search, which is slow. */
  private static final Pattern HINT = Pattern.compile("(?i)(?:password|pwd|secret)=|@");

  private Secrets() {}

  /** The passwords in a text, as they are spelled there. */
  public static List<String> in(String text) {
    return HINT.matcher(text).find()
        ? SECRET.matcher(text).results().map(MatchResult::group).toList()
        : List.of();
  }

  /** The text with {@link #MASK} for each password. */
  public static String mask(String text) {
    return replace(text, password -> MASK);
  }

  /** The text with something else for each password. */
  public static String replace(String text, UnaryOperator<String> other) {
    return HINT.matcher(text).find()
        ? SECRET
            .matcher(text)
            .replaceAll(found -> Matcher.quoteReplacement(other.apply(found.group())))
        : text;
  }
}
