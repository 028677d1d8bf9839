package dev.beamlab.engine.runtime;

import java.util.concurrent.ThreadLocalRandom;

/** Picks the elements of one output to check: all at first, then as many as time allows. */
final class Sampler {
  static final int ALL_ELEMENTS = 1000;
  private static final int ALL_BYTES = 1 << 20;
  private static final int WIDEST_GAP = 8192;

  private int elements;
  private long bytes;
  private int gap = 1;

  boolean isSampling() {
    return elements >= ALL_ELEMENTS || bytes >= ALL_BYTES;
  }

  boolean isDue(ElementChecks checks) {
    if (!isSampling()) {
      return true;
    }
    boolean spare = checks.hasTimeToSpare();
    gap = spare ? Math.max(1, gap / 2) : Math.min(WIDEST_GAP, gap * 2);
    // One garbage collection during a check can use up the time of a whole run.
    return spare || gap == WIDEST_GAP;
  }

  /** How many elements on to ask again. It varies, so that periodic data hides nothing. */
  int gap() {
    return gap == 1 ? 1 : 1 + ThreadLocalRandom.current().nextInt(gap);
  }

  void checked(int size) {
    if (!isSampling()) {
      elements++;
      bytes += size;
    }
  }
}
