package dev.beamlab.engine.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/** Encoded records in the order they were added, any part of which may be on disk. */
public final class Bag {
  // Below the size at which G1 treats an array as humongous.
  private static final int CHUNK_BYTES = 128 << 10;
  private static final int SMALL_BYTES = 2 << 10;
  private static final byte[] EMPTY = {};

  private @Nullable List<Chunk> sealed;
  private byte[] open = EMPTY;
  private int openLength;
  private int openCount;

  public static Bag of(List<Chunk> chunks) {
    Bag bag = new Bag();
    bag.sealed = chunks;
    return bag;
  }

  /** The records so far, which adding more does not change. */
  public List<Chunk> chunks() {
    List<Chunk> chunks = sealed == null ? new ArrayList<>() : new ArrayList<>(sealed);
    if (openCount > 0) {
      chunks.add(new Chunk.InMemory(open, openLength, openCount));
    }
    return chunks;
  }

  public boolean isEmpty() {
    return openCount == 0 && (sealed == null || sealed.isEmpty());
  }

  /** Appends the sink's contents as one record, and returns by how many bytes the bag grew. */
  public int add(ByteSink record) {
    return append(record.array(), record.size(), 1);
  }

  private int append(byte[] bytes, int length, int count) {
    int grown = 0;
    if (length > open.length - openLength || openCount > CHUNK_BYTES) {
      int wanted = Math.min(CHUNK_BYTES, Math.max(16, 2 * open.length));
      if (length > CHUNK_BYTES - openLength || openCount > CHUNK_BYTES) {
        seal();
      }
      grown = Math.max(wanted, openLength + length) - open.length;
      open = Arrays.copyOf(open, open.length + grown);
    }
    System.arraycopy(bytes, 0, open, openLength, length);
    openLength += length;
    openCount += count;
    return grown;
  }

  private List<Chunk> seal() {
    if (sealed == null) {
      sealed = new ArrayList<>(2);
    }
    if (openCount > 0) {
      sealed.add(new Chunk.InMemory(open, openLength, openCount));
      open = EMPTY;
      openLength = 0;
      openCount = 0;
    }
    return sealed;
  }

  /** Moves the other bag's records to the end of this one. */
  public void addAll(Bag other) {
    if (other.sealed == null && other.openLength <= SMALL_BYTES) {
      append(other.open, other.openLength, other.openCount);
    } else {
      seal().addAll(other.seal());
    }
  }

  public long count() {
    long count = openCount;
    if (sealed != null) {
      for (Chunk chunk : sealed) {
        count += chunk.count();
      }
    }
    return count;
  }

  public long bytesInMemory() {
    long bytes = open.length;
    if (sealed != null) {
      for (Chunk chunk : sealed) {
        bytes += chunk instanceof Chunk.InMemory ? chunk.length() : 0;
      }
    }
    return bytes;
  }

  /** Whether all records are in memory and take at most this many bytes. */
  public boolean isWithin(long bytes) {
    long size = openLength + (long) openCount;
    if (sealed != null) {
      for (Chunk chunk : sealed) {
        if (chunk instanceof Chunk.OnDisk) {
          return false;
        }
        size += chunk.length() + (long) chunk.count();
      }
    }
    return size <= bytes;
  }

  /** Moves the records that are in memory to the file. */
  public void spill(SpillFile file) throws IOException {
    List<Chunk> chunks = seal();
    for (int i = chunks.size() - 1; i >= 0 && chunks.get(i) instanceof Chunk.InMemory c; i--) {
      chunks.set(i, new Chunk.OnDisk(file, file.size(), c.length(), c.count()));
      file.tail().write(c.load(), 0, c.length());
    }
  }

  /** Writes the whole bag for {@link #readFrom}. */
  public void writeTo(SpillFile file) throws IOException {
    List<Chunk> chunks = seal();
    VarInt.encode(chunks.size(), file.tail());
    for (Chunk chunk : chunks) {
      ByteSink out = file.tail();
      VarInt.encode(chunk.length(), out);
      VarInt.encode(chunk.count(), out);
      out.write(chunk.load(), 0, chunk.length());
    }
  }

  /** Reads a bag back, leaving all but its smallest chunks on disk. */
  public static Bag readFrom(SpillFile.Reader in) throws IOException {
    Bag bag = new Bag();
    for (int chunks = VarInt.decodeInt(in); chunks > 0; chunks--) {
      int length = VarInt.decodeInt(in);
      int count = VarInt.decodeInt(in);
      if (length <= SMALL_BYTES) {
        bag.append(in.readNBytes(length), length, count);
      } else {
        bag.seal().add(in.leave(length, count));
      }
    }
    return bag;
  }

  public Cursor cursor() {
    return new Cursor();
  }

  /** A position in a bag that no longer changes. Any number of threads may each have one. */
  public final class Cursor {
    private final ByteSource source = new ByteSource(EMPTY);
    private int nextChunk;
    private int left;

    public boolean hasNext() {
      int chunks = sealed == null ? 0 : sealed.size();
      return left > 0 || nextChunk < chunks || (nextChunk == chunks && openCount > 0);
    }

    /** The stream from which the caller must decode exactly one record. */
    public ByteSource next() throws IOException {
      if (left == 0) {
        Chunk chunk =
            sealed != null && nextChunk < sealed.size()
                ? sealed.get(nextChunk)
                : new Chunk.InMemory(open, openLength, openCount);
        nextChunk++;
        source.bytes = chunk.load();
        source.position = 0;
        source.limit = chunk.length();
        left = chunk.count();
      }
      left--;
      return source;
    }

    /** From the start, passes whole chunks of at most this many records, and returns how many. */
    public long skipChunks(long records) {
      long skipped = 0;
      while (sealed != null
          && nextChunk < sealed.size()
          && skipped + sealed.get(nextChunk).count() <= records) {
        skipped += sealed.get(nextChunk++).count();
      }
      return skipped;
    }

    Cursor copy() {
      Cursor copy = new Cursor();
      copy.source.bytes = source.bytes;
      copy.source.position = source.position;
      copy.source.limit = source.limit;
      copy.nextChunk = nextChunk;
      copy.left = left;
      return copy;
    }
  }
}
