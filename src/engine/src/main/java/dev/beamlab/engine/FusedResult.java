package dev.beamlab.engine;

import dev.beamlab.engine.StepProfile.HotKey;
import dev.beamlab.engine.WindowStatus.Dropped;
import dev.beamlab.engine.keyed.WindowedStep;
import dev.beamlab.engine.runtime.Counts;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run of {@link FusedRunner}, finished or not. Any thread may call any method. */
public final class FusedResult implements PipelineResult {
  private final Run run;

  FusedResult(Run run) {
    this.run = run;
  }

  @Override
  public PipelineResult.State getState() {
    return run.state();
  }

  /** Stops every worker, and returns when they have ended or after two seconds. */
  @Override
  public PipelineResult.State cancel() {
    run.cancel();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return run.await(Long.MAX_VALUE);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public PipelineResult.State waitUntilFinish() {
    return Objects.requireNonNull(waitUntilFinish(Duration.ZERO));
  }

  /**
   * Waits for the run to end, without limit if the duration is under a millisecond. If the caller
   * is interrupted, the run is cancelled and the caller's interrupt flag stays set.
   *
   * @return the final state, or null if the time ran out
   * @throws FusedFailure if the run failed, caused by the user's exception
   * @throws java.util.concurrent.CancellationException if the caller was interrupted
   */
  @Override
  public PipelineResult.@Nullable State waitUntilFinish(Duration duration) {
    PipelineResult.State state;
    try {
      state = run.await(duration.getMillis() < 1 ? Long.MAX_VALUE : duration.getMillis());
    } catch (InterruptedException e) {
      cancel();
      Thread.currentThread().interrupt();
      throw new java.util.concurrent.CancellationException("Interrupted; the run was cancelled");
    }
    if (state == PipelineResult.State.FAILED) {
      throw new FusedFailure(failure().orElseThrow());
    }
    return state.isTerminal() ? state : null;
  }

  @Override
  public MetricResults metrics() {
    return run.counts().metrics();
  }

  public Progress progress() {
    long most = 0;
    for (Step step : run.steps()) {
      most = Math.max(most, run.counts().emitted(step));
    }
    double fraction = getState() == PipelineResult.State.DONE ? 1 : run.fractionOfTurn();
    return new Progress(
        run.counts().read(),
        most,
        run.currentStep().name(),
        fraction < 0 ? OptionalDouble.empty() : OptionalDouble.of(fraction));
  }

  public Optional<StepFailure> failure() {
    return Optional.ofNullable(run.failure())
        .map(f -> new StepFailure(f.step().name(), f.hasElement(), f.element(), f.cause()));
  }

  /** A line for each step, upstream first. */
  public List<StepProfile> profile() {
    Counts counts = run.counts();
    List<StepProfile> profile = new ArrayList<>();
    for (Step step : run.steps()) {
      if (!step.has(Step.Trait.INTERNAL)) {
        List<KV<Object, Long>> keys =
            step instanceof WindowedStep keyed ? keyed.hotKeys() : List.of();
        profile.add(
            new StepProfile(
                step.name(),
                counts.received(step),
                counts.emitted(step),
                java.time.Duration.ofNanos(counts.nanos(step)),
                keys.stream().map(key -> new HotKey(key.getKey(), key.getValue())).toList()));
      }
    }
    return profile;
  }

  /** Where each grouping or stateful step stands, upstream first. */
  public List<WindowStatus> windows() {
    List<WindowStatus> statuses = new ArrayList<>();
    for (Step step : run.steps()) {
      if (step instanceof WindowedStep keyed) {
        List<Dropped> dropped =
            keyed.drops().stream()
                .map(d -> new Dropped(d.element(), d.watermark(), d.time()))
                .toList();
        statuses.add(
            new WindowStatus(
                step.name(),
                Instant.ofEpochMilli(step.inputWatermark()),
                Optional.ofNullable(keyed.earliestWaiting()),
                keyed.droppedCount(),
                dropped));
      }
    }
    return statuses;
  }
}
