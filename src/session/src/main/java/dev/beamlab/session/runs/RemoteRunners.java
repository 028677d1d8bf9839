package dev.beamlab.session.runs;

import dev.beamlab.engine.FusedRunner;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.steps.Slice;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Where plain Beam calls go when their runner is elsewhere. The module {@code remote} has one. */
public interface RemoteRunners extends AutoCloseable {
  /** Whether the runner's workers may be other processes, as all but two runners' may. */
  static boolean isRemote(PipelineOptions options) {
    return !Set.of(DirectRunner.class, FusedRunner.class).contains(options.getRunner());
  }

  /** The error to give, if Beam rejected arguments for want of a runner that is an extra. */
  Optional<SessionError> missing(String rejection);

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
