package dev.beamlab.engine;

import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.steps.UnboundedReadStep;
import java.util.Objects;
import org.apache.beam.sdk.io.BoundedReadFromUnboundedSource;
import org.apache.beam.sdk.io.UnboundedSource;
import org.joda.time.Duration;

/**
 * Takes {@code withMaxNumRecords} and {@code withMaxReadTime} whole. Their expansion acknowledges
 * what it reads whatever the runner says, and spends the whole time limit on each of a hundred
 * splits in turn.
 */
final class LimitedRead {
  private LimitedRead() {}

  static Step toStep(String name, BoundedReadFromUnboundedSource<?> read) {
    Duration time = (Duration) BeamField.READ_MOST_TIME.read(read);
    return new UnboundedReadStep(
        name,
        (UnboundedSource<?, ?>) Objects.requireNonNull(BeamField.READ_SOURCE.read(read)),
        new UnboundedReadStep.Limit(
            (Long) Objects.requireNonNull(BeamField.READ_MOST_RECORDS.read(read)),
            time == null ? Long.MAX_VALUE : time.getMillis()));
  }
}
