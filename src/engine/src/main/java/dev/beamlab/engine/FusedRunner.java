package dev.beamlab.engine;

import dev.beamlab.engine.runtime.Plan;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.RunSettings;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Runs any Beam Java pipeline in this process, on all cores, calling each step directly from the
 * one before.
 *
 * <pre>{@code
 * FusedResult result = FusedRunner.create().withProfile(true).run(pipeline);
 * }</pre>
 *
 * <p>A runner is immutable. It never changes a pipeline, which can be run any number of times.
 */
public final class FusedRunner extends PipelineRunner<FusedResult> {
  private final @Nullable PipelineOptions options;
  private final RunSettings settings;
  private final boolean block;

  private FusedRunner(@Nullable PipelineOptions options, RunSettings settings, boolean block) {
    this.options = options;
    this.settings = settings;
    this.block = block;
  }

  /** A runner with the default settings, which gives user code each pipeline's own options. */
  public static FusedRunner create() {
    int processors = Runtime.getRuntime().availableProcessors();
    return new FusedRunner(null, new RunSettings(processors, 0, true, false, true), true);
  }

  /** A runner set up from {@link FusedOptions}, which gives user code these options. */
  public static FusedRunner fromOptions(PipelineOptions options) {
    FusedOptions fused = options.as(FusedOptions.class);
    return new FusedRunner(options, create().settings, fused.isBlockOnRun())
        .withParallelism(fused.getFusedParallelism())
        .withMemoryBytes((long) fused.getFusedMemoryMb() << 20)
        .withChecks(fused.isFusedChecks())
        .withProfile(fused.isFusedProfile());
  }

  /** Uses this many threads, or one for each processor if it is 0. */
  public FusedRunner withParallelism(int threads) {
    requireNotNegative("parallelism", threads);
    int count = threads == 0 ? Runtime.getRuntime().availableProcessors() : threads;
    RunSettings s = settings;
    return with(new RunSettings(count, s.memoryBytes(), s.checks(), s.profile(), s.acknowledge()));
  }

  /**
   * Spills groups and state to disk beyond this many bytes, or a quarter of the heap if it is 0.
   */
  public FusedRunner withMemoryBytes(long bytes) {
    requireNotNegative("memory", bytes);
    RunSettings s = settings;
    return with(new RunSettings(s.parallelism(), bytes, s.checks(), s.profile(), s.acknowledge()));
  }

  /** Whether to decode elements between steps, and catch mutations and broken combiners. */
  public FusedRunner withChecks(boolean checks) {
    RunSettings s = settings;
    return with(
        new RunSettings(s.parallelism(), s.memoryBytes(), checks, s.profile(), s.acknowledge()));
  }

  /** Whether {@link FusedResult#profile} has times and hot keys, as well as counts. */
  public FusedRunner withProfile(boolean profile) {
    RunSettings s = settings;
    return with(
        new RunSettings(s.parallelism(), s.memoryBytes(), s.checks(), profile, s.acknowledge()));
  }

  /** Whether to finalize checkpoints and bundles. If not, no message read is acknowledged. */
  public FusedRunner withAcknowledgement(boolean acknowledge) {
    RunSettings s = settings;
    return with(
        new RunSettings(s.parallelism(), s.memoryBytes(), s.checks(), s.profile(), acknowledge));
  }

  /** Whether {@link #run} waits for the pipeline to finish. */
  public FusedRunner withBlockOnRun(boolean block) {
    return new FusedRunner(options, settings, block);
  }

  private FusedRunner with(RunSettings changed) {
    return new FusedRunner(options, changed, block);
  }

  private static void requireNotNegative(String what, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(
          "FusedRunner's " + what + " must be positive, or 0 for the default, not " + value);
    }
  }

  /**
   * Starts the pipeline and, unless told not to block, waits for it.
   *
   * @throws FusedFailure with the user's exception as its cause
   */
  @Override
  public FusedResult run(Pipeline pipeline) {
    FusedResult result = start(pipeline);
    if (block) {
      result.waitUntilFinish();
    }
    return result;
  }

  /**
   * Plans the pipeline, and runs the plan on daemon threads that have the caller's context class
   * loader. The pipeline is not touched after this returns.
   */
  public FusedResult start(Pipeline pipeline) {
    Plan plan = Planner.plan(pipeline);
    PipelineOptions given = options == null ? pipeline.getOptions() : options;
    if (!given.outputRuntimeOptions().isEmpty()) {
      // Reading options back from JSON is what tells Beam that their ValueProviders have values.
      given =
          new com.fasterxml.jackson.databind.ObjectMapper()
              .findAndRegisterModules()
              .convertValue(given, PipelineOptions.class);
    }
    Run run = new Run(plan, given, settings);
    run.start();
    return new FusedResult(run);
  }
}
