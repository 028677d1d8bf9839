package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.Keys;
import java.util.Map;
import org.apache.beam.sdk.coders.BigEndianIntegerCoder;
import org.apache.beam.sdk.coders.BigEndianLongCoder;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DoubleCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Text, a number or a pair of them, under Beam's own coder. Such a value cannot be changed, and a
 * glance tells whether the coder takes it, so every one can be checked without encoding it.
 *
 * @param second the class of a pair's value, or null if this is no pair
 */
record PlainType(Class<?> first, @Nullable Class<?> second) {
  private static final Map<Class<?>, Class<?>> BY_CODER =
      Map.of(
          StringUtf8Coder.class, String.class,
          VarIntCoder.class, Integer.class,
          BigEndianIntegerCoder.class, Integer.class,
          VarLongCoder.class, Long.class,
          BigEndianLongCoder.class, Long.class,
          DoubleCoder.class, Double.class,
          BooleanCoder.class, Boolean.class,
          VoidCoder.class, Void.class);

  /** Null for any other coder. */
  static @Nullable PlainType of(Coder<?> coder) {
    if (coder instanceof KvCoder<?, ?> pair) {
      Class<?> key = BY_CODER.get(pair.getKeyCoder().getClass());
      Class<?> value = BY_CODER.get(pair.getValueCoder().getClass());
      return key == null || value == null ? null : new PlainType(key, value);
    }
    Class<?> only = BY_CODER.get(coder.getClass());
    return only == null ? null : new PlainType(only, null);
  }

  /** Whether the coder would take the value. */
  boolean holds(@Nullable Object value) {
    return second == null
        ? isA(value, first)
        : value instanceof KV<?, ?> pair
            && isA(pair.getKey(), first)
            && isA(pair.getValue(), second);
  }

  /** Whether the coder might give back another value. */
  static boolean mayChange(@Nullable Object value) {
    if (value instanceof KV<?, ?> pair) {
      return mayChange(pair.getKey()) || mayChange(pair.getValue());
    }
    return value instanceof String text && Keys.hasSurrogate(text);
  }

  private static boolean isA(@Nullable Object value, Class<?> type) {
    return value == null ? type == Void.class : value.getClass() == type;
  }
}
