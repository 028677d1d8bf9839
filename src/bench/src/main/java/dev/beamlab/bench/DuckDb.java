package dev.beamlab.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The peer for SQL, in this JVM and on every core. */
final class DuckDb {
  private static final MathContext DIGITS = new MathContext(12);

  private DuckDb() {}

  /** Those of the last of some statements. */
  static List<String> rows(String statements) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = database.createStatement();
        ResultSet result =
            statement.executeQuery("SET autoinstall_known_extensions = false;" + statements)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        while (row.size() < result.getMetaData().getColumnCount()) {
          row.add(result.getObject(row.size() + 1));
        }
        rows.add(text(row));
      }
    }
    return rows;
  }

  /** Numbers get 12 digits, since DuckDB divides decimals as doubles. */
  static String text(List<?> row) {
    return row.stream()
        .map(
            value ->
                value instanceof Number
                    ? new BigDecimal(value.toString(), DIGITS).stripTrailingZeros().toPlainString()
                    : String.valueOf(value))
        .collect(Collectors.joining("|"));
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
