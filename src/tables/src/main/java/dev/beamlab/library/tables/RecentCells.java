package dev.beamlab.library.tables;

import org.jspecify.annotations.Nullable;

/** The text of cells that came lately, one in each slot that a hash picks. */
final class RecentCells {
  private static final int BITS = 12;

  private final @Nullable String[] slots = new String[1 << BITS];

  /** An earlier cell with the same text, or else null, and then this cell is remembered. */
  @Nullable String find(Records row, int column) {
    char[] characters = row.characters();
    int start = row.start(column);
    int length = row.end(column) - start;
    int hash = 0;
    for (int i = 0; i < length; i++) {
      hash = hash * 127 + characters[start + i];
    }
    int slot = (hash * 0x9E3779B1) >>> (Integer.SIZE - BITS);
    String earlier = slots[slot];
    boolean same = earlier != null && earlier.length() == length;
    for (int i = 0; earlier != null && same && i < length; i++) {
      same = earlier.charAt(i) == characters[start + i];
    }
    if (same) {
      return earlier;
    }
    slots[slot] = row.cell(column);
    return null;
  }
}
