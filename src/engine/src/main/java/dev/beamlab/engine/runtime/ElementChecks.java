package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.IllegalMutationException;
import org.jspecify.annotations.Nullable;

/** One worker's checks that elements survive their coder and that no step changes them. */
final class ElementChecks {
  private static final int WATCHED_BYTES = 4 << 20;
  private static final int WATCHED_ELEMENTS = 4096;

  private final Run run;
  private final ByteSink buffer = new ByteSink(Copier.LARGEST_BYTES);
  private final Deque<Loan> watched = new ArrayDeque<>();

  private long watchedBytes;

  ElementChecks(Run run) {
    this.run = run;
  }

  /** An element that has passed through its coder. */
  static final class Encoding {
    private final Edge edge;
    private final byte[] bytes;
    private final @Nullable Object decoded;
    private final boolean sampled;
    private boolean lent;

    private Encoding(Edge edge, byte[] bytes, @Nullable Object decoded, boolean sampled) {
      this.edge = edge;
      this.bytes = bytes;
      this.decoded = decoded;
      this.sampled = sampled;
    }

    int size() {
      return bytes.length;
    }
  }

  /** An object that a step can reach, and, if it is watched, what it encoded to then. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Loan(
      Encoding of,
      Step holder,
      boolean isInput,
      @Nullable Object value,
      byte @Nullable [] before) {}

  /** Encodes and decodes an emitted element. Returns null if it is too large for that. */
  @Nullable Encoding roundTrip(Edge edge, @Nullable Object value, boolean sampled) {
    try {
      byte[] bytes = buffer.encode(edge.coder(), value).toArray();
      Object decoded = RoundTrip.decode(edge.coder(), value, bytes);
      Encoding encoding =
          new Encoding(edge, bytes, decoded, sampled && bytes.length <= WATCHED_BYTES);
      if (isToBeWatched(encoding, edge.producer)) {
        watch(new Loan(encoding, edge.producer, false, value, bytes));
      }
      return encoding;
    } catch (ByteSink.Full tooLarge) {
      return null;
    } catch (Throwable t) {
      throw run.failOn(edge.producer, value, t);
    }
  }

  private static boolean isToBeWatched(Encoding encoding, Step holder) {
    return encoding.sampled
        && holder.has(Step.Trait.USER_CODE)
        && !ConstantValues.isScalar(encoding.decoded);
  }

  /** Gives a consumer its own decoded copy. */
  Loan lend(Encoding encoding, Step consumer) {
    try {
      Coder<Object> coder = encoding.edge.coder();
      Object copy = encoding.lent ? coder.decode(new ByteSource(encoding.bytes)) : encoding.decoded;
      encoding.lent = true;
      // A copy may encode differently from its original, as when a set is ordered by identity.
      byte[] before =
          isToBeWatched(encoding, consumer) ? new ByteSink().encode(coder, copy).toArray() : null;
      return new Loan(encoding, consumer, true, copy, before);
    } catch (Throwable t) {
      throw run.failOn(encoding.edge.producer, encoding.decoded, t);
    }
  }

  void takeBack(Loan loan) {
    if (loan.before != null) {
      verify(loan);
      watch(loan);
    }
  }

  private void watch(Loan loan) {
    watched.add(loan);
    watchedBytes += loan.of.bytes.length;
    while (watched.size() > WATCHED_ELEMENTS || watchedBytes > WATCHED_BYTES) {
      verifyOldest();
    }
  }

  void finishBundle() {
    while (!watched.isEmpty()) {
      verifyOldest();
    }
  }

  private void verifyOldest() {
    Loan loan = watched.remove();
    watchedBytes -= loan.of.bytes.length;
    verify(loan);
  }

  private void verify(Loan loan) {

    Coder<Object> coder = loan.of.edge.coder();
    Object was = loan.value;
    try {
      byte[] before = Objects.requireNonNull(loan.before);
      ByteSink now = new ByteSink().encode(coder, loan.value);
      if (!now.holds(before)) {
        was = coder.decode(new ByteSource(before));
        if (!coder.structuralValue(was).equals(coder.structuralValue(coder.decode(now.reader())))) {
          throw mutated(loan, was);
        }
      }
    } catch (Throwable t) {
      throw run.failOn(loan.holder, was, t);
    }
  }

  private static IllegalMutationException mutated(Loan loan, @Nullable Object was) {
    String message =
        loan.isInput
            ? "Step \"%s\" mutated its input %s, which is now %s. Input values must not be mutated:"
                + " change a copy instead."
            : "Step \"%s\" mutated %s after it was output, and it is now %s. Output values must"
                + " not be mutated: output a new object each time.";
    return new IllegalMutationException(
        String.format(message, loan.holder.name(), was, loan.value), was, loan.value);
  }
}
