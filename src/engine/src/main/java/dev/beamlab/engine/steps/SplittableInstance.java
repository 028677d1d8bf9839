package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.fn.splittabledofn.RestrictionTrackers;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.reflect.DoFnInvoker;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.SplitResult;
import org.apache.beam.sdk.transforms.splittabledofn.TimestampObservingWatermarkEstimator;
import org.apache.beam.sdk.transforms.splittabledofn.WatermarkEstimator;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** A splittable DoFn's instance, which checkpoints an unbounded restriction from within a claim. */
final class SplittableInstance extends DoFnInstance
    implements RestrictionTrackers.ClaimObserver<Object> {
  private static final int ROUND_CLAIMS = 10_000;
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** What is left of an element's work, and the time, as {@code nanoTime}, to take it up again. */
  record Residual(
      @Nullable Object element,
      Envelope envelope,
      Object restriction,
      @Nullable Object estimatorState,
      long hold,
      long resumeAt,
      long origin) {}

  private final DoFnInvoker<Object, Object> invoker = calls.generated();
  private final boolean unbounded;
  private @Nullable Object restriction;
  private @Nullable Object estimatorState;
  private @Nullable List<Object> splits;
  private @Nullable Attempt attempt;

  /** One call of the DoFn's process method. */
  private static final class Attempt {
    final RestrictionTracker<Object, Object> tracker;
    final WatermarkEstimator<Object> estimator;
    final long started = System.nanoTime();
    long claims;
    boolean refused;
    boolean checkpointed;
    @Nullable Object rest;
    @Nullable Object restState;
    @Nullable Instant restWatermark;

    Attempt(RestrictionTracker<Object, Object> tracker, WatermarkEstimator<Object> estimator) {
      this.tracker = tracker;
      this.estimator = estimator;
    }

    void checkpoint() {
      if (rest == null) {
        checkpointed = true;
        restWatermark = estimator.currentWatermark();
        restState = estimator.getState();
        SplitResult<Object> split = tracker.trySplit(0);
        rest = split == null ? null : split.getResidual();
      }
    }
  }

  SplittableInstance(Step step, DoFnSpec spec, List<Edge> outputs, Worker worker) {
    super(step, spec, outputs, worker);
    unbounded = spec.signature().isBoundedPerElement() == PCollection.IsBounded.UNBOUNDED;
  }

  /** The element's initial restriction, split as the DoFn sees fit. */
  List<Object> split(@Nullable Object element, Envelope envelope) {
    setUp();
    sideInputs.forget();
    moveTo(element, envelope);
    restriction = invoker.invokeGetInitialRestriction(this);
    List<Object> result = new ArrayList<>();
    splits = result;
    invoker.invokeSplitRestriction(this);
    splits = null;
    return result;
  }

  @Nullable Residual begin(@Nullable Object element, Envelope envelope, Object work, long origin) {
    moveTo(element, envelope);
    restriction = work;
    Object state = invoker.invokeGetInitialWatermarkEstimatorState(this);
    return resume(new Residual(element, envelope, work, state, 0, 0, origin));
  }

  @Nullable Residual resume(Residual work) {
    moveTo(work.element, work.envelope);
    restriction = work.restriction;
    estimatorState = work.estimatorState;
    Attempt call =
        new Attempt(
            RestrictionTrackers.observe(invoker.invokeNewTracker(this), this),
            invoker.invokeNewWatermarkEstimator(this));
    attempt = call;
    DoFn.ProcessContinuation continuation = invoker.invokeProcessElement(arguments);
    attempt = null;
    if (continuation.shouldResume()) {
      if (call.refused && call.rest == null) {
        throw new IllegalStateException(
            "After tryClaim() returned false, @ProcessElement must return stop(), not resume()");
      }
      call.checkpoint();
    }
    call.tracker.checkDone();
    if (call.rest == null) {
      return null;
    }
    if (call.claims > 0 && continuation.resumeDelay().getMillis() == 0) {
      worker.run().markBusy();
    }
    Instant hold = call.restWatermark == null ? work.envelope.timestamp() : call.restWatermark;
    return new Residual(
        work.element,
        work.envelope,
        call.rest,
        call.restState,
        Math.min(hold.getMillis(), Step.UNFINISHED),
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(continuation.resumeDelay().getMillis()),
        work.origin);
  }

  @Override
  public void onClaimed(Object position) {
    worker.stopIfAsked();
    Attempt call = Objects.requireNonNull(attempt);
    call.claims++;
    if (unbounded
        && !call.checkpointed
        && (call.claims >= ROUND_CLAIMS || System.nanoTime() - call.started > ROUND_NANOS)) {
      call.checkpoint();
    }
  }

  @Override
  public void onClaimFailed(Object position) {
    Objects.requireNonNull(attempt).refused = true;
  }

  @Override
  void beforeOutput(Instant timestamp) {
    Attempt call = Objects.requireNonNull(attempt);
    if (call.refused || call.claims == 0) {
      throw new IllegalStateException(
          "Output is not allowed " + (call.refused ? "after a failed" : "before") + " tryClaim()");
    }
    if (call.estimator instanceof TimestampObservingWatermarkEstimator<?> observing) {
      observing.observeTimestamp(timestamp);
    }
  }

  @Override
  public DoFn.OutputReceiver<Object> outputReceiver(DoFn<Object, Object> doFn) {
    List<Object> collected = splits;
    if (collected == null) {
      return super.outputReceiver(doFn);
    }
    return split -> builderOf(split, built -> collected.add(built.getValue()));
  }

  @Override
  public @Nullable Object restriction() {
    return restriction;
  }

  @Override
  public RestrictionTracker<?, ?> restrictionTracker() {
    return attempt != null ? attempt.tracker : invoker.invokeNewTracker(this);
  }

  @Override
  public @Nullable Object watermarkEstimatorState() {
    return estimatorState;
  }

  @Override
  public WatermarkEstimator<?> watermarkEstimator() {
    return Objects.requireNonNull(attempt).estimator;
  }
}
