package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.engine.FusedRunner;
import dev.beamlab.engine.Tap;
import dev.beamlab.library.sql.QueryException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a comparison with DuckDB cannot show: names, Java's types, refusals and errors. */
class SqlTest {
  enum Kind {
    SONG,
    PREY
  }

  record Size(double span, BigDecimal weight) {}

  record Sale(String shop, int bytes, int qty, double price, BigDecimal amount, String note) {}

  @SuppressWarnings("ArrayRecordComponent") // A table may have one.
  record Bird(
      String name,
      Kind kind,
      byte legs,
      float score,
      Size size,
      List<Size> eggs,
      Map<String, Integer> counts,
      Instant seen,
      LocalDate date,
      byte[] code) {}

  private final Pipeline p = Coders.register(Pipeline.create());

  private final PCollectionTuple tables =
      PCollectionTuple.of(
              "sales",
              p.apply(
                  "Sales",
                  Create.of(
                      new Sale(
                          "a", 2_000_000_000, 1, 19.99, new BigDecimal("10.50"), "late parcel"),
                      new Sale(
                          "a",
                          2_000_000_000,
                          2,
                          2.75,
                          new BigDecimal("10.50"),
                          "hello\nlate parcel"))))
          .and(
              "birds",
              p.apply(
                  "Birds",
                  Create.of(
                      new Bird(
                          "owl",
                          Kind.PREY,
                          (byte) 2,
                          0.1f,
                          new Size(1.1, new BigDecimal("0.55")),
                          List.of(new Size(0.04, BigDecimal.ONE), new Size(0.05, BigDecimal.TEN)),
                          Map.of("wood", 3),
                          Instant.parse("2024-01-31T10:05:00.000250Z"),
                          LocalDate.of(2024, 1, 31),
                          new byte[] {1}),
                      new Bird(
                          "wren",
                          Kind.SONG,
                          (byte) 2,
                          2.5f,
                          null,
                          List.of(),
                          Map.of(),
                          Instant.parse("2024-01-31T10:05:00Z"),
                          null,
                          new byte[] {-1}))));

