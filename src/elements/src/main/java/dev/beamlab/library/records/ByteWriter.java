package dev.beamlab.library.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A growing buffer for one value. Runners' streams lock or count on every call, so a value is built
 * here and handed over in a single write.
 */
public final class ByteWriter {
  /** Room at the front for the longest length prefix. */
  private static final int START = 5;

  /** ASCII up to this length is copied faster by a loop than through an array of its own. */
  private static final int SHORT_TEXT = 16;

  private byte[] bytes = new byte[96];
  private int end = START;

  void writeByte(int value) {
    reserve(1);
    bytes[end++] = (byte) value;
  }

  /** Writes a number in few bytes if it is near zero, on either side. */
  void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  void writeUnsigned(long value) {
    reserve(10);
    end = putUnsigned(value, end);
  }

  void writeFixed(long value, int width) {
    reserve(width);
    for (int i = 0; i < width; i++) {
      bytes[end + i] = (byte) (value >>> (8 * i));
    }
    end += width;
  }

  void writeBytes(byte[] value) {
    writeUnsigned(value.length);
    append(value);
  }

  /** Starts bytes that {@link #endBytes} will give their length. Returns their position. */
  public int startBytes() {
    writeByte(0);
    return size();
  }

  /** Makes what was written since {@link #startBytes} as {@link #writeBytes} would have. */
  public void endBytes(int start) {
    int length = size() - start;
    int more = lengthOfUnsigned(length) - 1;
    if (more > 0) {
      reserve(more);
      System.arraycopy(bytes, START + start, bytes, START + start + more, length);
      end += more;
    }
    putUnsigned(length, START + start - 1);
  }

  private static int lengthOfUnsigned(int value) {
    return 1 + (31 - Integer.numberOfLeadingZeros(value | 1)) / 7;
  }

  void writeString(String value) {
    int length = value.length();
    if (length <= SHORT_TEXT) {
      reserve(1 + length);
      int seen = 0;
      for (int i = 0; i < length; i++) {
        char c = value.charAt(i);
        seen |= c;
        bytes[end + 1 + i] = (byte) c;
      }
      if (seen < 0x80) {
        bytes[end] = (byte) length;
        end += 1 + length;
        return;
      }
    }
    writeBytes(value.getBytes(UTF_8));
  }

  /** Adds bytes with no length before them. */
  void append(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, end, value.length);
    end += value.length;
  }

  public int size() {
    return end - START;
  }

  public void copyTo(byte[] target, int position) {
    System.arraycopy(bytes, START, target, position, size());
  }

  /** A hash of the content from a position on. */
  public int hashFrom(int position) {
    return hash(bytes, START + position, end);
  }

  /** The same on every JVM, and well mixed in both its high and its low bits. */
  public static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    for (int i = from; i < to; i++) {
      hash = (Long.rotateLeft(hash, 23) + bytes[i] + 256) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> 32);
  }

  /** Keeps only the first so many bytes. */
  public void cutTo(int size) {
    end = START + size;
  }

  public byte[] toByteArray() {
    return Arrays.copyOfRange(bytes, START, end);
  }

  /** Writes the length and then the content, for {@link ByteReader#ofFrame} to read. */
  void writeFrameTo(OutputStream out) throws IOException {
    int length = size();
    int from = START - lengthOfUnsigned(length);
    putUnsigned(length, from);
    out.write(bytes, from, end - from);
  }

  private int putUnsigned(long value, int at) {
    byte[] target = bytes;
    while ((value & ~0x7FL) != 0) {
      target[at++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    target[at] = (byte) value;
    return at + 1;
  }

  private void reserve(int count) {
    if (count > bytes.length - end) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(end, count), 2 * bytes.length));
    }
  }
}
