package dev.beamlab.engine.runtime;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/**
 * One worker's end of an edge. It calls the consumers directly, giving each its own copy of any
 * object that another could otherwise see changed.
 */
public final class Output {
  private final Worker worker;
  private final Edge edge;
  private final Operator[] readers;
  private final Operator[] owners;
  private final boolean shared;
  private final @Nullable Operator only;
  private final Copier copier;
  private final @Nullable PlainType plain;
  private final Sampler sampler = new Sampler();
  private long nextCheck;
  private boolean checkForced;
  long count;

  Output(Edge edge, Worker worker) {
    this.worker = worker;
    this.edge = edge;
    List<Operator> reading = new ArrayList<>();
    List<Operator> owning = new ArrayList<>();
    for (Step consumer : edge.consumers) {
      (consumer.has(Step.Trait.READ_ONLY) ? reading : owning).add(worker.operator(consumer));
    }
    readers = reading.toArray(new Operator[0]);
    owners = owning.toArray(new Operator[0]);
    int branches = 0;
    for (Edge sibling : edge.producer.outputs) {
      branches += sibling.consumers.isEmpty() ? 0 : 1;
    }
    // A DoFn may emit one object under several tags.
    shared = branches > 1 || edge.producer.has(Step.Trait.SHARES_OUTPUT);
    if (edge.consumers.size() == 1 && (owners.length == 0 || !shared)) {
      only = owners.length == 0 ? readers[0] : owners[0];
    } else {
      only = null;
    }
    copier = new Copier(edge.coder());
    // What the planner's own grouping emits was checked on its way in, and may be very large.
    boolean internal =
        edge.producer.has(Step.Trait.INTERNAL) && !edge.producer.has(Step.Trait.FUSED);
    boolean checked = worker.run().settings().checks() && !internal;
    plain = checked ? PlainType.of(edge.coder()) : null;
    nextCheck = checked ? 0 : Long.MAX_VALUE;
  }

  public void emit(@Nullable Object value, Envelope envelope) {
    worker.stopIfAsked();
    count++;
    if (needsCheck(value) && emitChecked(value, envelope)) {
      return;
    }
    if (only != null) {
      only.receive(value, envelope);
    } else {
      spread(value, envelope);
    }
  }

  public void emit(WindowedValue<?> element) {
    for (BoundedWindow window : element.getWindows()) {
      emit(element.getValue(), new Envelope(element.getTimestamp(), window, element.getPaneInfo()));
    }
  }

  private boolean needsCheck(@Nullable Object value) {
    return plain == null
        ? count >= nextCheck
        : !plain.holds(value) || (count <= Sampler.ALL_ELEMENTS && PlainType.mayChange(value));
  }

  private void spread(@Nullable Object value, Envelope envelope) {
    for (Operator reader : readers) {
      reader.receive(value, envelope);
    }
    for (int i = 0; i < owners.length; i++) {
      Object own;
      try {
        own = shared || i < owners.length - 1 ? copier.copy(value) : value;
      } catch (Throwable t) {
        throw worker.run().failOn(edge.producer, value, t);
      }
      owners[i].receive(own, envelope);
    }
  }

  /** Checks and delivers the element, or returns false if it is not to be checked after all. */
  private boolean emitChecked(@Nullable Object value, Envelope envelope) {
    ElementChecks checks = worker.checks();
    boolean due = plain != null || sampler.isDue(checks) || checkForced;
    checkForced = false;
    nextCheck = count + sampler.gap();
    if (!due) {
      return false;
    }
    ElementChecks.Encoding encoding = checks.roundTrip(edge, value, sampler);
    if (encoding == null) {
      return false;
    }
    for (Operator reader : readers) {
      reader.receive(value, envelope);
    }
    for (Operator owner : owners) {
      ElementChecks.Loan loan = checks.lend(encoding, owner.step);
      if (loan.isMutable()) {
        // If the consumer passed its object on, it would be blamed for what later steps do to it.
        for (Edge next : owner.step.outputs) {
          Output output = worker.output(next);
          output.nextCheck = 0;
          output.checkForced = true;
        }
      }
      owner.receive(loan.value(), envelope);
      checks.takeBack(loan);
    }
    return true;
  }
}
