package dev.beamlab.engine.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.common.Reiterator;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * The values of a large group, decoded afresh on each pass. Its iterators can be copied, which is
 * what lets CoGroupByKey page through a hot key instead of loading it.
 */
public final class EncodedValues<T> extends AbstractCollection<T> {
  private static final int PRINTED = 1000;
  private static final int DECODED_BYTES = 256 << 10;

  private final Bag bag;
  private final Coder<T> coder;

  public EncodedValues(Bag bag, Coder<T> coder) {
    this.bag = bag;
    this.coder = coder;
  }

  /** A list of the values, or just this if they are many. */
  public Collection<T> decodedIfSmall() throws IOException {
    if (!bag.isWithin(DECODED_BYTES)) {
      return this;
    }
    List<T> values = new ArrayList<>((int) bag.count());
    for (Bag.Cursor cursor = bag.cursor(); cursor.hasNext(); ) {
      values.add(coder.decode(cursor.next()));
    }
    return values;
  }

  /** Whether this is, or is a key's, group that is too large to be held as objects. */
  public static boolean isLargeGroup(@Nullable Object value) {
    return (value instanceof KV<?, ?> pair ? pair.getValue() : value)
            instanceof EncodedValues<?> group
        && !group.bag.isWithin(DECODED_BYTES);
  }

  @Override
  public Reiterator<T> iterator() {
    return new Values(bag.cursor());
  }

  @Override
  public int size() {
    return (int) Math.min(Integer.MAX_VALUE, bag.count());
  }

  public long encodedBytes() {
    return bag.chunks().stream().mapToLong(Chunk::length).sum();
  }

  public boolean isInMemory() {
    return bag.isWithin(Long.MAX_VALUE);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    Iterator<T> values = iterator();
    for (int i = 0; i < PRINTED && values.hasNext(); i++) {
      text.add(String.valueOf(values.next()));
    }
    return (values.hasNext() ? text.add("... " + bag.count() + " in all") : text).toString();
  }

  private final class Values implements Reiterator<T> {
    private final Bag.Cursor cursor;

    Values(Bag.Cursor cursor) {
      this.cursor = cursor;
    }

    @Override
    public boolean hasNext() {
      return cursor.hasNext();
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      try {
        return coder.decode(cursor.next());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Reiterator<T> copy() {
      return new Values(cursor.copy());
    }
  }
}
