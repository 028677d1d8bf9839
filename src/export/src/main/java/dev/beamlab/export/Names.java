package dev.beamlab.export;

import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Hands out Java names that clash with none before them. */
final class Names {
  private final Set<String> taken;

  Names(Collection<String> taken) {
    this.taken = new HashSet<>(taken);
  }

  /** The name itself if it is free, or else with the first number that makes it so. */
  String fresh(String wanted) {
    String name = wanted;
    for (int n = 2; SourceVersion.isKeyword(name) || !taken.add(name); n++) {
      name = wanted + n;
    }
    return name;
  }

  static String capital(String name) {
    return name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
  }

  /** A string literal of any text. */
  static String literal(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int simple = "\"\\\n\r\t".indexOf(c);
      if (simple >= 0) {
        literal.append('\\').append("\"\\nrt".charAt(simple));
      } else if (Character.isISOControl(c) || Character.isSurrogate(c)) {
        literal.append(String.format("\\u%04x", (int) c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('"').toString();
  }
}
