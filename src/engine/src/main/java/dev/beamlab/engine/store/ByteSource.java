package dev.beamlab.engine.store;

import java.io.IOException;
import java.io.InputStream;

/** A range of bytes for coders to read from, without the JDK stream's locking. */
public class ByteSource extends InputStream {
  byte[] bytes;
  int position;
  int limit;

  public ByteSource(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  ByteSource(byte[] bytes, int position, int limit) {
    this.bytes = bytes;
    this.position = position;
    this.limit = limit;
  }

  /** Replaces the exhausted range with the next one, or returns false at the end. */
  boolean refill() throws IOException {
    return false;
  }

  @Override
  public final int read() throws IOException {
    return position < limit || refill() ? bytes[position++] & 0xff : -1;
  }

  @Override
  public final int read(byte[] to, int offset, int length) throws IOException {
    int done = 0;
    while (done < length && (position < limit || refill())) {
      int n = Math.min(length - done, limit - position);
      System.arraycopy(bytes, position, to, offset + done, n);
      position += n;
      done += n;
    }
    return done == 0 && length > 0 ? -1 : done;
  }

  public final int readInt() throws IOException {
    return read() << 24 | read() << 16 | read() << 8 | read();
  }

  public final long readLong() throws IOException {
    return (long) readInt() << 32 | (readInt() & 0xffffffffL);
  }

  @Override
  public final int available() {
    return limit - position;
  }
}
