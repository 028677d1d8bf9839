package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.EncodedValues;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.WindowedValue;
import org.jspecify.annotations.Nullable;

/**
 * One worker's end of an edge. It calls the consumers directly, giving each a decoded copy of its
 * own, as DirectRunner does, unless nothing could tell that from the element.
 */
public final class Output {
  private final Worker worker;
  private final Edge edge;
  private final Operator[] readers;
  private final Operator[] owners;
  private final boolean shared;
  private final @Nullable Operator only;
  private final Copier copier;
  private final Exactness exactness;
  private final boolean checked;
  private final boolean decodesAll;
  private final Sampler sampler = new Sampler();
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
    exactness = Exactness.of(edge.coder());
    boolean decoded = edge.producer.has(Step.Trait.DECODED);
    // What is decoded already is only watched for changes, which constants cannot have.
    checked =
        worker.run().settings().checks()
            && !edge.producer.has(Step.Trait.INTERNAL)
            && !(decoded && exactness.isUsual());
    // A consumer that only reads will encode the element itself.
    decodesAll = !decoded && (owners.length > 0 || readers.length == 0 || exactness.isUsual());
  }

  public void emit(@Nullable Object value, Envelope envelope) {
    if (worker.discardsOutput()) {
      return;
    }
    count++;
    if (checked && !exactness.holds(value) && emitDecoded(value, envelope)) {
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

  private void spread(@Nullable Object value, Envelope envelope) {
    for (Operator reader : readers) {
      reader.receive(value, envelope);
    }
    for (int i = 0; i < owners.length; i++) {
      Object own;
      try {
        boolean alone = !shared && i == owners.length - 1;
        own = alone || EncodedValues.isLargeGroup(value) ? value : copier.copy(value);
      } catch (Throwable t) {
        throw worker.run().failOn(edge.producer, value, t);
      }
      owners[i].receive(own, envelope);
    }
  }

  /** Checks the element and delivers copies, or returns false if it is to go on as it is. */
  private boolean emitDecoded(@Nullable Object value, Envelope envelope) {
    boolean watched =
        edge.isStreaming()
            ? sampler.isDue(0, true)
            : sampler.isDue(worker.part(), worker.isAmongFirstParts);
    if (!(watched || decodesAll) || EncodedValues.isLargeGroup(value)) {
      return false;
    }
    ElementChecks checks = worker.checks();
    ElementChecks.Encoding encoding = checks.roundTrip(edge, value, watched);
    sampler.checked(encoding == null ? Copier.LARGEST_BYTES : encoding.size());
    if (encoding == null) {
      return false;
    }
    for (Operator reader : readers) {
      reader.receive(value, envelope);
    }
    for (Operator owner : owners) {
      ElementChecks.Loan loan = checks.lend(encoding, owner.step);
      owner.receive(loan.value(), envelope);
      checks.takeBack(loan);
    }
    return true;
  }
}
