package dev.beamlab.library;

import dev.beamlab.library.sql.query.Query;
import java.util.Set;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/**
 * SQL over any collections: Rows, records, POJOs, Avro, Protobuf, KVs and plain values.
 *
 * <pre>{@code
 * PCollectionTuple.of("counts", counts).apply(Sql.query("SELECT key FROM counts WHERE value > 1"));
 * }</pre>
 *
 * <p>Names may be in any letter case, and most need no quotes even if they are keywords. A query
 * works within each window of its tables. What it cannot do right is refused when it is applied,
 * with an {@code IllegalArgumentException} that says what to write instead.
 */
public final class Sql {
  private Sql() {}

  /** Each collection of the input is a table, named by its tag. */
  public static PTransform<PCollectionTuple, PCollection<Row>> query(String query) {
    return new Query(Query.NAME, query, Set.of());
  }
}
