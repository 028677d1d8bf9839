package dev.beamlab.library.tables;

import java.io.Serializable;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query or a table.
 *
 * @param array whether it is one of PostgreSQL's arrays of that type
 */
record JdbcColumn(String name, JdbcType type, boolean array) implements Serializable {
  private static final int SURVEYED_ROWS = 1000;

  /** As they are declared, which in SQLite need not be what they hold. */
  static List<JdbcColumn> of(ResultSetMetaData declared, Database database) throws SQLException {
    List<JdbcColumn> columns = new ArrayList<>();
    for (int i = 1; i <= declared.getColumnCount(); i++) {
      boolean array = database.isPostgres() && declared.getColumnType(i) == Types.ARRAY;
      JdbcType type;
      if (database.isPostgres()) {
        type = JdbcType.ofPostgres(declared.getColumnTypeName(i).substring(array ? 1 : 0));
      } else if (database.isSqlite()) {
        type = meanings(declared, i).findFirst().orElse(JdbcType.BYTES);
      } else {
        type = JdbcType.of(declared, i);
      }
      columns.add(new JdbcColumn(declared.getColumnLabel(i), type, array));
    }
    return columns;
  }

  /** For SQLite: each gets the first type that its declaration suggests and its first rows fit. */
  static List<JdbcColumn> survey(ResultSet rows) throws SQLException {
    ResultSetMetaData declared = rows.getMetaData();
    List<String> names = new ArrayList<>();
    List<List<JdbcType>> candidates = new ArrayList<>();
    boolean[] known = new boolean[declared.getColumnCount()];
    for (int i = 0; i < known.length; i++) {
      names.add(declared.getColumnLabel(i + 1));
      List<JdbcType> types = new ArrayList<>(meanings(declared, i + 1).toList());
      known[i] = !types.isEmpty();
      types.addAll(List.of(JdbcType.LONG, JdbcType.DOUBLE, JdbcType.TEXT, JdbcType.BYTES));
      candidates.add(types);
    }
    for (int row = 0; row < SURVEYED_ROWS && rows.next(); row++) {
      for (int i = 0; i < known.length; i++) {
        Object value = rows.getObject(i + 1);
        if (value != null) {
          known[i] = true;
          candidates.get(i).removeIf(type -> !holds(type, value));
        }
      }
    }
    List<JdbcColumn> columns = new ArrayList<>();
    for (int i = 0; i < known.length; i++) {
      boolean open = !known[i] || candidates.get(i).isEmpty();
      columns.add(
          new JdbcColumn(names.get(i), open ? JdbcType.TEXT : candidates.get(i).get(0), false));
    }
    return columns;
  }

  FieldType fieldType() {
    return array ? FieldType.array(type.fieldType()).withNullable(true) : type.fieldType();
  }

  /** The value as a Row holds it. */
  @Nullable Object get(ResultSet row, int i) throws SQLException {
    if (!array) {
      return type.get(row, i);
    }
    Array given = row.getArray(i);
    if (given == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet items = given.getResultSet()) {
      if (items.getMetaData().getColumnType(2) == Types.ARRAY) {
        throw new Misfit("this array has several dimensions. Select to_json of it.");
      }
      while (items.next()) {
        values.add(type.get(items, 2));
      }
    }
    return values;
  }

  /** The driver gives an expression the type of its first value. */
  private static Stream<JdbcType> meanings(ResultSetMetaData declared, int i) throws SQLException {
    return declared.getTableName(i).isEmpty()
        ? Stream.of()
        : JdbcType.ofSqlite(declared.getColumnTypeName(i)).stream();
  }

  private static boolean holds(JdbcType type, Object value) {
    try {
      var unused = JdbcValues.convert(value, type.fieldType(), false);
      return !(type == JdbcType.LONG && value instanceof Double);
    } catch (Misfit e) {
      return false;
    }
  }
}
