package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSink;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes private copies of the elements that could be changed. For one thread. */
public final class Copier {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Integer.class,
          Long.class,
          Double.class,
          Float.class,
          Short.class,
          Byte.class,
          Character.class,
          Boolean.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          Instant.class,
          Duration.class,
          java.time.Instant.class,
          java.time.LocalDate.class,
          java.time.LocalTime.class,
          java.time.LocalDateTime.class);
  private static final int LARGEST_BYTES =
      (int) Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 32);

  private final Coder<Object> coder;
  private final ByteSink buffer = new ByteSink(LARGEST_BYTES);
  private @Nullable Object immutableShape;

  public Copier(Coder<Object> coder) {
    this.coder = coder;
  }

  /** An object that shares nothing changeable with the value, unless it is too large to copy. */
  public @Nullable Object copy(@Nullable Object value) throws IOException {
    if (isShareable(value)) {
      return value;
    }
    try {
      return coder.decode(buffer.encode(coder, value).reader());
    } catch (ByteSink.Full tooLarge) {
      return value;
    }
  }

  /** Whether {@link #copy} has nothing to do for this value. */
  public boolean isShareable(@Nullable Object value) {
    if (value instanceof KV<?, ?> kv) {
      return isShareable(kv.getKey()) && isShareable(kv.getValue());
    }
    if (value instanceof Record || value instanceof Row) {
      Object shape = value instanceof Row row ? row.getSchema() : value.getClass();
      if (shape != immutableShape
          && (shape instanceof Schema schema ? isFlat(schema) : isFlat(value.getClass()))) {
        immutableShape = shape;
      }
      return shape == immutableShape;
    }
    return isImmutable(value);
  }

  static boolean isImmutable(@Nullable Object value) {
    if (value instanceof KV<?, ?> kv) {
      return isImmutable(kv.getKey()) && isImmutable(kv.getValue());
    }
    return value == null || value instanceof String || IMMUTABLE.contains(value.getClass());
  }

  private static boolean isFlat(Class<?> record) {
    // Unlike getRecordComponents, this is served from the class's reflection cache.
    for (java.lang.reflect.Field field : record.getDeclaredFields()) {
      Class<?> type = field.getType();
      if (!type.isPrimitive() && !type.isEnum() && !IMMUTABLE.contains(type)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFlat(Schema schema) {
    for (Schema.Field field : schema.getFields()) {
      Schema.TypeName type = field.getType().getTypeName();
      if (!type.isPrimitiveType() || type == Schema.TypeName.BYTES) {
        return false;
      }
    }
    return true;
  }
}
