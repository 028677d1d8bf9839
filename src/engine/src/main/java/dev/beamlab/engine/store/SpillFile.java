package dev.beamlab.engine.store;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that one thread appends to and any thread then reads, held in memory until they are moved
 * to a temporary file.
 */
public final class SpillFile {
  private static final int WRITE_BYTES = 128 << 10;
  private static final int READ_BYTES = 16 << 10;

  private final Scratch scratch;
  private final NavigableMap<Long, byte[]> pages = new TreeMap<>();
  private @Nullable FileChannel channel;
  private ByteSink pending = new ByteSink();
  private long flushed;

  public SpillFile(Scratch scratch) {
    this.scratch = scratch;
  }

  /** Puts what has been written, and all that will be, on disk. */
  public SpillFile moveToDisk() throws IOException {
    if (channel == null) {
      channel = scratch.openFile();
      for (Map.Entry<Long, byte[]> page; (page = pages.pollFirstEntry()) != null; ) {
        write(channel, page.getKey(), ByteBuffer.wrap(page.getValue()));
      }
    }
    return this;
  }

  public long bytesInMemory() {
    return channel == null ? flushed : 0;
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
    if (channel == null) {
      pages.put(flushed, pending.toArray());
    } else {
      write(channel, flushed, ByteBuffer.wrap(pending.array(), 0, pending.size()));
    }
    flushed += pending.size();
    pending.clear();
  }

  private static void write(FileChannel channel, long offset, ByteBuffer bytes) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes, offset + bytes.position());
      }
    } catch (IOException e) {
      throw Scratch.cannotSpill(e);
    }
  }

  void read(long offset, byte[] into, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(into, 0, length);
    while (buffer.hasRemaining()) {
      long at = offset + buffer.position();
      if (channel == null) {
        Map.Entry<Long, byte[]> page = Objects.requireNonNull(pages.floorEntry(at));
        int start = (int) (at - page.getKey());
        buffer.put(
            page.getValue(), start, Math.min(buffer.remaining(), page.getValue().length - start));
      } else if (channel.read(buffer, at) < 0) {
        throw new EOFException("A temporary file ended early");
      }
    }
  }

  public Reader reader(long from, long to) {
    return new Reader(from, to);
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
