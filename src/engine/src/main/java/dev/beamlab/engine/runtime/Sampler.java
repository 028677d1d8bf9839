package dev.beamlab.engine.runtime;

/** Picks the elements of one output to watch for changes: all at first, and then a few. */
final class Sampler {
  private static final int ALL_ELEMENTS = 1000;
  private static final int FIRST_PARTS_BYTES = 1 << 20;
  private static final int LATER_PARTS_BYTES = 32 << 10;

  /** A prime, so that periodic data hides nothing. */
  private static final int GAP = 251;

  private int part = -1;
  private long elements;
  private long bytesLeft;

  /** Each part starts afresh, so the choice does not depend on which worker took it. */
  boolean isDue(int currentPart, boolean isAmongFirst) {
    if (part != currentPart) {
      part = currentPart;
      elements = 0;
      bytesLeft = isAmongFirst ? FIRST_PARTS_BYTES : LATER_PARTS_BYTES;
    }
    return (++elements <= ALL_ELEMENTS && bytesLeft > 0) || elements % GAP == 0;
  }

  void checked(int size) {
    bytesLeft -= size;
  }
}
