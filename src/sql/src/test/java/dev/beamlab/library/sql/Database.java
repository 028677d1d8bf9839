package dev.beamlab.library.sql;

import dev.beamlab.engine.FusedRunner;
import dev.beamlab.engine.Tap;
import dev.beamlab.library.Sql;
import dev.beamlab.library.sql.values.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/** The same tables in DuckDB and in pipelines. */
final class Database implements AutoCloseable {
  private final Connection duck = DriverManager.getConnection("jdbc:duckdb:");
  private final Map<String, Create.Values<Row>> tables = new LinkedHashMap<>();

  Database() throws SQLException {
    // Its optimizer gets CASE SUM(1) WHEN SUM(1) wrong. Whole division and the place of nulls are
    // as in PostgreSQL.
    execute(
        "SET autoinstall_known_extensions = false; SET threads = 1; PRAGMA disable_optimizer; SET integer_division = true;"
            + " SET default_null_order = 'postgres'; SET order_by_non_integer_literal = true");
  }

  void execute(String command) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(command);
    }
  }

  void add(String table, Schema schema, List<Row> rows) throws SQLException {
    tables.put(table, Create.of(rows).withRowSchema(schema));
    execute(
        schema.getFields().stream()
            .map(field -> field.getName() + " " + typeOf(field, table))
            .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (", ")")));
    if (!rows.isEmpty()) {
      execute(
          rows.stream()
              .map(
                  row ->
                      row.getValues().stream()
                          .map(Database::literal)
                          .collect(Collectors.joining(", ", "(", ")")))
              .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
    }
  }

  private static String typeOf(Schema.Field field, String table) {
    return switch (Type.of(field.getType()).kind()) {
      case DECIMAL -> table.equals("e") ? "DECIMAL(30, 2)" : "DECIMAL(9, 2)";
      case ARRAY -> "INTEGER[]";
      default -> Type.of(field.getType()).toString();
    };
  }

  private static String literal(Object value) {
    return value == null ? "NULL" : "'" + value.toString().replace("'", "''") + "'";
  }

  List<List<Object>> theirs(String query) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          row.add(
              value instanceof java.sql.Timestamp
                  ? result
                          .getObject(i, LocalDateTime.class)
                          .toInstant(ZoneOffset.UTC)
                          .toEpochMilli()
                      + " ms"
                  : value instanceof java.sql.Array array
                      ? Arrays.asList((Object[]) array.getArray())
                      : value);
        }
        rows.add(row);
      }
    }
    return rows;
  }

  PCollection<Row> apply(Pipeline pipeline, String query) {
    PCollectionTuple input = PCollectionTuple.empty(pipeline);
    for (var table : tables.entrySet()) {
      if (Pattern.compile("\\b" + table.getKey() + "\\b").matcher(query).find()) {
        input = input.and(table.getKey(), pipeline.apply(table.getKey(), table.getValue()));
      }
    }
    return input.apply(Sql.query(query));
  }

  List<List<Object>> ours(String query) {
    return run(apply(Pipeline.create(), query)).stream().map(Database::values).toList();
  }

  static List<Object> values(Row row) {
    return row.getValues().stream()
        .map(
            value -> value instanceof org.joda.time.Instant time ? time.getMillis() + " ms" : value)
        .toList();
  }

  /** On FusedRunner, in order. */
  static <T> List<T> run(PCollection<T> collection) {
    List<T> all = new ArrayList<>();
    collection.apply(Tap.first(Long.MAX_VALUE, element -> all.add(element.getValue())));
    FusedRunner.create().run(collection.getPipeline());
    return all;
  }

  /** Whether two results agree. A double, or a quotient of decimals, need only be close. */
  static boolean agree(List<List<Object>> ours, List<List<Object>> theirs, boolean ordered) {
    if (ordered || ours.size() != theirs.size()) {
      return same(ours, theirs);
    }
    List<List<Object>> left = new ArrayList<>(theirs);
    for (List<Object> row : ours) {
      Iterator<List<Object>> others = left.iterator();
      do {
        if (!others.hasNext()) {
          return false;
        }
      } while (!same(row, others.next()));
      others.remove();
    }
    return true;
  }

  private static boolean same(Object ours, Object theirs) {
    if (ours instanceof List<?> a && theirs instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
    } else if (ours instanceof Number a && theirs instanceof Number b) {
      double x = a.doubleValue();
      double y = b.doubleValue();
      return (a instanceof Double || b instanceof Double)
          ? Double.compare(x, y) == 0
              || (Double.isFinite(x - y) && Math.abs(x - y) <= 1e-11 * Math.max(1, Math.abs(y)))
          : new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())) == 0;
    }
    return Objects.equals(ours, theirs);
  }

  @Override
  public void close() throws SQLException {
    duck.close();
  }
}
