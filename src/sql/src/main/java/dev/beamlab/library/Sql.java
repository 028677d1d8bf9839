package dev.beamlab.library;

import dev.beamlab.library.sql.Query;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/**
 * Beam SQL over any collections: Rows, records, POJOs, Avro, Protobuf, KVs and plain values.
 *
 * <pre>{@code
 * PCollectionTuple.of("counts", counts).apply(Sql.query("SELECT key FROM counts WHERE value > 1"));
 * }</pre>
 *
 * <p>Names may be in any letter case, and most need no quotes even if they are keywords. Windowing
 * is as in {@code SqlTransform}. The job needs {@code beam-sdks-java-extensions-sql}.
 */
public final class Sql {
  private Sql() {}

  /** Each collection of the input is a table, named by its tag. */
  public static PTransform<PCollectionTuple, PCollection<Row>> query(String query) {
    return new Query(query);
  }
}
