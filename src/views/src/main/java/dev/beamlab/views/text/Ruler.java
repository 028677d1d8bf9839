package dev.beamlab.views.text;

import dev.beamlab.views.Axis;

/** An axis laid along a row of characters. */
record Ruler(Axis axis, int width) {
  int column(double value) {
    return (int) Math.round(axis.fraction(value) * (width - 1));
  }

  /** A line with a mark at each tick. */
  String line() {
    StringBuilder line = new StringBuilder("-".repeat(width));
    axis.ticks(ticks()).forEach(tick -> line.setCharAt(column(tick.value()), '+'));
    return line.toString();
  }

  /** The ticks' labels, less any that would touch the one before. */
  String labels() {
    StringBuilder labels = new StringBuilder();
    for (Axis.Tick tick : axis.ticks(ticks())) {
      int length = tick.label().length();
      int start = Math.max(0, Math.min(width - length, column(tick.value()) - length / 2));
      if (labels.isEmpty() || start > labels.length()) {
        labels.append(" ".repeat(start - labels.length())).append(tick.label());
      }
    }
    return labels.toString();
  }

  private int ticks() {
    return Math.max(2, width / 11);
  }
}
