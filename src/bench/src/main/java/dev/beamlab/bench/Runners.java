package dev.beamlab.bench;

import java.io.Serializable;
import java.util.function.Supplier;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Fresh options for each contending runner. */
final class Runners {
  /** One of the methods below. */
  interface Runner extends Supplier<PipelineOptions>, Serializable {}

  private Runners() {}

  /** FusedRunner with its defaults, checks included. */
  static PipelineOptions fused() {
    return PipelineOptionsFactory.fromArgs("--runner=FusedRunner").create();
  }

  static PipelineOptions unchecked() {
    return PipelineOptionsFactory.fromArgs("--runner=FusedRunner", "--fusedChecks=false").create();
  }

  /** DirectRunner with its defaults. */
  static PipelineOptions direct() {
    return PipelineOptionsFactory.fromArgs("--runner=DirectRunner").create();
  }

  /** DirectRunner without its checks. */
  static PipelineOptions tunedDirect() {
    return PipelineOptionsFactory.fromArgs(
            "--runner=DirectRunner", "--enforceImmutability=false", "--enforceEncodability=false")
        .create();
  }

  /** Flink in this JVM on every core, with no copies between steps. */
  static PipelineOptions flink() {
    return PipelineOptionsFactory.fromArgs(
            "--runner=FlinkRunner",
            "--parallelism=" + Runtime.getRuntime().availableProcessors(),
            "--fasterCopy=true",
            "--objectReuse=true",
            // Reads sources directly, which is quicker there than through a splittable DoFn.
            "--experiments=use_deprecated_read")
        .create();
  }
}
