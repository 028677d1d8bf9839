package dev.beamlab.library.joins;

import java.util.Locale;

/** The kinds of join, told apart by which rows survive without a match. */
public enum Kind {
  INNER(true, false, false),
  LEFT(true, true, false),
  RIGHT(true, false, true),
  OUTER(true, true, true),
  SEMI(false, false, false),
  ANTI(false, true, false);

  public final boolean givesPairs;

  public final boolean keepsLeft;
  public final boolean keepsRight;

  Kind(boolean givesPairs, boolean keepsLeft, boolean keepsRight) {
    this.givesPairs = givesPairs;
    this.keepsLeft = keepsLeft;
    this.keepsRight = keepsRight;
  }

  /** Whether a row of one side is output with no partner, given whether it has a match. */
  boolean keepsAlone(boolean isLeft, boolean matched) {
    if (matched) {
      return isLeft && this == SEMI;
    }
    return isLeft ? keepsLeft : keepsRight;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
