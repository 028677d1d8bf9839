package dev.beamlab.library.tables;

import org.jspecify.annotations.Nullable;

/** Why one value or row does not fit. Whoever knows the file and the line adds them. */
final class Misfit extends RuntimeException {
  private static final int SHOWN_CHARS = 60;

  /** The remedy when a value does not fit a schema that the user did not choose. */
  static final String INFERRED =
      " The columns were inferred from the first rows: .withFullSurvey() uses them all.";

  final String reason;
  final @Nullable String column;

  Misfit(String reason) {
    this(reason, null);
  }

  private Misfit(String reason, @Nullable String column) {
    super(reason, null, false, false);

    this.reason = reason;
    this.column = column;
  }

  /** The same fault, seen from the row that holds it in the column {@code name}. */
  Misfit in(String name) {
    return new Misfit(reason, column == null ? name : name + "." + column);
  }

  /** The error that stops a read at a line or a row. */
  IllegalArgumentException at(TableFile file, long line) {
    return at(file.kind.place(file.name(), line));
  }

  /** The error that stops a read, for a fault of a file as a whole. */
  IllegalArgumentException at(String place) {
    String where = column == null ? place : place + ", column " + quote(column);
    return new IllegalArgumentException(where + ": " + reason);
  }

  /** A value as a message shows it: in quotes, on one line and short. */
  static String quote(Object value) {
    String text = JsonValues.text(value);
    String start = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
    return '"' + start.replaceAll("\\p{Cntrl}", " ") + '"';
  }
}
