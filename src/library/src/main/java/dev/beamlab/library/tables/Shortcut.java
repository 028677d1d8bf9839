package dev.beamlab.library.tables;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's cells from the parser's characters, with no String in between, where they are
 * spelt in the usual way. Any other cell is left to {@link Scalars}, which alone refuses one.
 */
final class Shortcut {
  private enum Kind {
    NONE,
    TEXT,
    INT,
    LONG,
    DOUBLE,
    DATE
  }

  /** A column whose cells are new so many times more than they repeat is no longer looked up. */
  private static final int PATIENCE = 4096;

  private static final int LONGEST_REPEATED = 32;

  private final Notation notation;
  private final RecentCells recent;
  private final DateSpellings dates = new DateSpellings(null);
  private final Class<?> dateClass;
  private Kind kind;
  private int patience = PATIENCE;

  Shortcut(FieldType type, Notation notation, ReadSettings settings, RecentCells recent) {
    this.notation = notation;
    this.recent = recent;
    kind = settings.declaredNulls.isEmpty() ? kindOf(type, notation, settings) : Kind.NONE;
    dateClass =
        Scalars.isInstant(type)
            ? Instant.class
            : type.isLogicalType(SqlTypes.DATE.getIdentifier())
                ? LocalDate.class
                : LocalDateTime.class;
  }

  private static Kind kindOf(FieldType type, Notation notation, ReadSettings settings) {
    return switch (type.getTypeName()) {
      case STRING -> Kind.TEXT;
      case INT32 -> Kind.INT;
      case INT64 -> Kind.LONG;
      case DOUBLE -> notation.hasOneMark() ? Kind.DOUBLE : Kind.NONE;
      case LOGICAL_TYPE ->
          Scalars.isDate(type) && settings.dateFormat == null ? Kind.DATE : Kind.NONE;
      default -> Kind.NONE;
    };
  }

  /** The cell's value as a Row holds it, or null if there is no short cut to it. */
  @Nullable Object read(CsvRecords row, int column) {
    return switch (kind) {
      case TEXT -> text(row, column);
      case INT -> {
        long whole = row.plainWhole(column);
        yield whole == (int) whole ? Integer.valueOf((int) whole) : null;
      }
      case LONG -> {
        long whole = row.plainWhole(column);
        yield whole != CsvRecords.NOT_PLAIN ? Long.valueOf(whole) : null;
      }
      case DOUBLE -> {
        double value = row.plainDecimal(column, notation.marks() == Notation.COMMA ? ',' : '.');
        yield Double.isNaN(value) ? null : Double.valueOf(value);
      }
      case DATE -> date(row, column);
      case NONE -> null;
    };
  }

  /** Most text columns repeat a few values. Sharing them saves making, hashing and keeping each. */
  private @Nullable String text(CsvRecords row, int column) {
    int length = row.end(column) - row.start(column);
    if (length == 0 || length > LONGEST_REPEATED) {
      return row.cell(column);
    }
    String repeated = recent.find(row, column);
    if (repeated != null) {
      patience = Math.min(PATIENCE, patience + 1);
      return repeated;
    }
    kind = --patience > 0 ? Kind.TEXT : Kind.NONE;
    return row.cell(column);
  }

  private @Nullable Temporal date(CsvRecords row, int column) {
    boolean dayFirst = notation.orders() == Notation.DAY_FIRST;
    Temporal date = dates.parse(row.characters(), row.start(column), row.end(column), dayFirst);
    return dateClass.isInstance(date) && (!dates.needsOrder() || notation.hasOneOrder())
        ? date
        : null;
  }
}
