package dev.beamlab.views;

import dev.beamlab.library.records.RowForm;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One value as text, cut to a length that any screen can hold. */
public record Cell(String text, Kind kind) {
  /** Decides alignment and style. */
  public enum Kind {
    NULL,
    NUMBER,
    TEXT,
    NESTED
  }

  public static final Cell BLANK = new Cell("", Kind.NULL);

  public static Cell of(@Nullable Object value) {
    Object plain = RowForm.unwrap(value);
    Kind kind =
        plain == null
            ? Kind.NULL
            : plain instanceof Number
                ? Kind.NUMBER
                : Values.isNested(plain) ? Kind.NESTED : Kind.TEXT;
    return new Cell(Values.text(plain), kind);
  }

  /** A figure of ours, such as a count or a time, in a {@link String#format} pattern. */
  public static Cell figure(String format, Number value) {
    return new Cell(String.format(Locale.ROOT, format, value), Kind.NUMBER);
  }
}
