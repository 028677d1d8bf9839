package dev.beamlab.session.runs;

import dev.beamlab.session.steps.Slice;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Where plain Beam calls go when their runner is elsewhere. The module {@code remote} has one. */
public interface RemoteRunners extends AutoCloseable {
  /** Whether the runner's workers are other processes. */
  static boolean isRemote(PipelineOptions options) {
    String runner = options.getRunner().getName();
    return runner.startsWith("org.apache.beam.runners.") && !runner.contains(".direct.");
  }

  /** Surrounds {@code Pipeline.create(options)}. */
  Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam);

  /** Stands for {@code Pipeline.run(options)}. */
  PipelineResult run(Slice slice, PipelineOptions options);

  /** Surrounds a wait for what {@link #run} returned. */
  PipelineResult.@Nullable State await(
      PipelineResult job, Supplier<PipelineResult.@Nullable State> beam);

  @Override
  void close();
}
