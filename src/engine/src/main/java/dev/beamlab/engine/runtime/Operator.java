package dev.beamlab.engine.runtime;

import org.jspecify.annotations.Nullable;

/** One worker's instance of a step. */
public abstract class Operator {
  protected final Worker worker;
  final Step step;
  private final int id;
  long received;
  private boolean inBundle;

  protected Operator(Step step, Worker worker) {
    this.step = step;
    this.id = step.id;
    this.worker = worker;
  }

  /** Called before the first element of each bundle that reaches this operator. */
  protected void startBundle() throws Exception {}

  protected abstract void process(@Nullable Object value, Envelope envelope) throws Exception;

  protected void finishBundle() throws Exception {}

  /** Called once on the worker's thread, however the run ended. */
  protected void close() throws Exception {}

  public final void receive(@Nullable Object value, Envelope envelope) {
    int caller = worker.enter(id);
    if (!inBundle) {
      open();
    }
    received++;
    try {
      process(value, envelope);
    } catch (Throwable t) {
      throw worker.run().failOn(step, value, t);
    }
    worker.enter(caller);
  }

  private void open() {
    inBundle = true;
    worker.opened(this);
    try {
      startBundle();
    } catch (Throwable t) {
      throw worker.run().fail(step, t);
    }
  }

  final void finish() {
    worker.enter(id);
    inBundle = false;
    try {
      finishBundle();
    } catch (Throwable t) {
      throw worker.run().fail(step, t);
    }
  }
}
