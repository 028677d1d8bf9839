package dev.beamlab.library.tables;

import java.io.Serializable;

/**
 * What some values show about how their writer spells numbers and dates. Each component is a set of
 * flags: none while nothing is known, and both when the values disagree.
 */
record Notation(int marks, int orders) implements Serializable {
  static final int POINT = 1;
  static final int COMMA = 2;
  static final int DAY_FIRST = 1;
  static final int MONTH_FIRST = 2;

  static final Notation UNKNOWN = new Notation(0, 0);

  boolean hasOneMark() {
    return marks == POINT || marks == COMMA;
  }

  boolean hasOneOrder() {
    return orders == DAY_FIRST || orders == MONTH_FIRST;
  }

  /** The evidence of both together. */
  Notation plus(Notation other) {
    return new Notation(marks | other.marks, orders | other.orders);
  }

  /** This evidence, and the {@code weaker} evidence only where this has none. */
  Notation orElse(Notation weaker) {
    return new Notation(marks != 0 ? marks : weaker.marks, orders != 0 ? orders : weaker.orders);
  }
}
