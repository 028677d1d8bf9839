package dev.beamlab.bench;

import java.io.Serializable;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.values.PCollection;

/** A piece of work that any runner can do. */
interface Workload {
  Fork.Job on(Runner runner);

  /** One whose answer is the digest of a collection. */
  interface Steps extends Workload, Serializable {
    PCollection<?> build(Pipeline p);

    @Override
    default Fork.Job on(Runner runner) {
      return () -> Digest.of(build(runner.newPipeline()));
    }
  }
}
