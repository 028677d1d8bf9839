package dev.beamlab.library.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import org.apache.beam.sdk.util.VarInt;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
  private final byte[] bytes;
  private int position;

  public ByteReader(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  public int position() {
    return position;
  }

  /** Takes one value's bytes from a stream, and no more. */
  static ByteReader ofFrame(InputStream in) throws IOException {
    byte[] bytes = new byte[VarInt.decodeInt(in)];
    if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw new EOFException("The input ends inside a value of " + bytes.length + " bytes");
    }
    return new ByteReader(bytes, 0);
  }

  boolean isAtEnd() {
    return position == bytes.length;
  }

  byte readByte() {
    return bytes[position++];
  }

  long readSigned() {
    long value = readUnsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  long readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** Reads a count of things that take at least a byte each, so a bad one allocates nothing. */
  int readCount() {
    int count = (int) readUnsigned();
    Objects.checkFromIndexSize(position, count, bytes.length);
    return count;
  }

  long readFixed(int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (bytes[position + i] & 0xFFL) << (8 * i);
    }
    position += width;
    return value;
  }

  /** Moves past what {@code writeBytes} wrote, and returns where its content starts. */
  public int skipBytes() {
    int length = readCount();
    position += length;
    return position - length;
  }

  byte[] readBytes() {
    int start = skipBytes();
    return Arrays.copyOfRange(bytes, start, position);
  }

  String readString() {
    int start = skipBytes();
    return new String(bytes, start, position - start, UTF_8);
  }
}
