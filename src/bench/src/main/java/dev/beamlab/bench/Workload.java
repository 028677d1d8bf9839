package dev.beamlab.bench;

import java.io.Serializable;
import java.util.function.Function;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.PCollection;

/** A piece of work that any runner can do. */
interface Workload extends Serializable {
  /** Builds the pipeline, runs it, and gives a digest of its result. */
  Object run(PipelineOptions options) throws Exception;

  /** Builds a collection. */
  interface Steps<T> extends Function<Pipeline, PCollection<T>>, Serializable {}

  static <T> Workload of(Steps<T> steps) {
    return options -> Digest.of(options, steps);
  }

  default Fork.Job on(Runners.Runner runner) {
    return () -> run(runner.get());
  }
}
