package dev.beamlab.library.sql;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes random text from the forms in grammar.txt, in our spelling and DuckDB's at once. */
final class Grammar {
  static final String SORTS = "iiinxssbdtc";

  private static final Pattern CHOICE = Pattern.compile("<([^<>]*)>");
  private static final Pattern HOLE = Pattern.compile("#([a-zA-Z])(\\d?)");
  private static final Pattern DIALECTS = Pattern.compile("⟦([^⟦⟧¦]*)¦([^⟦⟧¦]*)⟧");
  private static final Map<String, List<String>> FORMS = load();

  private final Random random;

  Grammar(Random random) {
    this.random = random;
  }

  private static Map<String, List<String>> load() {
    try (InputStream in = Grammar.class.getResourceAsStream("grammar.txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"))
          .map(line -> line.split(" ", 2))
          .collect(
              Collectors.groupingBy(
                  parts -> parts[0], Collectors.mapping(parts -> parts[1], Collectors.toList())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String either(String ours, String theirs) {
    return "⟦" + ours + "¦" + theirs + "⟧";
  }

  static String spelt(String text, boolean ours) {
    String plain = text;
    while (plain.contains("⟦")) {
      plain = DIALECTS.matcher(plain).replaceAll(ours ? "$1" : "$2");
    }
    return plain.replace('≺', '<').replace('≻', '>').replace("≠", "<>");
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int upTo(int most) {
    return 1 + random.nextInt(most);
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  String pick(String... items) {
    return pick(List.of(items));
  }

  char sort() {
    return SORTS.charAt(random.nextInt(SORTS.length()));
  }

  /**
   * One of the forms that give a sort, or null if there is none.
   *
   * @param family what comes before the sort in grammar.txt
   * @param holes makes what stands for a letter
   */
  String form(String family, char sort, Function<Character, String> holes) {
    List<String> own = FORMS.getOrDefault(family + sort, List.of());
    List<String> general =
        SORTS.indexOf(sort) < 0 ? List.of() : FORMS.getOrDefault(family + "k", List.of());
    if (own.isEmpty() && general.isEmpty()) {
      return null;
    }
    boolean isGeneral = own.isEmpty() || (!general.isEmpty() && chance(20));
    return fill(pick(isGeneral ? general : own), isGeneral ? sort : sort(), holes);
  }

  String fill(String form, char any, Function<Character, String> holes) {
    Map<String, String> made = new HashMap<>();
    String[] spellings = form.split(" ==> ", -1);
    for (int i = 0; i < spellings.length; i++) {
      String chosen =
          CHOICE
              .matcher(spellings[i])
              .replaceAll(
                  choice ->
                      Matcher.quoteReplacement(
                          made.computeIfAbsent(
                              choice.group(), unused -> pick(choice.group(1).split(";", -1)))));
      spellings[i] =
          HOLE.matcher(chosen)
              .replaceAll(
                  hole -> {
                    char letter = hole.group(1).charAt(0);
                    char sort =
                        letter == 'k' ? any : letter == 'K' ? Character.toUpperCase(any) : letter;
                    return Matcher.quoteReplacement(
                        hole.group(2).isEmpty()
                            ? holes.apply(sort)
                            : made.computeIfAbsent(hole.group(), unused -> holes.apply(sort)));
                  });
    }
    return spellings.length == 1 ? spellings[0] : either(spellings[0], spellings[1]);
  }
}
