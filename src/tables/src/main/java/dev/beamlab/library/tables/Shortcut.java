package dev.beamlab.library.tables;

import dev.beamlab.library.elements.RowValues;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's cells from the parser's characters, with no String in between, where they are
 * spelt in the usual way. Any other cell is left to {@link Scalars}, which alone refuses one.
 */
final class Shortcut {

  /** A column whose cells are new so many times more than they repeat is no longer looked up. */
  private static final int PATIENCE = 4096;

  private static final int LONGEST_REPEATED = 32;

  private final Notation notation;
  private final RecentCells recent;
  private final DateSpellings dates = new DateSpellings(null);
  private final Class<?> dateClass;
  private final TypeName kind;
  private final boolean mayBeVersion;
  private boolean applies;
  private int patience = PATIENCE;

  Shortcut(
      FieldType type,
      Notation notation,
      ReadSettings settings,
      RecentCells recent,
      boolean mayBeVersion) {
    this.mayBeVersion = mayBeVersion;
    this.notation = notation;
    this.recent = recent;
    kind = type.getTypeName();
    applies =
        settings.declaredNulls.isEmpty()
            && (kind != TypeName.DOUBLE || notation.hasOneMark())
            && (kind != TypeName.LOGICAL_TYPE
                || (Scalars.isDate(type) && settings.dateFormat == null));
    Class<?> local =
        type.isLogicalType(SqlTypes.DATE.getIdentifier()) ? LocalDate.class : LocalDateTime.class;
    dateClass = RowValues.isInstant(type) ? Instant.class : local;
  }

  /** The cell's value as a Row holds it, or null if there is no short cut to it. */
  @Nullable Object read(Records row, int column) {
    if (!applies) {
      return null;
    }
    return switch (kind) {
      case STRING -> text(row, column);
      case INT32 -> {
        long whole = row.plainWhole(column);
        yield whole == (int) whole ? Integer.valueOf((int) whole) : null;
      }
      case INT64 -> {
        long whole = row.plainWhole(column);
        yield whole != Records.NOT_PLAIN ? Long.valueOf(whole) : null;
      }
      case DOUBLE -> {
        double value = row.plainDecimal(column, notation.marks() == Notation.COMMA ? ',' : '.');
        yield Double.isNaN(value) || (mayBeVersion && endsInZero(row, column))
            ? null
            : Double.valueOf(value);
      }
      case LOGICAL_TYPE -> date(row, column);
      default -> null;
    };
  }

  private static boolean endsInZero(Records row, int column) {
    int end = row.end(column);
    return end - row.start(column) > 3
        && row.characters()[end - 1] == '0'
        && row.characters()[end - 2] != '.';
  }

  /** Most text columns repeat a few values. Sharing them saves making, hashing and keeping each. */
  private @Nullable String text(Records row, int column) {
    int length = row.end(column) - row.start(column);
    if (length == 0 || length > LONGEST_REPEATED) {
      return row.cell(column);
    }
    String repeated = recent.find(row, column);
    if (repeated != null) {
      patience = Math.min(PATIENCE, patience + 1);
      return repeated;
    }
    applies = --patience > 0;
    return row.cell(column);
  }

  private @Nullable Temporal date(Records row, int column) {
    boolean dayFirst = notation.orders() == Notation.DAY_FIRST;
    Temporal date = dates.parse(row.characters(), row.start(column), row.end(column), dayFirst);
    return dateClass.isInstance(date) && (!dates.needsOrder() || notation.hasOneOrder())
        ? date
        : null;
  }
}
