package dev.beamlab.library;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.WithTimestamps;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of join, on random tables, gives the rows that the H2 database gives. */
class JoinsAgainstSqlTest {
  /** A key column's type on both systems, and its nth value. */
  private record KeyType(String sql, FieldType beam, IntFunction<Object> value) {}

  private static final KeyType INT = new KeyType("INT", FieldType.INT32, n -> n - 1);
  private static final KeyType LONG = new KeyType("BIGINT", FieldType.INT64, n -> n - 1L);
  private static final KeyType TEXT = new KeyType("VARCHAR", FieldType.STRING, "a"::repeat);
  private static final KeyType DATE =
      new KeyType("DATE", FieldType.logicalType(SqlTypes.DATE), LocalDate::ofEpochDay);
  private static final KeyType TENTHS =
      new KeyType("NUMERIC(9, 1)", FieldType.DECIMAL, n -> BigDecimal.valueOf(n * 5L, 1));
  private static final KeyType CENTS =
      new KeyType("NUMERIC(9, 2)", FieldType.DECIMAL, n -> BigDecimal.valueOf(n * 50L, 2));
  private static final KeyType DOUBLE = new KeyType("DOUBLE", FieldType.DOUBLE, n -> n * -0.5);

  private static final List<List<KeyType>> PAIRS =
      List.of(
          List.of(INT, LONG),
          List.of(TEXT, TEXT),
          List.of(TENTHS, CENTS),
          List.of(DOUBLE, INT),
          List.of(DATE, DATE),
          List.of(LONG, CENTS));

  private final Pipeline pipeline = Pipeline.create();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void joinsAgreeWithSql(int seed) throws SQLException {
    Random random = new Random(seed * 7919L);
    List<List<KeyType>> keys = new ArrayList<>(List.of(PAIRS.get(seed % PAIRS.size())));
    while (keys.size() <= seed / 3) {
      keys.add(PAIRS.get(random.nextInt(PAIRS.size())));
    }
    String[] ours = names("k", keys.size());
    String[] theirs = names(seed % 2 == 0 ? "k" : "other", keys.size());
    List<String> conditions = new ArrayList<>();
    List<String> merged = new ArrayList<>();
    for (int i = 0; i < ours.length; i++) {
      conditions.add("l.%s = r.%s".formatted(ours[i], theirs[i]));
      merged.add("COALESCE(l.%s, r.%s)".formatted(ours[i], theirs[i]));
    }
    String on = String.join(" AND ", conditions);
    String select = "SELECT " + String.join(", ", merged) + ", l.n, r.n FROM l %s JOIN r ON " + on;
    String exists = "SELECT * FROM l WHERE %s EXISTS (SELECT 1 FROM r WHERE " + on + ")";

    try (Connection db = DriverManager.getConnection("jdbc:h2:mem:")) {
      int size = 6 << keys.size();
      PCollection<Row> left = table(db, "l", ours, keys, 0, size, random);
      PCollection<Row> right = table(db, "r", theirs, keys, 1, seed == 7 ? 0 : size, random);
      if (seed % 3 == 1) {
        // Outside the global window, rows are shuffled by key instead of in buckets.
        left = left.apply("LeftWindow", Window.into(FixedWindows.of(Duration.standardDays(1))));
        right = right.apply("RightWindow", Window.into(FixedWindows.of(Duration.standardDays(1))));
      }
      Map<String, Joins.Pairing<Row>> pairings =
          Map.of(
              select.formatted("INNER"),
              Joins.inner(right),
              select.formatted("LEFT"),
              Joins.left(right),
              select.formatted("RIGHT"),
              Joins.right(right),
              select.formatted("INNER "),
              Joins.inner(right).broadcast(),
              select.formatted("LEFT "),
              Joins.left(right).broadcast(),
              // H2 has no FULL JOIN.
              select.formatted("LEFT")
                  + " UNION ALL "
                  + select.formatted("RIGHT")
                  + " WHERE l.n IS NULL",
              Joins.outer(right));
      for (var join : pairings.entrySet()) {
        Joins.Pairing<Row> pairing = join.getValue().on(ours).equalTo(theirs);
        expect(db, join.getKey(), left.apply(join.getKey(), pairing));
      }
      Map<String, Joins.Filtering<Row>> filters =
          Map.of(
              exists.formatted(""), Joins.semi(right),
              exists.formatted("NOT"), Joins.anti(right),
              exists.formatted(" "), Joins.semi(right).broadcast(),
              exists.formatted("NOT "), Joins.anti(right).broadcast());
      for (var join : filters.entrySet()) {
        expect(
            db, join.getKey(), left.apply(join.getKey(), join.getValue().on(ours).equalTo(theirs)));
      }
    }
    pipeline.run();
  }

  private static String[] names(String stem, int count) {
    return List.of(stem + 0, stem + 1, stem + 2).subList(0, count).toArray(String[]::new);
  }

  /** The same random rows in the database and the pipeline: keys, then a row number. */
  private PCollection<Row> table(
      Connection db,
      String name,
      String[] columns,
      List<List<KeyType>> keys,
      int side,
      int size,
      Random random)
      throws SQLException {
    Schema.Builder fields = Schema.builder();
    StringBuilder create = new StringBuilder("CREATE TABLE " + name + " (");
    for (int i = 0; i < columns.length; i++) {
      fields.addNullableField(columns[i], keys.get(i).get(side).beam());
      create.append(columns[i]).append(' ').append(keys.get(i).get(side).sql()).append(", ");
    }
    Schema schema = fields.addInt32Field("n").build();
    try (Statement statement = db.createStatement()) {
      statement.execute(create + "n INT)");
    }
    List<Row> rows = new ArrayList<>();
    String marks = String.join(", ", Collections.nCopies(columns.length + 1, "?"));
    try (PreparedStatement insert =
        db.prepareStatement("INSERT INTO " + name + " VALUES (" + marks + ")")) {
      for (int n = 0; n < size; n++) {
        List<Object> values = new ArrayList<>();
        for (List<KeyType> key : keys) {
          values.add(
              random.nextInt(8) == 0
                  ? null
                  : key.get(side).value().apply(random.nextInt(4) + side));
        }
        values.add(n);
        for (int i = 0; i < values.size(); i++) {
          insert.setObject(i + 1, values.get(i));
        }
        insert.execute();
        rows.add(Row.withSchema(schema).addValues(values).build());
      }
    }
    return pipeline
        .apply(name, Create.of(rows).withRowSchema(schema))
        .apply("Stamp " + name, WithTimestamps.of(row -> Instant.EPOCH));
  }

  private static void expect(Connection db, String query, PCollection<Row> actual)
      throws SQLException {
    List<String> expected = new ArrayList<>();
    try (Statement statement = db.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getObject(i));
        }
        expected.add(text(values));
      }
    }
    PCollection<String> lines =
        actual.apply(
            "Text of " + query, MapElements.into(strings()).via(row -> text(row.getValues())));
    PAssert.that(query, lines).containsInAnyOrder(expected);
  }

  /** Numbers by value, since the two systems choose their own types for a merged key. */
  private static String text(List<Object> values) {
    return values.stream()
        .map(v -> v instanceof Number ? new BigDecimal(v.toString()).stripTrailingZeros() : v)
        .map(String::valueOf)
        .collect(Collectors.joining("|"));
  }
}
