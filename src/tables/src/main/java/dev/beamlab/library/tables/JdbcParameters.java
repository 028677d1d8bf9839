package dev.beamlab.library.tables;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Hands values to a statement, apart from its text. */
final class JdbcParameters {
  private JdbcParameters() {}

  static void set(Database database, PreparedStatement statement, int i, @Nullable Object given)
      throws SQLException {
    Object value =
        given instanceof ReadableInstant joda ? Instant.ofEpochMilli(joda.getMillis()) : given;
    value = value instanceof Enum<?> constant ? constant.name() : value;
    if (value == null) {
      statement.setNull(i, Types.NULL);
    } else if (database.isSqlite()) {
      statement.setObject(i, forSqlite(value));
    } else if (value instanceof Instant instant) {
      statement.setObject(i, instant.atOffset(ZoneOffset.UTC));
    } else if (database.isPostgres() && (value instanceof String || value instanceof List)) {
      // Untyped, as a literal is, so that it can be JSON, an enum or an array of any type.
      statement.setObject(i, value instanceof List<?> items ? array(items) : value, Types.OTHER);
    } else {
      statement.setObject(i, value);
    }
  }

  /** SQLite has only integers, doubles, text and bytes. Times are spelled as its functions do. */
  static Object forSqlite(Object value) {
    if (value instanceof LocalDateTime local) {
      return local.toLocalDate() + " " + forSqlite(local.toLocalTime());
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof Temporal || value instanceof UUID) {
      return value.toString();
    } else if (value instanceof Float single) {
      return forSqlite(Double.valueOf(single.toString()));
    } else if (value instanceof Double real && real.isNaN()) {
      throw new Misfit("SQLite would store NaN as null. Map it to null or to a number.");
    } else if (value instanceof BigDecimal exact) {
      if (exact.compareTo(BigDecimal.valueOf(exact.longValue())) == 0) {
        return exact.longValue();
      } else if (Double.isInfinite(exact.doubleValue())
          || exact.compareTo(BigDecimal.valueOf(exact.doubleValue())) != 0) {
        throw new Misfit("SQLite would round " + exact + ". Write it to a TEXT column.");
      }
      return exact.doubleValue();
    }
    return value;
  }

  /** PostgreSQL's text form of an array value. */
  private static String array(List<?> items) {
    StringBuilder text = new StringBuilder("{");
    for (Object item : items) {
      String plain =
          item instanceof byte[] bytes
              ? "\\x" + HexFormat.of().formatHex(bytes)
              : String.valueOf(item);
      text.append(text.length() > 1 ? "," : "")
          .append(item == null ? "NULL" : '"' + plain.replaceAll("[\\\\\"]", "\\\\$0") + '"');
    }
    return text.append('}').toString();
  }
}
