package dev.beamlab.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sql} and {@code %%sql}, in one kernel. */
class SqlIT {
  @TempDir static Path directory;
  private static Jupyter kernel;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(
        directory.resolve("seen.csv"),
        """
        date,site,Bird Name,count,at
        2024-01-31,marsh,owl,3,2024-01-31 10:05
        2024-02-01,wood,finch,5,2024-02-01 11:00
        2024-02-01,wood,owl,,2024-02-01 11:30
        2024-03-01,,wren,2,
        """);
    kernel = new Jupyter(directory, "", "");
    kernel.run(
        """
        var p = Pipeline.create();
        var rows = p.apply(Tables.readCsv("seen.csv"));
        enum Kind { SONG, PREY }
        record Size(double span) {}
        record Bird(String name, Kind kind, BigDecimal cost, Size size, Optional<UUID> id) {}
        var birds = p.apply(Create.of(
            new Bird("owl", Kind.PREY, new BigDecimal("1.55"), new Size(1.1), Optional.of(new UUID(0, 1))),
            new Bird("finch", Kind.SONG, new BigDecimal("0.10"), null, Optional.empty())));
        var words = p.apply(events().at("12:00:10", "owl").at("12:01:10", "owl", "owl"))
            .apply(Window.<String>into(FixedWindows.of(Duration.standardMinutes(1))));
        var pairs = p.apply(Create.of(KV.of("a", 1), KV.of("b", 2)));
        void query(String text) {
          System.out.print(collect(sql(text)).stream().map(row -> row.getValues().toString()).sorted().toList());
        }""");
  }

  @AfterAll
  static void stop() throws IOException {
    kernel.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT DATE, sum(count) AS count FROM Rows WHERE date < DATE '2024-03-01' GROUP BY date | [[2024-01-31, 3], [2024-02-01, 5]]
          SELECT `bird name`, EXTRACT(HOUR FROM at) FROM rows WHERE at > TIMESTAMP '2024-02-01 11:15:00' | [[owl, 11]]
          SELECT kind, b.size.span, id FROM birds b | [[PREY, 1.1, 00000000-0000-0000-0000-000000000001], [SONG, null, null]]
          SELECT name, COALESCE(cost, 0.5) FROM birds WHERE cost > 0.1 AND cost = 1.55 | [[owl, 1.55]]
          SELECT `Bird Name`, kind FROM rows LEFT JOIN birds ON `Bird Name` = name | [[finch, SONG], [owl, PREY], [owl, PREY], [wren, null]]
          SELECT COUNT(*) FROM rows a JOIN rows b ON a.site = b.site | [[5]]
          SELECT COUNT(*) FROM rows a, rows b WHERE a.site = b.site | [[5]]
          SELECT COUNT(*) FROM rows WHERE site IN (SELECT site FROM rows) | [[3]]
          SELECT key FROM pairs ORDER BY value DESC LIMIT 1; | [[b]]
          SELECT value, COUNT(*) FROM words GROUP BY value | [[owl, 1], [owl, 2]]
          """)
  void answers(String query, String rows) {
    assertThat(
            kernel
                .run("query(\"" + query + "\");")
                .replaceAll("(Replaced|That took) .*\n", "")
                .strip())
        .isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT nmae FROM birds | Column 'nmae' not found. | birds has name, kind, cost, size, id.
          SELECT * FROM brids | There is no table brids. | The tables are rows, birds, words, pairs
          SELECT key FROM pairs wher value | syntax error on line 1 | backticks
          SELECT * FROM rows WHERE site = \\"wood\\" | Column 'wood' not found. | single quotes: 'wood'
          SELECT key, 1 / (value - 2) FROM pairs  | Division by zero | key = 'b', value = 2
          """)
  void saysWhatIsWrongInAFewLines(String query, String problem, String advice) {
    String error = kernel.fail("query(\"" + query + "\");");
    assertThat(error).contains(problem, advice).doesNotContain("calcite");
    assertThat(error.lines()).hasSizeLessThan(9);
  }

  @Test
  void aCellShowsItsResultNamesItAndReplacesItsStep() throws IOException {
    assertThat(kernel.cell("a", "%%sql big\nSELECT \"key\" FROM pairs WHERE key <> 'x\\y\"\"\"'"))
        .contains("2 rows");
    assertThat(kernel.cell("a", "%%sql big\nSELECT key FROM pairs\nWHERE value > 1"))
        .contains("Replaced step \"big\"", "1 row");
    assertThat(kernel.run("%%sql\nSELECT UPPER(key) AS loud FROM big")).contains("loud", "B");
    assertThat(kernel.fail("%%sql SELECT 1")).contains("name of a variable");

    assertThat(kernel.run("export(\"job\", big);")).contains("gives the session's result");
    assertThat(directory.resolve("job/src/main/java/job/Job.java"))
        .content()
        .contains("PCollectionTuple.of(\"pairs\", pairs)", "WHERE value > 1")
        .doesNotContain("birds", "x\\\\y");
    assertThat(directory.resolve("job/pom.xml")).content().doesNotContain("extensions-sql");
  }

  @Test
  void showKeepsTheOrder() {
    assertThat(kernel.run("show(sql(\"SELECT `Bird Name` FROM rows ORDER BY 1 DESC\"));"))
        .containsPattern("wren\\s+owl\\s+owl\\s+finch");
  }

  @Test
  void aQueryReadsOnlyTheColumnsThatItUses() throws IOException {
    Path file = Files.writeString(directory.resolve("two.csv"), "a,b\n1,2\n");
    kernel.run("var two = p.apply(Tables.readCsv(\"two.csv\"));");
    Files.writeString(file, "a,b\n3,owl\n");
    assertThat(kernel.run("query(\"SELECT SUM(a) FROM two\");")).contains("[[3]]");
    assertThat(kernel.run("query(\"SELECT COUNT(*) FROM two\");")).contains("[[1]]");
    assertThat(kernel.fail("query(\"SELECT SUM(b) FROM two\");")).contains("owl");
  }

  @Test
  void worksInStockJshell() throws Exception {
    ProcessBuilder stock = Prompt.process(directory, Prompt.Host.STOCK.command());

    try (Prompt prompt = new Prompt(stock)) {
      prompt.type("var numbers = Pipeline.create().apply(Create.of(1, 2, 3));");
      String query = "var total = sql(\"SELECT %s(value) FROM numbers\");";
      prompt.type(query.formatted("MAX"));
      assertThat(prompt.type(query.formatted("SUM"))).contains("Replaced step");
      assertThat(prompt.type("System.out.println(collect(total).get(0).getValues());"))
          .endsWith("[6]\n");
      assertThat(prompt.type("export(\"stock\", total);")).contains("/save session.jsh");
    }
  }
}
