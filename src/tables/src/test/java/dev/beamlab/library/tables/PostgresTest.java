package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PostgresTest extends JdbcContract {
  private static LocalPostgres server;

  record Reading(Double n, Instant at) {}

  record Typed(String mood, Nest nest, String address, List<LocalDate> days) {}

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    server = new LocalPostgres(dir);
  }

  @AfterAll
  static void stop() throws Exception {
    server.stop();
  }

  @Override
  String url() {
    return server.url();
  }

  @Test
  void postgresOwnTypesAreReadAsWhatTheyAre() {
    String query =
        "SELECT 1::int2 a, 1.50::numeric b, B'101' c, '1 day'::interval d, '{\"k\": 1}'::jsonb e,"
            + " ARRAY[1, NULL] f, 1234.5::money g, '04:05+02'::timetz h, 'infinity'::date i,"
            + " '2024-01-02 03:00+02'::timestamptz j, ARRAY['2024-01-02'::date] k";

    assertThat(values(Tables.readJdbc(url(), query)))
        .containsExactly(
            List.of(
                1,
                new BigDecimal("1.50"),
                "101",
                "1 day",
                "{\"k\": 1}",
                Arrays.asList(1, null),
                "$1,234.50",
                "04:05:00+02",
                LocalDate.MAX,
                Instant.parse("2024-01-02T01:00:00Z"),
                List.of(LocalDate.of(2024, 1, 2))));
    Map.of("'NaN'::numeric", "NaN", "ARRAY[['a'], ['b']]", "several dimensions")
        .forEach(
            (value, words) ->
                assertThatThrownBy(() -> read(Tables.readJdbc(url(), "SELECT " + value + " v")))
                    .hasMessageContainingAll("column \"v\"", words));
  }

  @Test
  void textAndNestedValuesGoIntoEnumsJsonAndArrays() throws SQLException {
    sql("CREATE SCHEMA zoo; CREATE TYPE mood AS ENUM ('calm')");
    sql("CREATE TABLE zoo.typed (mood mood, nest jsonb, address inet, days date[])");
    Typed one =
        new Typed("calm", new Nest("oak", 3), "10.0.0.1", List.of(LocalDate.of(2024, 1, 2)));
    List<Typed> all = List.of(one, new Typed(null, null, null, null), one, one);
    write(Tables.writeJdbc(url(), "zoo.typed"), Typed.class, all);

    assertThat(read(Tables.readJdbc(url(), "SELECT * FROM zoo.typed", Typed.class)))
        .containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void aFractionIsNotRoundedNorAnInstantGivenAZone() throws SQLException {
    sql("CREATE TABLE readings (n int, at timestamp)");
    for (Reading reading : List.of(new Reading(1.5, null), new Reading(1.0, Instant.EPOCH))) {
      assertThatThrownBy(
              () -> write(Tables.writeJdbc(url(), "readings"), Reading.class, List.of(reading)))
          .hasMessageContaining("does not fit the type");
    }
    assertThat(sql("SELECT n FROM readings")).isEmpty();
  }

  @Test
  void aStreamIsWrittenToANewTable() throws SQLException {
    Pipeline p = Pipeline.create();
    p.apply(
            TestStream.create(Coders.of(Bird.class))
                .addElements(new Bird(1, "jay"), new Bird(2, "owl"))
                .advanceWatermarkToInfinity())
        .apply(Tables.writeJdbc(url(), "streamed"));
    p.run();

    assertThat(sql("SELECT id FROM streamed ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void aRefusedLoginOrAnAbsentServerIsNamedWithoutThePassword() throws Exception {
    String here = "127.0.0.1:" + server.port;
    String absent = "127.0.0.1:" + LocalPostgres.freePort();
    Map.of(
            here + "/postgres?password=wr0ng&user=ann", "password authentication failed",
            "ann:wr0ng@" + here + "/postgres", "password authentication failed",
            here + "/postgres?password=wr0ng%", "has a bare %",
            here + "/a/b?password=wr0ng", "No JDBC driver takes",
            absent + "/postgres?password=wr0ng", "refused")
        .forEach(
            (rest, words) ->
                assertThatThrownBy(
                        () -> read(Tables.readJdbc("jdbc:postgresql://" + rest, "SELECT 1")))
                    .hasMessageContainingAll("//127.0.0.1:", words)
                    .extracting(ExceptionUtils::getStackTrace)
                    .asString()
                    .doesNotContain("wr0ng"));
  }

  @Test
  void noStepShowsThePassword() {
    Pipeline p = Pipeline.create();
    p.apply(Tables.readJdbc(url(), "SELECT 1 AS n")).apply(Tables.writeJdbc(url(), "shown"));
    StringBuilder shown = new StringBuilder();
    p.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public void leaveCompositeTransform(Node node) {
            if (!node.isRootNode()) {
              shown.append(node.getFullName()).append(DisplayData.from(node.getTransform()));
            }
          }
        });

    assertThat(shown).contains("127.0.0.1").doesNotContain(LocalPostgres.PASSWORD);
  }
}
