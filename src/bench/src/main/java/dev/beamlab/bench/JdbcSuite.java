package dev.beamlab.bench;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.jdbc.JdbcIO;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * Tables.readJdbc and writeJdbc beside JdbcIO with mappers written by hand: on a SQLite file, and
 * on the PostgreSQL database whose URL is in BEAMLAB_POSTGRES, if any.
 */
final class JdbcSuite implements Suite {
  private static final String READ = "Tables.readJdbc";
  private static final String WRITE = "Tables.writeJdbc";
  private static final String TENFOLD = "Tables.readJdbc, ten times the rows";
  private static final String BEAMS = "JdbcIO";
  private static final String TUNED = "JdbcIO, with no shuffle after it";
  private static final String TABLE = "beamlab_bench";

  record Order(long id, String city, int items, double total) {}

  @Override
  public void run(Track track) throws Exception {
    Map<String, String> urls = new TreeMap<>();
    urls.put("SQLite", "jdbc:sqlite:" + track.scratch().resolve("orders.db"));
    urls.compute("PostgreSQL", (name, none) -> System.getenv("BEAMLAB_POSTGRES"));
    for (Map.Entry<String, String> database : urls.entrySet()) {
      try {
        race(track, database.getKey(), database.getValue(), track.inputs().scaled(300_000));
      } finally {
        sql(database.getValue(), "DROP TABLE IF EXISTS " + TABLE);
      }
    }
  }

  private static void race(Track track, String name, String given, int rows) throws Exception {
    // Otherwise each scan of a large table in PostgreSQL starts where the last one stopped.
    String url = given.contains("?") ? given + "&options=-c%20synchronize_seqscans=off" : given;
    Race writes = track.race("Write 300,000 records, " + name);
    writes.fork(WRITE, () -> write(url, rows, true));
    writes.fork(BEAMS, () -> write(url, rows, false));
    writes.faster(WRITE, BEAMS, 1);

    create(url);
    sql(
        url,
        """
        WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n + 1 < %d)
        INSERT INTO %s SELECT n, 'city ' || n %% 1000, n %% 7, n / 4.0 FROM s"""
            .formatted(10 * rows, TABLE));
    String all = "SELECT * FROM " + TABLE;
    String some = all + " LIMIT " + rows;
    Race reads = track.race("Read 300,000 records, " + name);
    reads.fork(READ, ours(url, some).on(Runner.FUSED));
    reads.fork(BEAMS, beams(url, some, true).on(Runner.FUSED));
    reads.fork(TUNED, beams(url, some, false).on(Runner.FUSED));
    reads.faster(READ, BEAMS, 1);
    reads.faster(READ, TUNED, 1);
    reads.forkOther(TENFOLD, ours(url, all).on(Runner.FUSED));
    reads.growsLinearly(TENFOLD, READ);
  }

  private static Workload.Steps ours(String url, String query) {
    return p -> p.apply(Tables.readJdbc(url, query, Order.class));
  }

  @SuppressWarnings("deprecation") // The coder is the same as ours.
  private static Workload.Steps beams(String url, String query, boolean shuffle) {
    return p ->
        p.apply(
            JdbcIO.<Order>read()
                .withDataSourceConfiguration(source(url))
                .withQuery(query)
                .withRowMapper(
                    row ->
                        new Order(
                            row.getLong(1), row.getString(2), row.getInt(3), row.getDouble(4)))
                .withCoder(Coders.of(Order.class))
                .withOutputParallelization(shuffle));
  }

  private static String write(String url, int rows, boolean ours) throws SQLException {
    create(url);
    Pipeline p = Coders.register(Runner.FUSED.newPipeline());
    PCollection<Order> orders =
        p.apply(GenerateSequence.from(0).to(rows))
            .apply(
                MapElements.into(TypeDescriptor.of(Order.class))
                    .via(n -> new Order(n, "city " + n % 1000, (int) (n % 7), n / 4.0)));
    if (ours) {
      orders.apply(Tables.writeJdbc(url, TABLE));
    } else {
      orders.apply(
          JdbcIO.<Order>write()
              .withDataSourceConfiguration(source(url))
              .withStatement("INSERT INTO " + TABLE + " VALUES (?, ?, ?, ?)")
              .withPreparedStatementSetter(
                  (order, statement) -> {
                    statement.setLong(1, order.id());
                    statement.setString(2, order.city());
                    statement.setInt(3, order.items());
                    statement.setDouble(4, order.total());
                  }));
    }
    p.run().waitUntilFinish();
    return sql(url, "SELECT count(*) || ' ' || sum(id + items + length(city)) FROM " + TABLE);
  }

  private static void create(String url) throws SQLException {
    sql(url, "DROP TABLE IF EXISTS " + TABLE);
    sql(
        url,
        "CREATE TABLE " + TABLE + " (id BIGINT, city TEXT, items INT, total DOUBLE PRECISION)");
  }

  private static JdbcIO.DataSourceConfiguration source(String url) {
    boolean sqlite = url.startsWith("jdbc:sqlite:");
    return JdbcIO.DataSourceConfiguration.create(
        sqlite ? "org.sqlite.JDBC" : "org.postgresql.Driver",
        sqlite ? url + "?busy_timeout=60000" : url);
  }

  private static String sql(String url, String text) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(text)) {
        return "";
      }
      try (ResultSet result = statement.getResultSet()) {
        return result.next() ? result.getString(1) : "";
      }
    }
  }
}
