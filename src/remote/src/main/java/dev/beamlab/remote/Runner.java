package dev.beamlab.remote;

import dev.beamlab.session.errors.SessionError;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;

/** A Beam runner whose jobs a session can follow. {@link Dispatcher} lists them. */
interface Runner extends AutoCloseable {
  /** The full name of Beam's class, which a session need not have. */
  String beamClass();

  /** Fills in the settings, throws if any is missing, and gives the place that they name. */
  Service connect(RunnerOptions settings, boolean toSubmit);

  /** Whether running with these settings starts a job, as writing a template does not. */
  default boolean startsJob(RunnerOptions settings) {
    return true;
  }

  /** Surrounds {@code Pipeline.create(options)}. */
  default Pipeline create(PipelineOptions options, Function<PipelineOptions, Pipeline> beam) {
    return beam.apply(options);
  }

  /** Sends the job of a {@code p.run()}, and returns as Beam's runner would. */
  default PipelineResult run(RunnerOptions settings, Supplier<Dispatcher.Started> send) {
    return send.get().result();
  }

  /** The error to give, if Beam rejected arguments in these words for want of this runner. */
  default Optional<SessionError> missing(String rejection) {
    return Optional.empty();
  }

  /** Whether {@link #close} ends a service, and so its jobs. */
  default boolean owns(Service service) {
    return false;
  }

  @Override
  default void close() {}
}
