package dev.beamlab.library.tables;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a name among others, so that {@code firstName} finds {@code First Name}. */
final class ColumnNames {
  private static final Pattern SPACING = Pattern.compile("[\\s_-]");
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");

  private final Map<String, List<String>> byWords = new HashMap<>();
  private final Map<String, List<String>> byLetters = new HashMap<>();

  ColumnNames(Collection<String> names) {
    for (String name : names) {
      byWords.computeIfAbsent(words(name), key -> new ArrayList<>()).add(name);
      byLetters.computeIfAbsent(letters(name), key -> new ArrayList<>()).add(name);
    }
  }

  /** The names that differ from {@code name} least: not at all, or in case and spacing. */
  List<String> spellingsOf(String name) {
    List<String> found = byWords.getOrDefault(words(name), List.of());
    return found.contains(name) ? List.of(name) : found;
  }

  /** As {@link #spellingsOf}, and failing that the names that differ in punctuation too. */
  List<String> closestTo(String name) {
    List<String> found = spellingsOf(name);
    return found.isEmpty() ? byLetters.getOrDefault(letters(name), List.of()) : found;
  }

  /** The one closest name, or null if none is close. */
  @Nullable String find(String name) {
    List<String> found = closestTo(name);
    if (found.size() > 1) {
      throw new Misfit(
          Misfit.quote(name) + " could mean any of " + found + ". Spell it as the file does.");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private static String words(String name) {
    String folded = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return SPACING.matcher(folded).replaceAll("");
  }

  private static String letters(String name) {
    String letters = PUNCTUATION.matcher(words(name)).replaceAll("");
    return letters.isEmpty() ? name : letters;
  }
}
