package dev.beamlab.export;

import dev.beamlab.code.journal.Entry;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.util.Optional;
import org.joda.time.Instant;

/** The value that a line gave in the session, as source, for when running it again would not do. */
final class Constants {
  private Constants() {}

  /** Empty unless setting one variable to a plain value is all that the line did. */
  static Optional<Line> of(Line line) {
    Entry entry = line.entry();
    Entry.Write write = entry.writes().get(line.target());
    if (write == null || write.value() == null || entry.writes().size() > 1 || entry.failed()) {
      return Optional.empty();
    }
    return source(write.value())
        .filter(source -> entry.steps().isEmpty())
        .map(
            source ->
                new Line(
                    entry,
                    line.comment() + "// The value that it had in the session.\n",
                    line.target(),
                    "",
                    Line.expression(source)));
  }

  private static Optional<String> source(Object value) {
    String quoted = Names.literal(value.toString());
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
