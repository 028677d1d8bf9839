package dev.beamlab.engine;

import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;

/** The command-line options of {@link FusedRunner}. */
@Description("Options of FusedRunner, the fast runner for one machine.")
public interface FusedOptions extends PipelineOptions {
  @Description("How many threads to use. 0 means one for each processor.")
  @Default.Integer(0)
  int getFusedParallelism();

  void setFusedParallelism(int threads);

  @Description("Megabytes of data to hold before spilling. 0 means a quarter of the heap.")
  @Default.Integer(0)
  int getFusedMemoryMb();

  void setFusedMemoryMb(int megabytes);

  @Description(
      "Whether to decode elements between steps, and catch mutations and broken combiners.")
  @Default.Boolean(true)
  boolean isFusedChecks();

  void setFusedChecks(boolean checks);

  @Description("Whether to time each step and count hot keys.")
  @Default.Boolean(false)
  boolean isFusedProfile();

  void setFusedProfile(boolean profile);

  @Description("Whether run() waits for the pipeline to finish.")
  @Default.Boolean(true)
  boolean isBlockOnRun();

  void setBlockOnRun(boolean block);
}
