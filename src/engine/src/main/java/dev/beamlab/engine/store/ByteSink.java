package dev.beamlab.engine.store;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** A reusable buffer for coders to write to, without the JDK buffer's locking. */
public final class ByteSink extends OutputStream {
  /** Thrown when a write would pass the sink's limit. */
  public static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Full() {
      super("The encoded element is too large", null, false, false);
    }
  }

  private final int limit;
  private byte[] bytes = new byte[64];
  private int size;

  public ByteSink() {
    this(Integer.MAX_VALUE - 8);
  }

  public ByteSink(int limit) {
    this.limit = limit;
  }

  /** Replaces the contents with the encoding of {@code value}. */
  public <T> ByteSink encode(Coder<T> coder, @Nullable T value) throws IOException {
    size = 0;
    coder.encode(value, this);
    return this;
  }

  @Override
  public void write(int b) {
    reserve(1);
    bytes[size++] = (byte) b;
  }

  @Override
  public void write(byte[] from, int offset, int length) {
    reserve(length);
    System.arraycopy(from, offset, bytes, size, length);
    size += length;
  }

  public void writeInt(int value) {
    reserve(Integer.BYTES);
    for (int shift = 24; shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >>> shift);
    }
  }

  public void writeLong(long value) {
    writeInt((int) (value >>> 32));
    writeInt((int) value);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      long needed = (long) size + more;
      if (needed > limit) {
        throw new Full();
      }
      bytes = Arrays.copyOf(bytes, (int) Math.min(limit, Math.max(needed, 2L * size)));
    }
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public boolean holds(byte[] other) {
    return Arrays.equals(bytes, 0, size, other, 0, other.length);
  }

  /** A reader of the present contents, valid until the next write. */
  public ByteSource reader() {
    return new ByteSource(bytes, 0, size);
  }

  byte[] array() {
    return bytes;
  }
}
