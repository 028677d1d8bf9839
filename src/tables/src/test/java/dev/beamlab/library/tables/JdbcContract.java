package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

/** What holds for both databases. */
abstract class JdbcContract {
  private static final List<Object> READ = Collections.synchronizedList(new ArrayList<>());

  enum Kind {
    RAPTOR,
    WADER
  }

  record Nest(String tree, int eggs) {}

  record Everything(
      int id,
      Long count,
      Double weight,
      Float ratio,
      BigDecimal price,
      Boolean ringed,
      String commonName,
      Kind kind,
      LocalDate born,
      LocalTime sings,
      LocalDateTime seen,
      Instant logged,
      UUID ring,
      List<String> calls,
      Nest nest,
      Map<String, Integer> prey) {}

  record Bird(int id, String firstName) {}

  abstract String url();

  @Test
  void everyTypeAndEveryNullSurvivesARoundTrip() {
    List<Everything> all =
        List.of(
            new Everything(
                1,
                Long.MIN_VALUE,
                0.1 + 0.2,
                0.1f,
                new BigDecimal("-12345.67"),
                true,
                "it's \"007\" \u00e9",
                Kind.WADER,
                LocalDate.of(1500, 3, 1),
                LocalTime.of(4, 5),
                // In much of Europe, this time did not occur.
                LocalDateTime.parse("2024-03-31T02:30:00.123456"),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                UUID.fromString("12345678-1234-1234-1234-123456789012"),
                Arrays.asList("a,b", "\"}\\", null, "NULL", ""),
                new Nest("oak", 3),
                Map.of("vole", 2)),
            new Everything(
                2, null, null, null, null, null, null, null, null, null, null, null, null, null,
                null, null));
    write(Tables.writeJdbc(url(), "everything"), Everything.class, all);

    assertThat(read(Tables.readJdbc(url(), "SELECT * FROM everything", Everything.class)))
        .containsExactlyInAnyOrderElementsOf(all);
    Everything first = all.get(0);
    String query = "SELECT count, price, ringed, born, sings, seen, logged, ring FROM everything";
    assertThat(values(Tables.readJdbc(url(), query + " WHERE born = ?").withParameters(first.born)))
        .containsExactly(
            List.of(
                first.count,
                first.price,
                true,
                first.born,
                first.sings,
                first.seen,
                first.logged,
                first.ring));
  }

  @Test
  void namesAndValuesStayNamesAndValues() throws SQLException {
    String odd = "x\"); DROP TABLE t; -- ?";
    Schema schema = Schema.builder().addStringField(odd).build();
    Pipeline p = Pipeline.create();
    p.apply(Create.of(Row.withSchema(schema).addValue("'); --").build()).withRowSchema(schema))
        .apply(Tables.writeJdbc(url(), odd));
    p.run();

    String quoted = '"' + odd.replace("\"", "\"\"") + '"';
    assertThat(sql("SELECT " + quoted + " FROM " + quoted)).containsExactly("'); --");
  }

  @Test
  void fieldsFindAnExistingTablesColumnsAndRowsAreAdded() throws SQLException {
    sql("CREATE TABLE flock (first_name TEXT, id INT, note TEXT DEFAULT 'new')");
    sql("INSERT INTO flock VALUES ('jay', 1, 'old')");
    write(Tables.writeJdbc(url(), "Flock"), Bird.class, List.of(new Bird(2, "owl")));

    assertThat(sql("SELECT id || first_name || note FROM flock ORDER BY id"))
        .containsExactly("1jayold", "2owlnew");
    assertThatThrownBy(() -> write(Tables.writeJdbc(url(), "flock"), Nest.class, List.of()))
        .hasMessageContaining("no column for the field tree among [first_name, id, note]");
  }

  @Test
  void aKeyMakesAWriteRepeatableAndWithoutItTheRefusalIsShort() throws SQLException {
    JdbcWrite plain = Tables.writeJdbc(url(), "keyed");
    write(plain.withKey("id"), Bird.class, List.of());
    assertThat(sql("SELECT count(*) FROM keyed")).containsExactly("0");
    write(plain.withKey("id"), Bird.class, List.of(new Bird(1, "jay")));
    write(plain.withKey("id"), Bird.class, List.of(new Bird(1, "owl"), new Bird(1, "owl")));

    assertThat(sql("SELECT \"firstName\" FROM keyed")).containsExactly("owl");
    assertThatThrownBy(() -> write(plain, Bird.class, List.of(new Bird(1, "tern"))))
        .rootCause()
        .hasMessageMatching("(?i)Cannot write to keyed in jdbc:[^?]*: .*unique.*")
        .hasMessageNotContaining("INSERT");
  }

