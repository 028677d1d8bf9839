package dev.beamlab.code;

import org.jspecify.annotations.Nullable;

/**
 * Stands for all that a value holds, and so says whether it has changed. It sees every field,
 * transient or private to the JDK, and passes over what a library only fills in as it is used.
 *
 * @param content equal for equal values, whichever loader their classes are from
 * @param identity adds what only this JVM can tell: which functions and which parts of a pipeline
 *     it holds, which of its parts are one object, and the order of its sets and maps
 */
public record Fingerprint(long content, long identity, Sight sight) {
  /** What the value is made of, from the plainest. */
  public enum Sight {
    /** Text, numbers, times, collections, and the user's own classes of those. */
    DATA,
    /** Also functions, or other objects of a library's. */
    OBJECTS,
    /** Something whose state cannot be seen, such as a connection, or too much to look through. */
    PARTIAL
  }

  /** How many objects can be looked through after every snippet and before every look. */
  static final int QUICK = 20_000;

  public static Fingerprint of(@Nullable Object value) {
    return new StateWalk(Long.MAX_VALUE).fingerprint(value);
  }

  /** The same, but {@link Sight#PARTIAL} for a large value. */
  public static Fingerprint quick(@Nullable Object value) {
    return new StateWalk(QUICK).fingerprint(value);
  }

  /** Whether this is surely the value that {@code before} was taken of. */
  public boolean isSameAs(@Nullable Fingerprint before) {
    return sight != Sight.PARTIAL && equals(before);
  }

  /** Whether, as far as can be seen, one value could stand for the other in another JVM. */
  public boolean isLike(Fingerprint other) {
    return content == other.content && (sight == Sight.PARTIAL) == (other.sight == Sight.PARTIAL);
  }
}
