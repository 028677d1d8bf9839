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
  private static final int LARGEST_BYTES = 4 << 20;
  private static final int WATCHED_ELEMENTS = 4096;
  private static final int TIME_SHARE = 64;

  private final Run run;
  private final ByteSink buffer = new ByteSink(LARGEST_BYTES);
  private final Deque<Loan> watched = new ArrayDeque<>();
  private final long started = System.nanoTime();
  private long watchedBytes;
  private long spentSampling;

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
  }

  /** An object that a step can reach, and, if it could be changed, what it encoded to then. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Loan(
      Encoding of, Step holder, boolean isInput, @Nullable Object value, byte @Nullable [] before) {
    boolean isMutable() {
      return before != null;
    }
  }

  boolean hasTimeToSpare() {
    return spentSampling * TIME_SHARE < System.nanoTime() - started;
  }

  /** Encodes and decodes an emitted element. Returns null if it is too large to check. */
  @Nullable Encoding roundTrip(Edge edge, @Nullable Object value, Sampler sampler) {
    boolean sampled = sampler.isSampling();
    long start = startTiming(sampled);
    try {
      byte[] bytes = buffer.encode(edge.coder(), value).toArray();
      sampler.checked(bytes.length);
      Encoding encoding =
          new Encoding(edge, bytes, RoundTrip.decode(edge.coder(), value, bytes), sampled);
      if (edge.producer.has(Step.Trait.USER_CODE) && !Copier.isImmutable(value)) {
        watch(new Loan(encoding, edge.producer, false, value, bytes));
      }
      return encoding;
    } catch (ByteSink.Full tooLarge) {
      sampler.checked(LARGEST_BYTES);
      return null;
    } catch (Throwable t) {
      throw run.failOn(edge.producer, value, t);
    } finally {
      charge(sampled, start);
    }
  }

  /** Gives a consumer its own decoded copy, as DirectRunner does. */
  Loan lend(Encoding encoding, Step consumer) {
    if (Copier.isImmutable(encoding.decoded)) {
      return new Loan(encoding, consumer, true, encoding.decoded, null);
    }
    long start = startTiming(encoding.sampled);
    try {
      Coder<Object> coder = encoding.edge.coder();
      Object copy = encoding.lent ? coder.decode(new ByteSource(encoding.bytes)) : encoding.decoded;
      encoding.lent = true;
      // A copy may encode differently from its original, as when a set is ordered by identity.
      return new Loan(encoding, consumer, true, copy, new ByteSink().encode(coder, copy).toArray());
    } catch (Throwable t) {
      throw run.failOn(encoding.edge.producer, encoding.decoded, t);
    } finally {
      charge(encoding.sampled, start);
    }
  }

  void takeBack(Loan loan) {
    if (loan.isMutable() && loan.holder.has(Step.Trait.USER_CODE)) {
      verify(loan);
      watch(loan);
    }
  }

  private void watch(Loan loan) {
    watched.add(loan);
    watchedBytes += loan.of.bytes.length;
    while (watched.size() > WATCHED_ELEMENTS || watchedBytes > LARGEST_BYTES) {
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
    long start = startTiming(loan.of.sampled);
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
    charge(loan.of.sampled, start);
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

  private static long startTiming(boolean sampled) {
    return sampled ? System.nanoTime() : 0;
  }

  private void charge(boolean sampled, long start) {
    if (sampled) {
      spentSampling += System.nanoTime() - start;
    }
  }
}
