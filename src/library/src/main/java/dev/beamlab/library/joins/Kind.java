package dev.beamlab.library.joins;

import java.util.Locale;

/** The kinds of join, told apart by which rows survive without a match. */
public enum Kind {
  INNER(false, false),
  LEFT(true, false),
  RIGHT(false, true),
  OUTER(true, true),
  SEMI(false, false),
  ANTI(true, false);

  final boolean keepsLeft;
  final boolean keepsRight;

  Kind(boolean keepsLeft, boolean keepsRight) {
    this.keepsLeft = keepsLeft;
    this.keepsRight = keepsRight;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
