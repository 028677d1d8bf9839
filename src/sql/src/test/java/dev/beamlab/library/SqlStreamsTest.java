package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.engine.FusedRunner;
import dev.beamlab.engine.Tap;
import dev.beamlab.library.sql.QueryException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlStreamsTest {
  record Seen(String bird, int n, Instant at) {}

  record Family(String bird, String family) {}

  private final Pipeline p = Coders.register(Pipeline.create());

  private static TimestampedValue<Seen> seen(String bird, int n, int second) {
    Instant at = Instant.ofEpochSecond(second);
    return TimestampedValue.of(new Seen(bird, n, at), at);
  }

  private PCollection<Row> query(String query) {
    PCollection<Seen> raw =
        p.apply(
            TestStream.create(Coders.of(Seen.class))
                .addElements(seen("owl", 1, 10), seen("wren", 5, 20), seen("owl", 2, 30))
                .advanceWatermarkTo(Instant.ofEpochSecond(60))
                .addElements(seen("owl", 4, 70))
                .advanceWatermarkToInfinity());
    Window<Seen> minutes = Window.into(FixedWindows.of(Duration.standardMinutes(1)));
    return PCollectionTuple.of("raw", raw)
        .and("minutes", raw.apply("Minutes", minutes))
        .and("hours", raw.apply("Hours", Window.into(FixedWindows.of(Duration.standardHours(1)))))
        .and(
            "sessions",
            raw.apply(
                "Sessions", Window.into(Sessions.withGapDuration(Duration.standardSeconds(25)))))
        .and(
            "late",
            raw.apply(
                "Late",
                minutes.withAllowedLateness(Duration.standardHours(1)).accumulatingFiredPanes()))
        .and(
            "families",
            p.apply(Create.of(new Family("owl", "raptor"), new Family("crow", "corvid"))))
        .apply(Sql.query(query));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT n FROM raw WHERE bird = 'owl'                                     | [[1], [2], [4]]
          SELECT bird, SUM(n), COUNT(DISTINCT n) FROM minutes GROUP BY bird        | [[owl, 3, 2], [owl, 4, 1], [wren, 5, 1]]
          SELECT bird, SUM(n) FROM sessions GROUP BY bird                          | [[owl, 3], [owl, 4], [wren, 5]]
          SELECT SUM(n) FROM late                                                  | [[4], [8]]
          SELECT n FROM minutes ORDER BY n DESC LIMIT 1                            | [[4], [5]]
          SELECT n, RANK() OVER (ORDER BY n) FROM minutes                          | [[1, 1], [2, 2], [4, 1], [5, 3]]
          SELECT a.n, b.n FROM minutes a JOIN minutes b ON a.bird = b.bird AND a.n < b.n | [[1, 2]]
          SELECT n, family FROM families f RIGHT JOIN raw r ON f.bird = r.bird AND n > 1 | [[1, null], [2, raptor], [4, raptor], [5, null]]
          SELECT n FROM raw WHERE bird NOT IN (SELECT bird FROM families)          | [[5]]
          SELECT n FROM raw r WHERE EXISTS (SELECT 1 FROM families WHERE bird = r.bird) | [[1], [2], [4]]
          SELECT n, (SELECT COUNT(*) FROM minutes WHERE bird = 'wren') FROM minutes | [[1, 1], [2, 1], [4, 0], [5, 1]]
          SELECT n, (SELECT COUNT(*) FROM minutes WHERE n > m.n) FROM minutes m    | [[1, 2], [2, 1], [4, 0], [5, 0]]
          SELECT MINUTE(TUMBLE_END(at, INTERVAL '1' MINUTE)), SUM(n) FROM raw GROUP BY TUMBLE(at, INTERVAL '1' MINUTE) | [[1, 8], [2, 4]]
          SELECT SUM(n) FROM raw GROUP BY HOP(at, INTERVAL '1' MINUTE, INTERVAL '2' MINUTE) | [[12], [4], [8]]
          SELECT SECOND(SESSION_END(at, INTERVAL '15' SECOND)), SUM(n) FROM raw GROUP BY SESSION(at, INTERVAL '15' SECOND) | [[25, 4], [45, 8]]
          """)
  void worksWithinEachWindow(String query, String expected) {
    Queue<String> rows = new ConcurrentLinkedQueue<>();
    query(query).apply(Tap.all(part -> row -> rows.add(row.getValue().getValues().toString())));
    FusedRunner.create().run(p);
    assertThat(rows.stream().sorted().toList()).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT COUNT(*) FROM raw                                                 | has no windows
          SELECT DISTINCT bird FROM raw                                            | has no windows
          SELECT * FROM raw LIMIT 3                                                | LIMIT would wait
          SELECT LAG(n) OVER (ORDER BY at) FROM raw                                | OVER would wait
          SELECT * FROM raw a JOIN raw b ON a.n = b.n                              | has no windows
          SELECT * FROM late ORDER BY n                                            | may fire several times
          SELECT * FROM late a LEFT JOIN late b ON a.n = b.n                       | may fire several times
          SELECT SUM(total) FROM (SELECT SUM(n) total FROM late GROUP BY bird)     | each firing
          SELECT * FROM minutes m JOIN hours h ON m.n = h.n                        | different windows
          SELECT bird FROM minutes UNION ALL SELECT bird FROM families             | different windows
          SELECT * FROM families f LEFT JOIN minutes m ON f.bird = m.bird          | to have no match
          SELECT * FROM families WHERE bird IN (SELECT bird FROM minutes)          | to have no match
          SELECT * FROM sessions WHERE n > (SELECT AVG(n) FROM sessions)           | sessions of its own
          SELECT * FROM raw WHERE at < CURRENT_TIMESTAMP                           | would stay at the time
          """)
  void refusesWhatCannotBeDoneWithinAWindow(String query, String problem) {
    assertThatThrownBy(() -> query(query))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(problem);
  }
}
