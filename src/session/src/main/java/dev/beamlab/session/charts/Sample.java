package dev.beamlab.session.charts;

import dev.beamlab.views.Chart.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Some of the distinct points seen, and the outermost on each side. Points are picked by a hash, so
 * the same data gives the same sample in any order.
 */
final class Sample {
  private final int size;
  private final TreeMap<Long, Point> picked = new TreeMap<>();
  private final List<Point> outermost = new ArrayList<>();
  private long largest;

  Sample(int size) {
    this.size = size;
  }

  void add(double x, double y) {
    Point point = new Point(x, y, y, y);
    long hash = mix(mix(Double.doubleToLongBits(x)) + Double.doubleToLongBits(y));
    if (picked.size() < size || hash < largest) {
      picked.put(hash, point);
      if (picked.size() > size) {
        picked.pollLastEntry();
      }
      largest = picked.lastKey();
    }
    for (int side = 0; side < 4; side++) {
      if (side == outermost.size()) {
        outermost.add(point);
      } else if (isBeyond(point, outermost.get(side), side)) {
        outermost.set(side, point);
      }
    }
  }

  void add(Sample other) {
    other.points(size).forEach(point -> add(point.x(), point.y()));
  }

  /** At most this many, besides the outermost. */
  List<Point> points(int most) {
    return Stream.concat(picked.values().stream().limit(most), outermost.stream())
        .distinct()
        .toList();
  }

  /** Sides are left, right, bottom and top. The other coordinate settles a tie. */
  private static boolean isBeyond(Point a, Point b, int side) {
    int across = Double.compare(a.x(), b.x());
    int up = Double.compare(a.y(), b.y());
    int order = side < 2 ? 2 * across + up : 2 * up + across;
    return side % 2 == 0 ? order < 0 : order > 0;
  }

  private static long mix(long bits) {
    return new SplittableRandom(bits).nextLong();
  }
}
