package dev.beamlab.engine.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A map in the order of its keys' bytes, which may be larger than memory. Changes gather in memory,
 * go to disk as sorted runs when that is short, and runs of a like size are merged. One thread
 * changes it.
 */
public final class SortedStore {
  static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;

  /** Hides a key that an older run holds. */
  private static final Chunk REMOVED = new Chunk.InMemory(new byte[0], 0, 0);

  private static final byte[] FIRST = {};
  private static final byte[] LAST = {-1};
  private static final int ENTRY_BYTES = 100;
  private static final int MERGED_RUNS = 8;
  private static final int LIKE_SIZE = 3;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  public record Entry(byte[] key, Chunk value) {}

  /** Gives entries in order, and then null. */
  interface Cursor {
    @Nullable Entry next() throws IOException;
  }

  private final Scratch scratch;
  private final Scratch.Lease lease;
  private final NavigableMap<byte[], Chunk> recent = new TreeMap<>(ORDER);

  /** The newest first. */
  private final List<KeyRun> runs = new ArrayList<>();

  public SortedStore(Scratch scratch) {
    this.scratch = scratch;
    lease = scratch.lease();
  }

  /** No key may start with the byte 0xff, and a value has at least one record. */
  public void put(byte[] key, Chunk value) {
    if (lease.grow(weigh(key, value) - weigh(key, recent.put(key, value)))) {
      flush();
    }
  }

  public void remove(byte[] key) {
    for (KeyRun run : runs) {
      if (run.mayHold(key)) {
        put(key, REMOVED);
        return;
      }
    }
    lease.grow(-weigh(key, recent.remove(key)));
  }

  private static long weigh(byte[] key, @Nullable Chunk value) {
    return value instanceof Chunk.InMemory held ? ENTRY_BYTES + key.length + held.load().length : 0;
  }

  public @Nullable Chunk get(byte[] key) {
    Chunk value = recent.get(key);
    for (int i = 0; value == null && i < runs.size(); i++) {
      if (runs.get(i).mayHold(key)) {
        Entry entry = advance(runs.get(i).read(key, Arrays.copyOf(key, key.length + 1)));
        value = entry == null ? null : entry.value;
      }
    }
    return value == null || value.count() == 0 ? null : value;
  }

  /** The entries whose keys start with the prefix, as they are now. */
  public Iterable<Entry> startingWith(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == -1) {
      length--;
    }
    byte[] after = Arrays.copyOf(prefix, length);
    after[length - 1]++;
    return range(prefix, after);
  }

  /** The entries from one key up to another, as they are now. Any thread may go through them. */
  public Iterable<Entry> range(byte[] from, byte[] to) {
    List<Entry> held = entriesOf(recent.subMap(from, to));
    List<KeyRun> stored = List.copyOf(runs);
    return () -> new Merge(held, stored, from, to, false);
  }

  private static List<Entry> entriesOf(Map<byte[], Chunk> map) {
    List<Entry> entries = new ArrayList<>();
    map.forEach((key, value) -> entries.add(new Entry(key, value)));
    return entries;
  }

  private void flush() {
    rewrite(0);
    for (int alike; (alike = runsOfALikeSize()) >= MERGED_RUNS; ) {
      rewrite(alike);
    }
  }

  private int runsOfALikeSize() {
    long largest = runs.get(0).bytes();
    int count = 1;
    for (; count < runs.size() && runs.get(count).bytes() <= LIKE_SIZE * largest; count++) {
      largest = Math.max(largest, runs.get(count).bytes());
    }
    return count;
  }

  /** Puts everything in one run, which is the quickest to read. */
  public void compact() {
    rewrite(runs.size());
  }

  /** Makes one run of what is in memory and this many of the newest runs. */
  private void rewrite(int count) {
    List<KeyRun> newest = runs.subList(0, count);
    long most = recent.size() + newest.stream().mapToLong(KeyRun::entries).sum();
    try {
      Merge all = new Merge(entriesOf(recent), newest, FIRST, LAST, count < runs.size());
      KeyRun merged = new KeyRun(scratch, all, most);
      newest.clear();
      runs.add(0, merged);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    recent.clear();
    lease.release();
  }

  private static @Nullable Entry advance(Cursor cursor) {
    try {
      return cursor.next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The newest entry of each key. */
  private static final class Merge implements Iterator<Entry> {
    private final List<Cursor> cursors = new ArrayList<>();
    private final @Nullable Entry[] heads;
    private final boolean withRemovals;
    private @Nullable Entry next;

    Merge(List<Entry> held, List<KeyRun> runs, byte[] from, byte[] to, boolean withRemovals) {
      this.withRemovals = withRemovals;
      Iterator<Entry> entries = held.iterator();
      cursors.add(() -> entries.hasNext() ? entries.next() : null);
      runs.forEach(run -> cursors.add(run.read(from, to)));
      heads = new Entry[cursors.size()];
      Arrays.setAll(heads, i -> advance(cursors.get(i)));
    }

    @Override
    public boolean hasNext() {
      while (next == null) {
        Entry least = null;
        for (Entry head : heads) {
          if (head != null && (least == null || ORDER.compare(head.key, least.key) < 0)) {
            least = head;
          }
        }
        if (least == null) {
          return false;
        }
        for (int i = 0; i < heads.length; i++) {
          Entry head = heads[i];
          if (head != null && Arrays.equals(head.key, least.key)) {
            heads[i] = advance(cursors.get(i));
          }
        }
        next = withRemovals || least.value.count() > 0 ? least : null;
      }
      return true;
    }

    @Override
    public Entry next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Entry entry = Objects.requireNonNull(next);
      next = null;
      return entry;
    }
  }
}
