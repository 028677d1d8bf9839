package dev.beamlab.library.comparison;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * How one coder did on values of one type.
 *
 * @param bytes the mean size of a value
 * @param nanos the mean time to encode and decode a value; a quick estimate, not a benchmark
 * @param notes what a user should know or do
 */
public record Trial(
    String type,
    String coder,
    double bytes,
    double nanos,
    boolean deterministic,
    RoundTrip roundTrip,
    List<String> notes) {

  /** What became of the values after encoding and decoding. */
  public enum RoundTrip {
    EQUAL,
    NO_EQUALS,
    DIFFERS,
    FAILS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private static final long TIMING_NANOS = 200_000_000;
  private static final long BATCH_NANOS = 5_000_000;

  @SuppressWarnings("unchecked") // A coder for another type fails, and is reported so.
  static Trial run(Coder<?> given, List<?> values) {
    Coder<Object> coder = (Coder<Object>) given;
    String type = nameOf(values.get(0).getClass());
    String name = nameOf(coder.getClass());
    try {
      List<String> notes = new ArrayList<>();
      double bytes = 0;
      RoundTrip roundTrip = RoundTrip.EQUAL;
      for (Object value : values) {
        byte[] encoded = CoderUtils.encodeToByteArray(coder, value);
        Object copy = CoderUtils.decodeFromByteArray(coder, encoded);
        bytes += encoded.length;
        if (roundTrip == RoundTrip.EQUAL && !Objects.deepEquals(value, copy)) {
          roundTrip = definesEquals(value) ? RoundTrip.DIFFERS : RoundTrip.NO_EQUALS;
          notes.add(
              roundTrip == RoundTrip.DIFFERS
                  ? "%s gave back %s, which does not equal %s.".formatted(name, copy, value)
                  : type
                      + " has no equals, so no copy equals its original. Add equals and hashCode.");
        }
      }
      boolean deterministic = true;
      try {
        coder.verifyDeterministic();
      } catch (NonDeterministicException e) {
        deterministic = false;
        notes.add("%s cannot encode keys: %s".formatted(name, String.join(" ", e.getReasons())));
      }
      return new Trial(
          type, name, bytes / values.size(), time(coder, values), deterministic, roundTrip, notes);
    } catch (IOException | RuntimeException e) {
      return failed(values, name, e);
    }
  }

  static Trial failed(List<?> values, String coder, Exception failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    String type = nameOf(values.get(0).getClass());
    String note =
        "%s fails on %s: %s"
            .formatted(coder, type, cause.toString().lines().findFirst().orElse(""));
    return new Trial(type, coder, 0, 0, false, RoundTrip.FAILS, List.of(note));
  }

  static Trial noneInferred(List<?> values) {
    String type = nameOf(values.get(0).getClass());
    String note =
        "Beam infers no coder for %s. Make it a record or Serializable, or give it a @DefaultCoder."
            .formatted(type);
    return new Trial(type, "(inferred)", 0, 0, false, RoundTrip.FAILS, List.of(note));
  }

  /** The best of many short batches, so that the JIT's warm-up and pauses drop out. */
  private static double time(Coder<Object> coder, List<?> values) throws IOException {
    double best = Double.MAX_VALUE;
    for (long begin = System.nanoTime(); System.nanoTime() - begin < TIMING_NANOS; ) {
      long start = System.nanoTime();
      long count = 0;
      do {
        for (int i = 0; i < Math.max(values.size(), 16); i++, count++) {
          CoderUtils.clone(coder, values.get(i % values.size()));
        }
      } while (System.nanoTime() - start < BATCH_NANOS);
      best = Math.min(best, (double) (System.nanoTime() - start) / count);
    }
    return best;
  }

  private static boolean definesEquals(Object value) {
    try {
      return value.getClass().getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String nameOf(Class<?> type) {
    return type.isAnonymousClass() ? "(anonymous)" : type.getSimpleName();
  }
}
