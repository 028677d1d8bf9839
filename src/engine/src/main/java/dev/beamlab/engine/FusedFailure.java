package dev.beamlab.engine;

import org.apache.beam.sdk.Pipeline;

/** A failed run, as Beam's usual exception: its cause is what the user's code threw. */
public final class FusedFailure extends Pipeline.PipelineExecutionException {
  private static final long serialVersionUID = 1;

  private final transient StepFailure failure;

  FusedFailure(StepFailure failure) {
    super(failure.cause());
    this.failure = failure;
  }

  /** The step that threw, and its element. */
  public StepFailure failure() {
    return failure;
  }
}
