package dev.beamlab.engine.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.beam.sdk.util.VarInt;

/** Entries in a file of their own, in the order of their keys. Any thread may read them. */
final class KeyRun {
  private static final int BLOCK_BYTES = 4 << 10;
  private static final int FILTER_BITS = 12;
  private static final int PROBES = 4;

  private final SpillFile file;
  private final List<byte[]> firstKeys = new ArrayList<>();
  private long[] offsets = new long[16];

  /** A Bloom filter, which saves reading a block for most keys that are absent. */
  private final long[] filter;

  private long entries;

  KeyRun(Scratch scratch, Iterator<SortedStore.Entry> sorted, long most) throws IOException {
    file = new SpillFile(scratch).moveToDisk();
    filter = new long[Math.toIntExact(1 + most * FILTER_BITS / Long.SIZE)];
    for (long blockEnd = 0; sorted.hasNext(); entries++) {
      SortedStore.Entry entry = sorted.next();
      if (file.size() >= blockEnd) {
        markOffset();
        firstKeys.add(entry.key());
        blockEnd = file.size() + BLOCK_BYTES;
      }
      probe(entry.key(), true);
      ByteSink out = file.tail();
      VarInt.encode(entry.key().length, out);
      out.write(entry.key());
      Chunk value = entry.value();
      VarInt.encode(value.length(), out);
      VarInt.encode(value.count(), out);
      out.write(value.load(), 0, value.length());
    }
    markOffset();
    file.commit();
  }

  private void markOffset() {
    if (firstKeys.size() == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
    }
    offsets[firstKeys.size()] = file.size();
  }

  long bytes() {
    return file.size();
  }

  long entries() {
    return entries;
  }

  boolean mayHold(byte[] key) {
    return probe(key, false);
  }

  private boolean probe(byte[] key, boolean add) {
    long hash = 0;
    for (byte b : key) {
      hash = (hash ^ (b & 0xff)) * 0x100000001B3L + 1;
    }
    for (int i = 0; i < PROBES; i++) {
      hash = (hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L;
      int word = (int) (((hash >>> 32) * filter.length) >>> 32);
      long bit = 1L << (hash >>> 20);
      if (add) {
        filter[word] |= bit;
      } else if ((filter[word] & bit) == 0) {
        return false;
      }
    }
    return true;
  }

  /** How many blocks start at or before the key. */
  private int blocksUpTo(byte[] key) {
    int found = Collections.binarySearch(firstKeys, key, SortedStore.ORDER);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The entries from one key up to another, removals included. */
  SortedStore.Cursor read(byte[] from, byte[] to) {
    SpillFile.Reader in =
        file.reader(offsets[Math.max(0, blocksUpTo(from) - 1)], offsets[blocksUpTo(to)]);
    return () -> {
      while (in.hasMore()) {
        byte[] key = new byte[VarInt.decodeInt(in)];
        in.readNBytes(key, 0, key.length);
        if (SortedStore.ORDER.compare(key, to) >= 0) {
          break;
        }
        int length = VarInt.decodeInt(in);
        int count = VarInt.decodeInt(in);
        if (SortedStore.ORDER.compare(key, from) < 0) {
          in.leave(length, count);
        } else if (length > Math.max(BLOCK_BYTES, in.available())) {
          return new SortedStore.Entry(key, in.leave(length, count));
        } else {
          return new SortedStore.Entry(
              key, new Chunk.InMemory(in.readNBytes(length), length, count));
        }
      }
      return null;
    };
  }
}
