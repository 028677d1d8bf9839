package dev.beamlab.library.sql.values;

import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;

/** What a value is, as far as operators care. Each is held in one Java class. */
public enum Kind {
  NULL(FieldType.STRING),
  BOOLEAN(FieldType.BOOLEAN),
  /** Held as a Long. */
  INTEGER(FieldType.INT32),
  BIGINT(FieldType.INT64),
  /** A BigDecimal of any size, with a scale of its own. */
  DECIMAL(FieldType.DECIMAL),
  DOUBLE(FieldType.DOUBLE),
  VARCHAR(FieldType.STRING),
  VARBINARY(FieldType.BYTES),
  DATE(FieldType.logicalType(SqlTypes.DATE)),
  TIME(FieldType.logicalType(SqlTypes.TIME)),
  /** A LocalDateTime, in UTC. */
  TIMESTAMP(FieldType.DATETIME),
  /** An interval of years and months, held as a Long. */
  MONTHS(FieldType.INT64),
  /** A Duration of whole days, which added to a date gives a date. */
  DAYS(FieldType.logicalType(new NanosDuration())),
  /** Any Duration. */
  INTERVAL(FieldType.logicalType(new NanosDuration())),
  ROW(FieldType.STRING),
  ARRAY(FieldType.STRING),
  MAP(FieldType.STRING);

  /** Its usual type in a result, unless it is nested. */
  @SuppressWarnings("ImmutableEnumChecker") // A FieldType cannot be changed.
  final FieldType shown;

  Kind(FieldType shown) {
    this.shown = shown;
  }

  public boolean isNumber() {
    return isWhole() || this == DECIMAL || this == DOUBLE;
  }

  public boolean isWhole() {
    return this == INTEGER || this == BIGINT;
  }

  public boolean isTime() {
    return this == DATE || this == TIME || this == TIMESTAMP;
  }

  public boolean isNested() {
    return this == ROW || this == ARRAY || this == MAP;
  }

  /** Whether a value of this kind may stand for one of the other with no CAST. */
  public boolean widensTo(Kind other) {
    return this == other
        || this == NULL
        || (isNumber() && other.isNumber() && compareTo(other) < 0)
        || (this == DATE && other == TIMESTAMP)
        || (this == DAYS && other == INTERVAL);
  }
}
