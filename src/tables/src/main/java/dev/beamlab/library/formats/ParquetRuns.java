package dev.beamlab.library.formats;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Small numbers as Parquet packs them: in runs of one value, and runs of so many bits each. */
final class ParquetRuns {
  private final ByteBuffer bytes;
  private final int width;
  private boolean packed;
  private long left;

  /** The repeated value, or the bits that are read and not yet used, and how many those are. */
  private long bits;

  private int held;

  ParquetRuns(ByteBuffer bytes, int width) throws Unreadable {
    if (width > Integer.SIZE) {
      throw Unreadable.damaged("a page has numbers of " + width + " bits");
    }
    this.bytes = bytes;
    this.width = width;
  }

  void read(int[] out, int count) throws Unreadable {
    for (int done = 0; done < count; ) {
      while (left == 0) {
        startRun();
      }
      int end = done + (int) Math.min(left, count - done);
      if (packed) {
        unpack(out, done, end);
      } else {
        Arrays.fill(out, done, end, (int) bits);
      }
      left -= end - done;
      done = end;
    }
  }

  private void unpack(int[] out, int from, int to) {
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++) {
      for (; held < width; held += Byte.SIZE) {
        bits |= (bytes.get() & 0xffL) << held;
      }
      out[i] = (int) (bits & mask);
      bits >>>= width;
      held -= width;
    }
  }

  private void startRun() throws Unreadable {
    long header = 0;
    for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
      part = bytes.get() & 0xff;
      header |= (part & 0x7fL) << shift;
    }
    packed = (header & 1) == 1;
    left = (header >>> 1) * (packed ? Byte.SIZE : 1);
    bits = 0;
    held = 0;
    for (int shift = 0; !packed && shift < width; shift += Byte.SIZE) {
      bits |= (bytes.get() & 0xffL) << shift;
    }
    if (left < 0 || bits >>> width != 0) {
      throw Unreadable.damaged("a page has a run that cannot be");
    }
  }
}
