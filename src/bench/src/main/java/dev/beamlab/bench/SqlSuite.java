package dev.beamlab.bench;

import static java.util.Objects.requireNonNull;

import dev.beamlab.engine.Tap;
import dev.beamlab.library.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.values.PCollectionTuple;

/** SQL beside DuckDB, both reading the same CSV files each time; and SQL beyond the heap. */
final class SqlSuite implements Suite {
  private static final String DUCKDB = "DuckDB";
  private static final String SESSION = "sql in the shell";
  private static final String SUM =
      "SELECT origin, COUNT(*), SUM(delay) FROM flights WHERE distance > 500 GROUP BY origin ORDER BY 1";
  private static final int ROW_BYTES = 500;

  @Override
  public void run(Track track) throws Exception {
    if (track.only().matcher("Filter, group and sum").find()) {
      sum(track);
    }
    if (track.only().matcher("TPC-H").find()) {
      tpch(track);
    }
    long rows = track.inputs().scaled(1_200_000);
    Fork small = Fork.USUAL.withHeap("256m").repeatingFor(0).cutOffAt(600);
    Map<String, String> large = new LinkedHashMap<>();
    large.put(
        "ORDER BY",
        "SELECT value FROM (SELECT * FROM t ORDER BY text DESC) WHERE LENGTH(text) > 0");
    large.put(
        "OVER",
        "SELECT SUM(value) OVER (ORDER BY text ROWS BETWEEN 1000 PRECEDING AND 1000 FOLLOWING) * 0 + value FROM t");
    large.put(
        "A join", "SELECT a.value FROM t a JOIN t b ON a.value = b.value AND a.text <= b.text");
    for (var job : large.entrySet()) {
      String query = job.getValue();
      track
          .race(job.getKey() + " of 600 MB, with a 256 MB heap")
          .fork(EngineSuite.FUSED, small, () -> beyondHeap(query, rows));
    }
  }

  private static void sum(Track track) throws Exception {
    String flights = track.inputs().flights(2_850_000);
    Race race = track.race("Filter, group and sum, 100 MB of CSV");
    String theirs = "CREATE VIEW flights AS FROM " + DuckDb.literal(flights) + ";" + SUM;
    race.time(DUCKDB, 2, 7, () -> DuckDb.rows(theirs));
    String answer = DuckDb.rows(theirs).toString();
    race.addUses(SESSION, () -> inShell(track, flights, answer));
    race.within(SESSION, DUCKDB, 2);
  }

  /** The seconds of each use, from applying the query to having its rows. */
  private static double[] inShell(Track track, String flights, String answer) throws IOException {
    String use =
        ("{ long start = System.nanoTime(); var rows = collect(sql(\"%s\")); System.out.println(\"<\" + (System.nanoTime() - start) + \" \""
                + " + rows.stream().map(r -> r.getValue(0) + \"|\" + r.getValue(1) + \"|\" + r.getValue(2)).toList() + \">\"); }\n")
            .formatted(SUM);
    Path script = track.scratch().resolve("sum.jsh");
    Files.writeString(
        script,
        "var flights = Pipeline.create().apply(Tables.readCsv("
            + Features.literal(flights)
            + "));\n"
            + use.repeat(10));
    String shown = Programs.output(track.programs().beamlab().redirectInput(script.toFile()));
    double[] seconds =
        Pattern.compile("<(\\d+) " + Pattern.quote(answer) + ">")
            .matcher(shown)
            .results()
            .mapToDouble(lap -> Long.parseLong(lap.group(1)) / 1e9)
            .toArray();
    if (seconds.length != 10) {
      throw new IllegalStateException(
          "Expected DuckDB's answer each time in %.2000s".formatted(shown));
    }
    return seconds;
  }

  private static void tpch(Track track) throws Exception {
    Tpch tpch = Tpch.generate(track.scratch().resolve("tpch"), 0.1 * track.inputs().scale());
    for (int i = 1; i <= Tpch.QUERIES; i++) {
      int query = i;
      Race race = track.race("TPC-H " + query + ", scale 0.1");
      race.time(DUCKDB, query == 1 ? 1 : 0, 1, () -> tpch.onDuckDb(query));
      race.time("Sql.query", query == 1 ? 2 : 0, 1, () -> tpch.on(Runner.FUSED, query));
    }
  }

  /** Fails unless the query gives each number once. */
  private static long beyondHeap(String query, long rows) {
    String texts =
        "WITH t AS (SELECT value, RPAD(MD5(value::VARCHAR), %d, 'x') AS text FROM numbers) "
            .formatted(ROW_BYTES);
    Pipeline p = Runner.FUSED.newPipeline();
    LongAdder sum = new LongAdder();
    PCollectionTuple.of("numbers", p.apply(GenerateSequence.from(1).to(rows + 1)))
        .apply(Sql.query(texts + query))
        .apply(Tap.all(part -> row -> sum.add(requireNonNull(row.getValue().getInt64(0)))));
    p.run();
    if (sum.sum() != rows * (rows + 1) / 2) {
      throw new IllegalStateException("The numbers of " + rows + " rows add up to " + sum);
    }
    return sum.sum();
  }
}
