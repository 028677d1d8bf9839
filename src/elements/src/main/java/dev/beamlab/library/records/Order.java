package dev.beamlab.library.records;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.commons.io.function.IOBiConsumer;
import org.jspecify.annotations.Nullable;

/** What the order of a collection's or map's entries means, and so how they are written. */
enum Order {
  /** Equal values have the same order, as lists do. */
  FIXED,
  /** Sorted by the entries' natural order. */
  NATURAL,
  /**
   * The order means nothing, so entries are sorted by their bytes and equal values encode alike.
   */
  NONE,
  /** The order is worth keeping, but equal values may differ in it. */
  LOOSE;

  <E extends @Nullable Object> void write(
      Collection<E> entries, IOBiConsumer<E, ByteWriter> writer, ByteWriter out)
      throws IOException {
    out.writeUnsigned(entries.size());
    if (this != NONE || entries.size() < 2) {
      for (E entry : entries) {
        writer.accept(entry, out);
      }
      return;
    }
    byte[][] encoded = new byte[entries.size()][];
    int next = 0;
    for (E entry : entries) {
      ByteWriter alone = new ByteWriter();
      writer.accept(entry, alone);
      encoded[next++] = alone.toByteArray();
    }
    Arrays.sort(encoded, Arrays::compareUnsigned);
    for (byte[] entry : encoded) {
      out.append(entry);
    }
  }

  void checkComparator(@Nullable Comparator<?> comparator) throws CoderException {
    if (this == NATURAL && comparator != null && !comparator.equals(Comparator.naturalOrder())) {
      throw new CoderException(
          "A sorted set or map would lose its Comparator. Use natural order, or a List.");
    }
  }

  void explainNondeterminism(String path, Class<?> type, List<String> reasons) {
    if (this == LOOSE) {
      reasons.add(
          "%s is a %s, and equal ones may differ in order. Declare it as a List, Set or Map."
              .formatted(path, type.getSimpleName()));
    }
  }
}
