package dev.beamlab.engine.runtime;

/** Picks the elements of one output to watch for changes: all at first, and then a few. */
final class Sampler {
  private static final int ALL_ELEMENTS = 1000;
  private static final int ALL_BYTES = 1 << 20;

  /** A prime, so that periodic data hides nothing. */
  private static final int GAP = 251;

  private int part;
  private long elements;
  private long bytes;

  /** Each part starts afresh, so the choice does not depend on which worker took it. */
  boolean isDue(int currentPart) {
    if (part != currentPart) {
      part = currentPart;
      elements = 0;
      bytes = 0;
    }
    return (++elements <= ALL_ELEMENTS && bytes < ALL_BYTES) || elements % GAP == 0;
  }

  void checked(int size) {
    bytes += size;
  }
}
