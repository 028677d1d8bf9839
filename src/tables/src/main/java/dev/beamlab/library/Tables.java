package dev.beamlab.library;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.tables.JdbcRead;
import dev.beamlab.library.tables.JdbcWrite;
import dev.beamlab.library.tables.TableRead;
import dev.beamlab.library.tables.TableWrite;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.Row;

/**
 * Reads and writes CSV, TSV, JSON arrays, JSON Lines, Parquet, Avro and Excel workbooks on any of
 * Beam's file systems.
 *
 * <pre>{@code
 * record Airport(String iata, String state, double latitude) {}
 *
 * PCollection<Row> rows = p.apply(Tables.read("data/flights.parquet"));
 * PCollection<Airport> airports = p.apply(Tables.readCsv("gs://b/airports-*.csv", Airport.class));
 * airports.apply(Tables.writeJson("out/airports.json"));
 * }</pre>
 *
 * <p>Each file's separator, header, decimal mark and spelling of dates are worked out from its
 * first rows. What they leave ambiguous is an error, and so is a row that does not fit, unless
 * {@link TableRead#withFailures} sets it aside.
 */
public final class Tables {
  private Tables() {}

  /**
   * Reads the files that match into Rows, in the format that their extension names: {@code .csv},
   * {@code .tsv}, {@code .json}, {@code .jsonl}, {@code .parquet}, {@code .avro} or {@code .xlsx}.
   */
  public static TableRead<Row> read(String pattern) {
    return TableRead.byExtension(pattern, null);
  }

  /** Reads into records. Fields find their columns by name, and no other column is decoded. */
  public static <T> TableRead<T> read(String pattern, Class<T> recordClass) {
    return TableRead.byExtension(pattern, Coders.of(recordClass));
  }

  /** Reads into Rows of a given schema, whose fields find their columns as a record's do. */
  public static TableRead<Row> read(String pattern, Schema schema) {
    return TableRead.byExtension(pattern, SchemaCoder.of(schema));
  }

  /**
   * Writes one file in the format that its extension names, or with {@link TableWrite#withShards}
   * or an unbounded input, numbered files with that extension.
   */
  public static <T> TableWrite<T> write(String path) {
    return TableWrite.byExtension(path);
  }

  /** Reads the files that match into Rows, with a schema inferred from their first rows. */
  public static TableRead<Row> readCsv(String pattern) {
    return TableRead.csv(pattern, null);
  }

  /** Reads into records. Fields find their columns by name, whatever the case and spacing. */
  public static <T> TableRead<T> readCsv(String pattern, Class<T> recordClass) {
    return TableRead.csv(pattern, Coders.of(recordClass));
  }

  /** Reads into Rows of a given schema, whose fields find their columns as a record's do. */
  public static TableRead<Row> readCsv(String pattern, Schema schema) {
    return TableRead.csv(pattern, SchemaCoder.of(schema));
  }

  /** Reads arrays of objects, or JSON Lines, into Rows with an inferred schema. */
  public static TableRead<Row> readJson(String pattern) {
    return TableRead.json(pattern, null);
  }

  /** Reads into records. Fields find their keys by name, whatever the case and spacing. */
  public static <T> TableRead<T> readJson(String pattern, Class<T> recordClass) {
    return TableRead.json(pattern, Coders.of(recordClass));
  }

  /** Reads into Rows of a given schema, whose fields find their keys as a record's do. */
  public static TableRead<Row> readJson(String pattern, Schema schema) {
    return TableRead.json(pattern, SchemaCoder.of(schema));
  }

  /**
   * Writes the one file {@code out/scores.csv} or {@code out/scores.tsv.gz}, or for a path with no
   * extension, numbered shards. Text that a spreadsheet would run gets a leading apostrophe, which
   * {@link #readCsv} removes.
   */
  public static <T> TableWrite<T> writeCsv(String path) {
    return TableWrite.csv(path);
  }

  /** Writes an array if the path ends in {@code .json}, and otherwise JSON Lines. */
  public static <T> TableWrite<T> writeJson(String path) {
    return TableWrite.json(path);
  }

  /**
   * Reads a query's result into Rows, in a read-only transaction. The URL chooses the driver, as in
   * {@code jdbc:postgresql://host/shop?user=ann} or {@code jdbc:sqlite:shop.db}.
   */
  public static JdbcRead<Row> readJdbc(String url, String query) {
    OptionalJar.JDBC.require();
    return JdbcRead.of(url, query, null);
  }

  /** Reads into records. Fields find their columns by name, whatever the case and spacing. */
  public static <T> JdbcRead<T> readJdbc(String url, String query, Class<T> recordClass) {
    OptionalJar.JDBC.require();
    return JdbcRead.of(url, query, Coders.of(recordClass));
  }

  /** Adds rows to a table, or to {@code schema.table}, and creates it if there is none. */
  public static JdbcWrite writeJdbc(String url, String table) {
    OptionalJar.JDBC.require();
    return JdbcWrite.of(url, table);
  }
}
