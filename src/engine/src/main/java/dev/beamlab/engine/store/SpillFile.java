package dev.beamlab.engine.store;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file that one thread appends to and any thread then reads. Where the system allows,
 * it has no name from the moment it is opened, so not even a killed process leaves it behind.
 */
public final class SpillFile {
  private static final int WRITE_BYTES = 128 << 10;
  private static final int READ_BYTES = 16 << 10;

  private final FileChannel channel;
  private ByteSink pending = new ByteSink();
  private long flushed;

  SpillFile(Path path) throws IOException {
    channel =
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Where to write the next bytes. */
  public ByteSink tail() throws IOException {
    if (pending.size() >= WRITE_BYTES) {
      flush();
    }
    return pending;
  }

  public long size() {
    return flushed + pending.size();
  }

  /** Makes all that was written readable, and gives up the write buffer. */
  public void commit() throws IOException {
    flush();
    pending = new ByteSink();
  }

  private void flush() throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(pending.array(), 0, pending.size());
    try {
      while (buffer.hasRemaining()) {
        flushed += channel.write(buffer, flushed);
      }
    } catch (IOException e) {
      throw Scratch.cannotSpill(e);
    }
    pending.clear();
  }

  void read(long offset, byte[] into, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, offset + buffer.position()) < 0) {
        throw new EOFException("A temporary file ended early");
      }
    }
  }

  public Reader reader(long from, long to) {
    return new Reader(from, to);
  }

  void close() throws IOException {
    channel.close();
  }

  /** Reads one range of the file from start to end. */
  public final class Reader extends ByteSource {
    private final long end;
    private long next;

    private Reader(long from, long to) {
      super(new byte[(int) Math.min(READ_BYTES, to - from)], 0, 0);
      next = from;
      end = to;
    }

    @Override
    boolean refill() throws IOException {
      position = 0;
      limit = (int) Math.min(bytes.length, end - next);
      SpillFile.this.read(next, bytes, limit);
      next += limit;
      return limit > 0;
    }

    public boolean hasMore() {
      return offset() < end;
    }

    long offset() {
      return next - available();
    }

    /** Steps over a range, leaving it on disk. */
    Chunk leave(int length, int count) {
      long offset = offset();
      if (length <= available()) {
        position += length;
      } else {
        next = offset + length;
        position = limit;
      }
      return new Chunk.OnDisk(SpillFile.this, offset, length, count);
    }
  }
}
