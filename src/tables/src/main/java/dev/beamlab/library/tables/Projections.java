package dev.beamlab.library.tables;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * Gives the consumer of a table a read of only the columns that it uses.
 *
 * <p>Beam's ProjectionProducer is no fit. It is reached by walking the graph, which fixes the coder
 * of every collection so far, and some runners would then narrow a read by themselves, so that a
 * bad cell stops a job on one runner and not on another.
 */
@Internal
public final class Projections {
  private record Applied(String pattern, Plan plan) {}

  private static final Map<PCollection<?>, Applied> READS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Projections() {}

  static void offer(PCollection<?> rows, String pattern, Plan plan) {
    READS.put(rows, new Applied(pattern, plan));
  }

  /**
   * A read of these columns, in this order, with the same types, values and errors as in {@code
   * table}. Cells of other columns are not converted, and so not checked. Nothing is surveyed
   * again.
   *
   * @return nothing unless {@code table} is itself the output of a read into Rows. A record's
   *     constructor may change or refuse values, so it needs them all.
   */
  public static Optional<PTransform<PBegin, PCollection<Row>>> of(
      PCollection<?> table, List<String> columns) {
    return Optional.ofNullable(READS.get(table))
        .map(read -> TableRead.planned(read.pattern, read.plan.only(columns)));
  }
}