  private String answer(String query) {
    List<Object> rows = new ArrayList<>();
    tables
        .apply(Sql.query(query))
        .apply(Tap.first(100, row -> rows.add(row.getValue().getValues())));
    FusedRunner.create().run(p);
    return rows.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT SUM(bytes), AVG(qty) FROM sales                                   | [[4000000000, 1.5]]
          SELECT shop FROM sales GROUP BY shop HAVING AVG(qty) > 1.2               | [[a]]
          SELECT CAST(price AS DECIMAL(10,1)), CAST(amount AS VARCHAR) FROM sales ORDER BY 1 | [[2.8, 10.50], [20, 10.50]]
          SELECT CAST(price AS DECIMAL) AS price, COUNT(*) FROM sales GROUP BY CAST(price AS DECIMAL) ORDER BY price | [[2.75, 1], [19.99, 1]]
          SELECT qty FROM sales WHERE note LIKE 'hello_late%'                      | [[2]]
          SELECT qty, RANK() OVER (ORDER BY price DESC), COUNT(*) OVER (PARTITION BY shop) FROM sales WHERE qty > 0 ORDER BY 1 | [[1, 1, 2], [2, 2, 2]]
          SELECT * FROM (SELECT shop, qty, price FROM sales) PIVOT (SUM(price) FOR qty IN (1 AS x, 2 AS y)) | [[a, 19.99, 2.75]]
          SELECT 7 / 2, 1.0 / 3, 1e0 / 4, CAST(2.675e0 AS DECIMAL(5, 2))           | [[3, 0.33333333333333333333, 0.25, 2.68]]
          SELECT SUM(qty / (qty - 1)) FILTER (WHERE qty > 1), MAX(CASE WHEN qty > 5 THEN 1 / 0 END) FROM sales | [[2, null]]
          SELECT SUM(n) FROM (VALUES (9223372036854775807), (1), (-2)) t(n)        | [[9223372036854775806]]
          SELECT SUM(x), VAR_POP(y) FROM (VALUES (1e16, 1e9 + 1), (1e0, 1e9 + 1), (-1e16, 1e9 + 1)) t(x, y) | [[1.0, 0.0]]
          SELECT kind, legs, score, b.size.weight FROM birds b WHERE score = 0.1   | [[PREY, 2, 0.1, 0.55]]
          SELECT name, date, weight FROM birds, UNNEST(eggs) ORDER BY span         | [[owl, 2024-01-31, 1], [owl, 2024-01-31, 10]]
          SELECT eggs[2].weight, counts['wood'], CARDINALITY(counts) FROM birds ORDER BY name | [[10, 3, 1], [null, null, 0]]
          SELECT k, v FROM birds, UNNEST(counts) AS c(k, v)                        | [[wood, 3]]
          SELECT COUNT(DISTINCT seen), MAX(seen), COUNT(DISTINCT size) FROM birds  | [[2, 2024-01-31T10:05:00.000Z, 1]]
          SELECT a.name FROM birds a JOIN birds b ON a.size = b.size AND a.code < X'02' | [[owl]]
          SELECT MAX(seen) - MIN(seen), MAX(date) + INTERVAL '1' MONTH FROM birds  | [[PT0.00025S, 2024-02-29]]
          SELECT Name FROM BIRDS WHERE DATE < current_date AND seen < NOW();       | [[owl]]
          SELECT COUNT(*) count, MIN("name") AS year FROM birds ORDER BY year      | [[2, owl]]
          SELECT qty FROM sales s WHERE EXISTS (SELECT 1 FROM sales WHERE qty <> s.qty) AND NOT EXISTS (SELECT 1 FROM sales WHERE qty > s.qty) | [[2]]
          WITH t(n) AS (VALUES (1), (2)) SELECT n::VARCHAR FROM t ORDER BY n DESC  | [[2], [1]]
          """)
  void answers(String query, String rows) {
    assertThat(answer(query)).isEqualTo(rows);
  }

  @Test
  void aResultKeepsItsColumnsNamesAndTypes() {
    String query =
        "SELECT NAME, legs, score, size, legs + 1, COUNT(*) AS Size, SUM(legs) n, NULL AS nothing FROM birds GROUP BY 1, 2, 3, 4";
    Schema given = tables.get("birds").getSchema();
    assertThat(tables.apply(Sql.query(query)).getSchema().getFields())
        .containsExactly(
            given.getField("name"),
            given.getField("legs"),
            given.getField("score"),
            given.getField("size"),
            Schema.Field.of("EXPR$4", FieldType.INT32),
            Schema.Field.of("Size", FieldType.INT64),
            Schema.Field.of("n", FieldType.INT64),
            Schema.Field.nullable("nothing", FieldType.STRING));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT nmae FROM birds                        | Column 'nmae' not found.         | birds has name, kind
          SELECT * FROM sales WHERE shop = "TX"         | Column 'TX' not found.           | single quotes: 'TX'
          SELECT * FROM brids                           | Table 'brids' not found.         | sales has shop
          SELECT qty::INT FROM sales wher qty > 1       | syntax error on line 1           | backticks
          DELETE FROM sales                             | This is not a query.             | SELECT or WITH
          SELECT shop, qty FROM sales GROUP BY shop     | 'qty' is not being grouped       | Add it to GROUP BY
          SELECT RAND() FROM sales                      | no function RAND                 | MD5
          SELECT UPER(shop) FROM sales                  | no function UPER                 | with Java
          SELECT SUM(shop) FROM sales                   | Cannot apply SUM to (VARCHAR)    | Use CAST
          SELECT * FROM sales WHERE shop = 1            | shop is VARCHAR                  | Use CAST
          SELECT * FROM birds WHERE date > '31/01/2024' | cannot be read as DATE           | '2024-01-31
          SELECT DATE '2023-02-30'                      | cannot be read as DATE           | '2024-01-31
          SELECT shop FROM sales UNION SELECT qty FROM sales | VARCHAR                     | CAST
          SELECT CAST(date AS INTEGER) FROM birds       | no cast from DATE to INTEGER     | EPOCH
          SELECT CAST(shop AS CHAR(3)) FROM sales       | no cast to CHAR                  | VARCHAR
          SELECT shop SIMILAR TO 'a' FROM sales         | SIMILAR TO is not supported      | REGEXP_MATCHES
          SELECT REGEXP_MATCHES(shop, '(') FROM sales   | not a regular expression         | Unclosed group
          SELECT DATE_TRUNC('fortnight', date) FROM birds | no unit 'fortnight'            | MONTH
          SELECT QUANTILE_CONT(qty, 95) FROM sales      | no percentile 95                 | 0.95
          SELECT DISTINCT counts FROM birds             | Maps cannot be compared          | m['key']
          SELECT DISTINCT ON (shop) qty FROM sales      | syntax error                     | QUALIFY
          SELECT * FROM sales WHERE qty = ?             | parameters                       | Write the value
          SELECT * FROM sales TABLESAMPLE BERNOULLI(10) | SAMPLE is not supported          | MD5
          SELECT TUMBLE_START(seen, INTERVAL '1' DAY) FROM birds | belongs in GROUP BY     | DATE_TRUNC
          SELECT 1 FROM birds GROUP BY TUMBLE(seen, INTERVAL '1' MONTH) | Months differ    | DATE_TRUNC
          SELECT 1 FROM birds GROUP BY TUMBLE(seen, INTERVAL '0' DAY) | positive           | interval
          SELECT * FROM TABLE(TUMBLE(TABLE birds, DESCRIPTOR(seen), INTERVAL '1' DAY)) | not supported | GROUP BY TUMBLE
          WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT * FROM t | RECURSIVE is not | for each level
          SELECT * FROM sales a LEFT JOIN sales b ON b.qty IN (SELECT 1) | ON of an outer join | before the join
          """)
  void refusesWhenAppliedAndSaysWhatToWrite(String query, String problem, String advice) {
    assertThatThrownBy(() -> tables.apply(Sql.query(query)))
        .isInstanceOfSatisfying(
            QueryException.class,
            refusal -> {
              assertThat(refusal.problem()).contains(problem);
              assertThat(refusal.advice()).contains(advice);
            });
  }

