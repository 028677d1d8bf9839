package dev.beamlab.kernel.notebook;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code %name arguments}, or with a body, of {@code %%name}.
 *
 * @param assigned whether its value goes to a variable
 */
record Magic(String name, LocatedSource arguments, @Nullable LocatedSource body, boolean assigned) {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

  /** The arguments, split at spaces that are outside double quotes. */
  List<String> words() {
    return WORD.matcher(arguments.text())
        .results()
        .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
        .toList();
  }

  @Override
  public String toString() {
    return (body == null ? "%" : "%%") + name;
  }
}
