package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.ByteSink;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.DateTime;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.Time;
import org.apache.beam.sdk.schemas.logicaltypes.UuidLogicalType;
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
  private static final Set<Class<?>> IMMUTABLE_LOGICAL_TYPES =
      Set.of(
          org.apache.beam.sdk.schemas.logicaltypes.Date.class,
          Time.class,
          DateTime.class,
          NanosInstant.class,
          MicrosInstant.class,
          NanosDuration.class,
          UuidLogicalType.class,
          EnumerationType.class);

  /** A record may hold its own kind. */
  private static final int DEEPEST_RECORD = 4;

  private static final ClassValue<Boolean> IMMUTABLE_RECORDS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> record) {
          return holdsOnlyImmutables(record, DEEPEST_RECORD);
        }
      };

  private static final int LARGEST_BYTES =
      (int) Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 32);

  private final Coder<Object> coder;
  private final ByteSink buffer = new ByteSink(LARGEST_BYTES);
  private @Nullable Object latestSchema;
  private boolean latestIsImmutable;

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
    if (value instanceof Row row) {
      if (row.getSchema() != latestSchema) {
        latestSchema = row.getSchema();
        latestIsImmutable = holdsOnlyImmutables(row.getSchema());
      }
      return latestIsImmutable;
    }
    if (value instanceof Record) {
      return IMMUTABLE_RECORDS.get(value.getClass());
    }
    return isImmutable(value);
  }

  static boolean isImmutable(@Nullable Object value) {
    if (value instanceof KV<?, ?> kv) {
      return isImmutable(kv.getKey()) && isImmutable(kv.getValue());
    }
    return value == null || value instanceof String || IMMUTABLE.contains(value.getClass());
  }

  private static boolean holdsOnlyImmutables(Class<?> record, int depth) {
    for (RecordComponent component : record.getRecordComponents()) {
      Class<?> type = component.getType();
      boolean immutable =
          type.isRecord()
              ? depth > 0 && holdsOnlyImmutables(type, depth - 1)
              : type.isPrimitive() || type.isEnum() || IMMUTABLE.contains(type);
      if (!immutable) {
        return false;
      }
    }
    return true;
  }

  private static boolean holdsOnlyImmutables(Schema schema) {
    for (Schema.Field field : schema.getFields()) {
      Schema.TypeName type = field.getType().getTypeName();
      Schema.LogicalType<?, ?> logical = field.getType().getLogicalType();
      boolean immutable =
          logical == null
              ? type.isPrimitiveType() && type != Schema.TypeName.BYTES
              : IMMUTABLE_LOGICAL_TYPES.contains(logical.getClass());
      if (!immutable) {
        return false;
      }
    }
    return true;
  }
}