  @Test
  void pointsAtASyntaxErrorInTheQueryAsItWasTyped() {
    assertThatThrownBy(() -> answer("SELECT shop\n  FROM sales WHERE QTY::INT > > 1"))
        .hasMessageContaining(
            "line 2:\n  FROM sales WHERE QTY::INT > > 1\n" + " ".repeat(28) + "^\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT bytes * 2 FROM sales WHERE qty = 1     | 2000000000 * 2 overflows INTEGER, in the row where bytes = 2000000000, qty = 1. Cast a value to BIGINT
          SELECT shop, price / (qty - 2) FROM sales     | Division by zero in 2.75 / 0.0, in the row where shop = 'a', qty = 2, price = 2.75.
          SELECT 1 FROM sales a JOIN sales b ON a.qty / (a.qty * b.qty - 4) > 0 | in the row where qty = 2, qty (2) = 2.
          SELECT CAST(price AS DECIMAL(2, 1)) FROM sales | 19.99 does not fit in DECIMAL(2, 1)
          SELECT shop, SUM(bytes * 4000000000) FROM sales GROUP BY 1 | overflows BIGINT, in the group where shop = 'a'.
          SELECT SUM(qty * 8e307) FROM sales            | A sum overflows DOUBLE
          SELECT (SELECT qty FROM sales)                | one value gives 2 rows
          SELECT date + 9000000000000000000 FROM birds  | is out of range, in the row where date = 2024-01-31
          """)
  void aValueWithNoRightAnswerStopsTheRunAndNamesItsRow(String query, String message) {
    assertThatThrownBy(() -> answer(query)).rootCause().hasMessageContaining(message);
  }

  @Test
  void runsOnDirectRunner() {
    String query =
        """
        SELECT s.shop, MEDIAN(s.price), COUNT(b.name), RANK() OVER (ORDER BY s.shop), (SELECT STDDEV(qty) > 0 FROM sales)
        FROM sales s LEFT JOIN birds b ON s.qty = b.legs AND b.score < s.price
        GROUP BY ROLLUP (s.shop) ORDER BY 1 LIMIT 5""";
    PAssert.that(
            tables
                .apply(Sql.query(query))
                .apply(
                    MapElements.into(TypeDescriptors.strings())
                        .via(row -> row.getValues().toString())))
        .containsInAnyOrder("[a, 2.75, 2, 1, true]", "[null, 2.75, 2, 2, true]");
    p.run().waitUntilFinish();
  }
}
