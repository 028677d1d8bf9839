package dev.beamlab.library.tables;

import dev.beamlab.library.elements.RowValues;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.jspecify.annotations.Nullable;

/** The kinds of single value in a database. Whatever is none of the others is text. */
enum JdbcType {
  BOOLEAN(Types.BOOLEAN, "bool", "BOOLEAN"),
  INT(Types.INTEGER, "int4", "INT"),
  LONG(Types.BIGINT, "int8", "BIGINT"),
  FLOAT(Types.REAL, "float4", "REAL"),
  DOUBLE(Types.DOUBLE, "float8", "REAL"),
  DECIMAL(Types.NUMERIC, "numeric", "DECIMAL"),
  BYTES(Types.BINARY, "bytea", "BLOB"),
  DATE(Types.DATE, "date", "DATE"),
  TIME(Types.TIME, "time", "TIME"),
  DATETIME(Types.TIMESTAMP, "timestamp", "DATETIME"),
  INSTANT(Types.TIMESTAMP_WITH_TIMEZONE, "timestamptz", "TIMESTAMPTZ"),
  UUID(Types.OTHER, "uuid", "UUID"),
  TEXT(Types.VARCHAR, "text", "TEXT");

  final int code;
  final String inPostgres;
  final String inSqlite;

  JdbcType(int code, String inPostgres, String inSqlite) {
    this.code = code;
    this.inPostgres = inPostgres;
    this.inSqlite = inSqlite;
  }

  /** PostgreSQL's driver reports several of its types under the code of another. */
  static JdbcType ofPostgres(String name) {
    return switch (name) {
      case "int2", "smallserial", "serial" -> INT;
      case "oid", "bigserial" -> LONG;
      default ->
          List.of(values()).stream().filter(t -> t.inPostgres.equals(name)).findAny().orElse(TEXT);
    };
  }

  static JdbcType of(ResultSetMetaData columns, int i) throws SQLException {
    return switch (columns.getColumnType(i)) {
      case Types.BOOLEAN -> BOOLEAN;
      case Types.BIT -> columns.getPrecision(i) > 1 ? BYTES : BOOLEAN;
      case Types.TINYINT, Types.SMALLINT -> INT;
      case Types.INTEGER -> columns.isSigned(i) ? INT : LONG;
      case Types.BIGINT -> columns.isSigned(i) ? LONG : DECIMAL;
      case Types.REAL -> FLOAT;
      case Types.FLOAT, Types.DOUBLE -> DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> DECIMAL;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          columns.getColumnTypeName(i).equalsIgnoreCase("uuid") ? UUID : BYTES;
      case Types.DATE -> DATE;
      case Types.TIME -> TIME;
      case Types.TIMESTAMP -> DATETIME;
      case Types.TIMESTAMP_WITH_TIMEZONE -> INSTANT;
      default -> TEXT;
    };
  }

  /** What a SQLite column that is declared so may mean, likeliest first. It can hold anything. */
  static List<JdbcType> ofSqlite(String declared) {
    String name = declared.toUpperCase(Locale.ROOT);
    if (name.matches(".*(CHAR|CLOB|TEXT).*")) {
      return List.of(TEXT);
    } else if (name.matches(".*(REAL|FLOA|DOUB).*")) {
      return List.of(DOUBLE);
    } else if (name.contains("INT")) {
      return List.of(LONG);
    }
    return switch (name.replaceFirst("\\W.*", "")) {
      case "BOOL", "BOOLEAN" -> List.of(BOOLEAN);
      case "DECIMAL", "NUMERIC" -> List.of(DECIMAL);
      case "DATE" -> List.of(DATE, DATETIME, INSTANT);
      case "DATETIME", "TIMESTAMP" -> List.of(DATETIME, INSTANT);
      case "TIMESTAMPTZ" -> List.of(INSTANT);
      case "TIME" -> List.of(TIME);
      case "UUID" -> List.of(UUID);
      case "BLOB" -> List.of(BYTES);
      default -> List.of();
    };
  }

  /** The kind in which to store a field. */
  static JdbcType of(FieldType type) {
    if (type.getLogicalType() instanceof PassThroughLogicalType<?> alias) {
      return of(alias.getBaseType());
    } else if (RowValues.isInstant(type)) {
      return INSTANT;
    }
    return switch (type.getTypeName()) {
      case BYTE, INT16 -> INT;
      default ->
          List.of(values()).stream()
              .filter(kind -> kind.fieldType().equals(type.withNullable(true)))
              .findAny()
              .orElse(TEXT);
    };
  }

  /** A driver's word that a column has no nulls is false after an outer join. */
  FieldType fieldType() {
    FieldType type =
        switch (this) {
          case BOOLEAN -> FieldType.BOOLEAN;
          case INT -> FieldType.INT32;
          case LONG -> FieldType.INT64;
          case FLOAT -> FieldType.FLOAT;
          case DOUBLE -> FieldType.DOUBLE;
          case DECIMAL -> FieldType.DECIMAL;
          case BYTES -> FieldType.BYTES;
          case DATE -> FieldType.logicalType(SqlTypes.DATE);
          case TIME -> FieldType.logicalType(SqlTypes.TIME);
          case DATETIME -> FieldType.logicalType(SqlTypes.DATETIME);
          case INSTANT -> FieldType.logicalType(new NanosInstant());
          case UUID -> FieldType.logicalType(SqlTypes.UUID);
          case TEXT -> FieldType.STRING;
        };
    return type.withNullable(true);
  }

  /** The value as a Row holds it. No time passes through this JVM's time zone. */
  @Nullable Object get(ResultSet row, int i) throws SQLException {
    Object value =
        switch (this) {
          case BOOLEAN -> row.getBoolean(i);
          case INT -> row.getInt(i);
          case LONG -> row.getLong(i);
          case FLOAT -> row.getFloat(i);
          case DOUBLE -> row.getDouble(i);
          case DECIMAL -> row.getBigDecimal(i);
          case BYTES -> row.getBytes(i);
          case DATE -> row.getObject(i, LocalDate.class);
          case TIME -> row.getObject(i, LocalTime.class);
          case DATETIME -> row.getObject(i, LocalDateTime.class);
          case INSTANT -> {
            OffsetDateTime moment = row.getObject(i, OffsetDateTime.class);
            yield moment == null ? null : moment.toInstant();
          }
          case UUID -> row.getObject(i, java.util.UUID.class);
          case TEXT -> row.getString(i);
        };
    return row.wasNull() ? null : value;
  }
}
