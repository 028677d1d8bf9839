package dev.beamlab.bench;

import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** The contending runners. */
enum Runner {
  /** With its defaults, checks included. */
  FUSED("--runner=FusedRunner"),
  UNCHECKED("--runner=FusedRunner", "--fusedChecks=false"),
  DIRECT("--runner=DirectRunner"),
  TUNED_DIRECT(
      "--runner=DirectRunner", "--enforceImmutability=false", "--enforceEncodability=false"),
  /** In this JVM on every core, with no copies between steps. */
  FLINK(
      "--runner=FlinkRunner",
      "--parallelism=" + Runtime.getRuntime().availableProcessors(),
      "--fasterCopy=true",
      "--objectReuse=true",
      // Reads sources directly, which is quicker there than through a splittable DoFn.
      "--experiments=use_deprecated_read");

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final String[] arguments;

  Runner(String... arguments) {
    this.arguments = arguments;
  }

  Pipeline newPipeline() {
    return Pipeline.create(PipelineOptionsFactory.fromArgs(arguments).create());
  }
}
