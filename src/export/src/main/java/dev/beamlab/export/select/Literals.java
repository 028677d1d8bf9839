package dev.beamlab.export.select;

import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.Entry;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.Optional;
import org.joda.time.Instant;

/** Values as Java source. */
public final class Literals {
  private Literals() {}

  /** A string literal of any text. */
  public static String of(String text) {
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

  /** The statement with the value that it gave, if setting one variable to that is all it did. */
  static Optional<Statement> constant(Statement typed) {
    Entry entry = typed.entry();
    Entry.Write write = entry.writes().get(typed.target());
    if (write == null || write.value() == null || entry.writes().size() > 1 || entry.failed()) {
      return Optional.empty();
    }
    return source(write.value())
        .filter(source -> entry.steps().isEmpty())
        .map(Statement::expression)
        .map(value -> new Statement(entry, typed.comment(), typed.target(), "", value));
  }

  private static Optional<String> source(Object value) {
    String quoted = of(value.toString());
    String source = null;
    if (value instanceof String) {
      source = quoted;
    } else if (value instanceof Integer || value instanceof Boolean) {
      source = value.toString();
    } else if (value instanceof Long) {
      source = value + "L";
    } else if (value instanceof Double number && Double.isFinite(number)) {
      source = value.toString();
    } else if (value instanceof Path) {
      source = "java.nio.file.Path.of(" + quoted + ")";
    } else if (value instanceof Instant
        || (value instanceof Temporal && value.getClass().getPackageName().equals("java.time"))) {
      source = value.getClass().getName() + ".parse(" + quoted + ")";
    }
    return Optional.ofNullable(source);
  }
}
