package dev.beamlab.bench;

import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Fresh options for each contending runner. */
public final class Runners {
  private Runners() {}

  /** FusedRunner with its defaults, checks included. */
  public static PipelineOptions fused() {
    return PipelineOptionsFactory.fromArgs("--runner=FusedRunner").create();
  }

  /** DirectRunner with its defaults. */
  public static PipelineOptions direct() {
    return PipelineOptionsFactory.fromArgs("--runner=DirectRunner").create();
  }

  /** Flink in this JVM on every core, with no copies between steps. */
  public static PipelineOptions flink() {
    return PipelineOptionsFactory.fromArgs(
            "--runner=FlinkRunner",
            "--parallelism=" + Runtime.getRuntime().availableProcessors(),
            "--fasterCopy=true",
            "--objectReuse=true")
        .create();
  }
}
