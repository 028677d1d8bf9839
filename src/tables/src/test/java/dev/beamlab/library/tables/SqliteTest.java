package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Tables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteTest extends JdbcContract {
  @TempDir Path dir;

  record Measure(BigDecimal exact, Double real) {}

  @Override
  String url() {
    return "jdbc:sqlite:" + dir.resolve("birds.db");
  }

  @BeforeEach
  void createFile() throws SQLException {
    sql("CREATE TABLE t (n)");
  }

  @Test
  void aColumnGetsTheTypeThatItsValuesFit() throws SQLException {
    sql("CREATE TABLE loose (a INT, b INT, c, d DATE, e DATETIME)");
    sql("INSERT INTO loose VALUES (1, 1, NULL, '2024-01-02', 5)");
    sql("INSERT INTO loose VALUES (1.5, 'n/a', '007', '2024-01-02 03:04:05', 6)");

    assertThat(values(Tables.readJdbc(url(), "SELECT *, e * 1.0 AS f FROM loose")))
        .containsExactlyInAnyOrder(
            Arrays.asList(1.0, "1", null, LocalDateTime.of(2024, 1, 2, 0, 0), 5L, 5.0),
            Arrays.asList(1.5, "n/a", "007", LocalDateTime.of(2024, 1, 2, 3, 4, 5), 6L, 6.0));
  }

  @Test
  void aLateValueOfAnotherTypeIsRefusedAndNotReadAsZero() {
    String query =
        "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 1001)"
            + " SELECT iif(n = 1001, 'owl', n) AS n FROM s";

    assertThatThrownBy(() -> read(Tables.readJdbc(url(), query)))
        .hasMessageContaining("row 1001, column \"n\": \"owl\" does not fit the type INT64");
  }

  @Test
  void whatSqliteWouldChangeIsRefused() throws SQLException {
    JdbcWrite write = Tables.writeJdbc(url(), "measures");
    List<Measure> longOne = List.of(new Measure(new BigDecimal("0.12345678901234567891"), 1.0));
    assertThatThrownBy(() -> write(write, Measure.class, List.of(new Measure(null, Double.NaN))))
        .hasMessageContaining("would store NaN as null");
    assertThatThrownBy(() -> write(write, Measure.class, longOne))
        .hasMessageContaining("Write it to a TEXT column");

    sql("CREATE TABLE texts (exact TEXT, real REAL)");
    write(Tables.writeJdbc(url(), "texts"), Measure.class, longOne);
    assertThat(read(Tables.readJdbc(url(), "SELECT * FROM texts", Measure.class)))
        .isEqualTo(longOne);
  }

  @Test
  void aMissingOrForeignFileIsNamedAndNotCreated() throws IOException {
    Files.delete(dir.resolve("birds.db"));
    assertThatThrownBy(() -> read(Tables.readJdbc(url(), "SELECT * FROM t")))
        .hasMessageContainingAll("birds.db", "Unable to open");
    assertThat(dir).isEmptyDirectory();

    Files.writeString(dir.resolve("birds.db"), "name,score\nowl,22\n");
    assertThatThrownBy(() -> read(Tables.readJdbc(url(), "SELECT * FROM t")))
        .hasMessageContainingAll("birds.db", "not a database");
  }

  @Test
  void anotherDatabaseNeedsOnlyItsDriverAndATable() throws SQLException {
    String h2 = "jdbc:h2:mem:birds;USER=ann;PASSWORD=h0ot";
    try (Connection open = DriverManager.getConnection(h2);
        Statement statement = open.createStatement()) {
      statement.execute("CREATE TABLE birds (id BIGINT, first_name VARCHAR)");
      List<Bird> birds = List.of(new Bird(1, "jay"), new Bird(2, null));
      write(Tables.writeJdbc(h2, "birds"), Bird.class, birds);

      assertThat(read(Tables.readJdbc(h2, "SELECT * FROM birds", Bird.class)))
          .containsExactlyInAnyOrderElementsOf(birds);
      assertThatThrownBy(() -> write(Tables.writeJdbc(h2, "other"), Bird.class, birds))
          .hasMessageContaining("There is no table other in jdbc:h2:mem:birds. Create it first");
    }
    assertThatThrownBy(() -> read(Tables.readJdbc("jdbc:owl://a:h0ot@nest/x?pwd=h0ot", "SELECT 1")))
        .hasMessageStartingWith("No JDBC driver takes jdbc:owl://nest/x. ");
  }
}
