package dev.beamlab.library.records;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values as a Row holds them, without the schema. It is cheap to make, hash and encode. */
public final class Tuple {
  private final @Nullable Object[] values;

  /** Takes the array over; the caller must not change it afterwards. */
  public Tuple(@Nullable Object[] values) {
    this.values = values;
  }

  public @Nullable Object get(int index) {
    return values[index];
  }

  /** The array itself, which the caller must not change. */
  public @Nullable Object[] values() {
    return values;
  }

  public boolean hasNull() {
    return Arrays.asList(values).contains(null);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple that && Arrays.deepEquals(values, that.values);
  }

  @Override
  public int hashCode() {
    // With the usual factor of 31, keys made of two small numbers would mostly collide.
    int hash = 0;
    for (Object value : values) {
      int own = value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
      hash = hash * 0x9E3779B1 + own;
    }
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }
}
