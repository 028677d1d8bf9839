package dev.beamlab.engine.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractCollection;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.jspecify.annotations.Nullable;

/**
 * Keys and their values in one range of a store. It is used either as a map or as a multimap. What
 * it returns stays as it was, and is decoded afresh on each pass.
 */
public final class StoredTable<K, V> {
  private static final int SEQUENCE_BYTES = Long.BYTES;

  private final SortedStore store;
  private final byte[] prefix;
  private final Layout<K, V> layout;
  private long size;
  private long added;

  /**
   * How keys and values are written.
   *
   * @param hashed whether equal keys may differ in their bytes, and so are found by their hash
   */
  public record Layout<K, V>(Coder<K> keys, Coder<V> values, boolean hashed) {
    public static <K, V> Layout<K, V> of(Coder<K> keys, Coder<V> values) {
      try {
        keys.verifyDeterministic();
        return new Layout<>(keys, values, false);
      } catch (Coder.NonDeterministicException e) {
        return new Layout<>(keys, values, true);
      }
    }
  }

  public StoredTable(SortedStore store, byte[] prefix, Layout<K, V> layout) {
    this.store = store;
    this.prefix = prefix;
    this.layout = layout;
  }

  /** Reads back what {@link #writeTo} wrote. */
  public static <K, V> StoredTable<K, V> readFrom(
      ByteSource in, SortedStore store, Layout<K, V> layout) throws IOException {
    StoredTable<K, V> table = new StoredTable<>(store, in.readNBytes(in.read()), layout);
    table.size = in.readLong();
    table.added = in.readLong();
    return table;
  }

  /** Writes where the entries are, and not the entries. */
  public void writeTo(ByteSink out) {
    out.write(prefix.length);
    out.write(prefix, 0, prefix.length);
    out.writeLong(size);
    out.writeLong(added);
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** In a map, sets the key's value. */
  public void set(K key, @Nullable V value) {
    byte[] address = address(key, 0);
    size += store.get(address) == null ? 1 : 0;
    store.put(address, encoded(value));
  }

  /** Asking after a null is no error where no key can be one. */
  private boolean canEncode(@Nullable K key) {
    return key != null || layout.keys instanceof NullableCoder || layout.keys instanceof VoidCoder;
  }

  public boolean isSet(K key) {
    return canEncode(key) && store.get(address(key, 0)) != null;
  }

  public @Nullable V getOrDefault(K key, @Nullable V absent) {
    Chunk value = canEncode(key) ? store.get(address(key, 0)) : null;
    return value == null ? absent : valueOf(value);
  }

  public void unset(K key) {
    byte[] address = address(key, 0);
    if (store.get(address) != null) {
      store.remove(address);
      size--;
    }
  }

  /** In a multimap, adds one more value. */
  public void add(K key, V value) {
    store.put(address(key, added++), encoded(value));
    size++;
  }

  public Collection<V> get(@Nullable K key) {

    Iterable<SortedStore.Entry> entries = store.startingWith(locate(key).toArray());
    return view(() -> stream(entries).map(entry -> valueOf(entry.value())));
  }

  public void removeAll(K key) {
    remove(store.startingWith(locate(key).toArray()));
  }

  public Collection<K> keys() {
    Iterable<SortedStore.Entry> entries = store.startingWith(prefix);
    return view(
        () -> {
          byte[][] last = {new byte[SEQUENCE_BYTES]};
          return stream(entries)
              .filter(
                  entry -> {
                    boolean isNew = !isOfOneKey(last[0], entry.key());
                    last[0] = entry.key();
                    return isNew;
                  })
              .map(this::keyOf);
        });
  }

  private static boolean isOfOneKey(byte[] a, byte[] b) {
    return Arrays.equals(a, 0, a.length - SEQUENCE_BYTES, b, 0, b.length - SEQUENCE_BYTES);
  }

  public <T> Collection<T> entries(BiFunction<K, V, T> join) {
    return entries(store.startingWith(prefix), join);
  }

  /** For keys whose bytes are in their order. */
  public <T> Collection<T> entries(K from, K to, BiFunction<K, V, T> join) {
    return entries(range(from, to), join);
  }

  private <T> Collection<T> entries(Iterable<SortedStore.Entry> entries, BiFunction<K, V, T> join) {
    return view(() -> stream(entries).map(e -> join.apply(keyOf(e), valueOf(e.value()))));
  }

  public void clear(K from, K to) {
    remove(range(from, to));
  }

  public void clear() {
    if (size > 0) {
      remove(store.startingWith(prefix));
    }
  }

  private Iterable<SortedStore.Entry> range(K from, K to) {
    return store.range(locate(from).toArray(), locate(to).toArray());
  }

  private void remove(Iterable<SortedStore.Entry> entries) {
    for (SortedStore.Entry entry : entries) {
      store.remove(entry.key());
      size--;
    }
  }

  private byte[] address(K key, long sequence) {
    ByteSink out = locate(key);
    out.writeLong(sequence);
    return out.toArray();
  }

  /** What the addresses of all the key's values start with. */
  private ByteSink locate(@Nullable K key) {
    ByteSink out = new ByteSink();
    out.write(prefix, 0, prefix.length);
    if (layout.hashed) {
      Object structure = layout.keys.structuralValue(key);
      out.writeInt(Objects.hashCode(structure));
      for (SortedStore.Entry entry : store.startingWith(out.toArray())) {
        if (Objects.equals(structure, layout.keys.structuralValue(keyOf(entry)))) {
          out.write(entry.key(), out.size(), entry.key().length - out.size() - SEQUENCE_BYTES);
          return out;
        }
      }
    }
    try {
      layout.keys.encode(key, out);
      return out;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Chunk encoded(@Nullable V value) {
    try {
      return Chunk.of(new ByteSink().encode(layout.values, value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private K keyOf(SortedStore.Entry entry) {
    int start = prefix.length + (layout.hashed ? Integer.BYTES : 0);
    try {
      return layout.keys.decode(new ByteSource(entry.key(), start, entry.key().length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private V valueOf(Chunk value) {
    try {
      return layout.values.decode(value.reader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> Stream<T> stream(Iterable<T> items) {
    return StreamSupport.stream(items.spliterator(), false);
  }

  private static <T> Collection<T> view(Supplier<Stream<T>> items) {
    return new AbstractCollection<>() {
      @Override
      public Iterator<T> iterator() {
        return items.get().iterator();
      }

      @Override
      public boolean isEmpty() {
        return !iterator().hasNext();
      }

      @Override
      public int size() {
        return Math.toIntExact(items.get().count());
      }
    };
  }
}