  @Test
  void applyingAWriteChangesNothing() {
    Coders.register(Pipeline.create())
        .apply(Create.of(new Bird(1, "jay")))
        .apply(Tables.writeJdbc(url(), "unborn"));

    assertThatThrownBy(() -> sql("SELECT * FROM unborn")).hasMessageContaining("unborn");
  }

  @Test
  void aReadCannotWrite() throws SQLException {
    sql("CREATE TABLE kept AS SELECT 1 AS n");

    assertThatThrownBy(() -> read(Tables.readJdbc(url(), "DELETE FROM kept RETURNING n")))
        .hasMessageMatching("(?s).*read-?only.*");
    assertThatThrownBy(() -> Tables.readJdbc(url(), "SELECT ';'; COMMIT; DELETE FROM kept"))
        .hasMessageContaining("exactly one statement");
    assertThat(values(Tables.readJdbc(url(), "SELECT ';' AS \"a;\" /* ; */ FROM kept; -- ;")))
        .containsExactly(List.of(";"));
  }

  @Test
  void aJobCanWriteToTheDatabaseThatItReads() throws SQLException {
    sql(
        "CREATE TABLE many AS WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s"
            + " WHERE n < 2500) SELECT n FROM s");
    Pipeline p = Pipeline.create();
    p.apply(Tables.readJdbc(url(), "SELECT n FROM many")).apply(Tables.writeJdbc(url(), "copied"));
    p.run();

    assertThat(sql("SELECT count(*) || ' ' || sum(n) FROM copied")).containsExactly("2500 3126250");
  }

  @Test
  void aValueThatARecordWouldChangeIsRefused() {
    Map.of(
            "1.5", "\"1.5\" does not fit the type INT32",
            "3000000000", "\"3000000000\" does not fit the type INT32",
            "'owl'", "\"owl\" does not fit the type INT32",
            "CAST(NULL AS INT)", "its field cannot be null")
        .forEach(
            (value, words) -> {
              String query = "SELECT " + value + " AS id, 'jay' AS first_name";
              assertThatThrownBy(() -> read(Tables.readJdbc(url(), query, Bird.class)))
                  .hasMessageContainingAll("row 1, column \"id\"", words);
            });
  }

  @Test
  void aWrongQueryIsRefusedWhenApplied() {
    Map.of(
            "SELECT 1 AS a, 2 AS a", "several columns named a",
            "SELECT * FROM nowhere", "nowhere",
            "SELECT 1 WHERE 1 = ?", "has 1 ? and withParameters gives 0")
        .forEach(
            (query, words) ->
                assertThatThrownBy(() -> Pipeline.create().apply(Tables.readJdbc(url(), query)))
                    .hasMessageContaining(words)
                    .hasNoCause());
    assertThatThrownBy(
            () -> Pipeline.create().apply(Tables.readJdbc(url(), "SELECT 1 AS id", Bird.class)))
        .hasMessageContaining("no column for the field firstName. Its columns are [id]");
  }

  @Test
  void aTableThatIsAlteredAfterTheApplyIsNotReadByItsOldColumns() throws SQLException {
    sql("CREATE TABLE moving AS SELECT 1 AS a, 2 AS b");
    Pipeline p = Pipeline.create();
    p.apply(Tables.readJdbc(url(), "SELECT * FROM moving"));
    sql("DROP TABLE moving");
    sql("CREATE TABLE moving AS SELECT 2 AS b, 1 AS a");

    assertThatThrownBy(p::run).hasMessageContaining("are now [b, a]. Apply the read again");
  }

  /** Runs a statement through the driver alone, and gives its first column. */
  List<String> sql(String text) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      if (statement.execute(text)) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            values.add(rows.getString(1));
          }
        }
      }
    }
    return values;
  }

  static <T> void write(JdbcWrite write, Class<T> type, List<T> elements) {
    Pipeline p = Pipeline.create();
    p.apply(Create.of(elements).withCoder(Coders.of(type))).apply(write);
    p.run();
  }

  static List<List<Object>> values(JdbcRead<Row> read) {
    return read(read).stream().map(Row::getValues).toList();
  }

  @SuppressWarnings("unchecked")
  static <T> List<T> read(JdbcRead<T> read) {
    READ.clear();
    Pipeline p = Pipeline.create();
    p.apply(read).apply(ParDo.of(new Keep<>()));
    p.run();
    return (List<T>) List.copyOf(READ);
  }

  private static final class Keep<T> extends DoFn<T, Void> {
    @ProcessElement
    public void process(ProcessContext context) {
      READ.add(context.element());
    }
  }
}
