package dev.beamlab.views;

import java.util.List;

/** A plot of data that has already been reduced to what can be seen. */
public sealed interface Chart extends Picture {
  String title();

  /** What was left out or summed up on the way; may be empty. */
  String note();

  record Bar(String label, double value) {
    /** The range of these bars, and zero, where they start. */
    public static Axis axis(List<Bar> bars) {
      double min = bars.stream().mapToDouble(Bar::value).reduce(0, Math::min);
      double max = bars.stream().mapToDouble(Bar::value).reduce(0, Math::max);
      return new Axis("", min, min == max ? 1 : max, false);
    }
  }

  /** A value for each category. */
  record Bars(String title, List<Bar> bars, String note) implements Chart {}

  /** Counts in ranges of equal width, which together span the axis. */
  record Histogram(String title, Axis axis, List<Bar> bars, String note) implements Chart {}

  /** A point that may stand for several: y is then their mean, between low and high. */
  record Point(double x, double y, double low, double high) {}

  /** The name is empty if there is only one. */
  record Series(String name, List<Point> points) {}

  /** Lines if {@code joined}, with each series in order of x, and otherwise a scatter. */
  record Plot(String title, boolean joined, Axis x, Axis y, List<Series> series, String note)
      implements Chart {}
}
