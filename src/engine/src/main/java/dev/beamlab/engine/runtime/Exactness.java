package dev.beamlab.engine.runtime;

import dev.beamlab.engine.store.Keys;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.beam.sdk.coders.BigDecimalCoder;
import org.apache.beam.sdk.coders.BigEndianIntegerCoder;
import org.apache.beam.sdk.coders.BigEndianLongCoder;
import org.apache.beam.sdk.coders.BigEndianShortCoder;
import org.apache.beam.sdk.coders.BigIntegerCoder;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.coders.ByteCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.coders.DoubleCoder;
import org.apache.beam.sdk.coders.FloatCoder;
import org.apache.beam.sdk.coders.InstantCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.logicaltypes.Date;
import org.apache.beam.sdk.schemas.logicaltypes.DateTime;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.Time;
import org.apache.beam.sdk.schemas.logicaltypes.UuidLogicalType;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.RowWithStorage;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells, without encoding it, that a value cannot be changed and that its coder would give back
 * just the same. Nothing could tell such a value from a decoded copy, so it needs none. For one
 * thread.
 */
final class Exactness {
  /**
   * This many records and Rows are encoded all the same. That shows up a coder that does not keep
   * its word, and a step that fills one array for all its Rows.
   */
  private static final int PROBATION = 100;

  private static final Map<Class<?>, Class<?>> BY_CODER =
      Map.ofEntries(
          Map.entry(StringUtf8Coder.class, String.class),
          Map.entry(VarIntCoder.class, Integer.class),
          Map.entry(BigEndianIntegerCoder.class, Integer.class),
          Map.entry(VarLongCoder.class, Long.class),
          Map.entry(BigEndianLongCoder.class, Long.class),
          Map.entry(BigEndianShortCoder.class, Short.class),
          Map.entry(ByteCoder.class, Byte.class),
          Map.entry(DoubleCoder.class, Double.class),
          Map.entry(FloatCoder.class, Float.class),
          Map.entry(BooleanCoder.class, Boolean.class),
          Map.entry(BigDecimalCoder.class, BigDecimal.class),
          Map.entry(BigIntegerCoder.class, BigInteger.class),
          Map.entry(InstantCoder.class, Instant.class));

  private static final Map<Class<?>, Class<?>> BY_LOGICAL_TYPE =
      Map.of(
          Date.class, LocalDate.class,
          Time.class, LocalTime.class,
          DateTime.class, LocalDateTime.class,
          NanosInstant.class, java.time.Instant.class,
          NanosDuration.class, java.time.Duration.class,
          UuidLogicalType.class, UUID.class);

  private enum Kind {
    /** No value but a null, if that is allowed. */
    NONE,
    /** Those of one class. */
    SIMPLE,
    PAIR,
    ROW,
    /** Those of one class that {@link ConstantValues} vouches for. */
    DECLARED,
    /** Those that the coder itself vouches for. */
    VOUCHED
  }

  private final Kind kind;
  private final @Nullable Class<?> simple;
  private final @Nullable Class<?> declared;
  private final Exactness[] parts;
  private boolean nullable;
  private @Nullable Schema schema;
  private @Nullable Predicate<Object> voucher;
  private int probation = PROBATION;

  private Exactness(Kind kind, @Nullable Class<?> type, Exactness... parts) {
    this.kind = kind;
    simple = kind == Kind.SIMPLE ? type : null;
    declared = kind == Kind.DECLARED ? type : null;
    this.parts = parts;
  }

  @SuppressWarnings("unchecked") // A coder tests the values that it encodes.
  static Exactness of(Coder<?> coder) {
    Class<?> simple = BY_CODER.get(coder.getClass());
    if (simple != null) {
      return new Exactness(Kind.SIMPLE, simple);
    } else if (coder.getClass() == KvCoder.class) {
      KvCoder<?, ?> pair = (KvCoder<?, ?>) coder;
      return new Exactness(Kind.PAIR, null, of(pair.getKeyCoder()), of(pair.getValueCoder()));
    } else if (coder instanceof NullableCoder<?> optional) {
      return of(optional.getValueCoder()).orNull(true);
    } else if (coder instanceof RowCoder rows) {
      return of(rows.getSchema());
    } else if (coder instanceof Predicate<?> test && coder.consistentWithEquals()) {
      // The library and the engine share no type, so one of the JDK's says this.
      Exactness vouched = new Exactness(Kind.VOUCHED, null);
      vouched.voucher = (Predicate<Object>) test;
      return vouched;
    }
    Class<?> declared = declaredBy(coder);
    return new Exactness(declared == null ? Kind.NONE : Kind.DECLARED, declared)
        .orNull(coder instanceof VoidCoder);
  }

  /** The class whose values the coder says that it keeps whole, if they might be constants. */
  private static @Nullable Class<?> declaredBy(Coder<?> coder) {
    if (coder.getClass() == SerializableCoder.class) {
      Class<?> type = ((SerializableCoder<?>) coder).getRecordType();
      return ConstantValues.isSerializedPlainly(type) ? type : null;
    }
    // SchemaCoder itself claims it whatever its functions do.
    if (!(coder instanceof CustomCoder)
        || coder.getClass() == SchemaCoder.class
        || !coder.consistentWithEquals()) {
      return null;
    }
    Class<?> type = coder.getEncodedTypeDescriptor().getRawType();
    // Text and numbers get a coder other than Beam's in order to be changed.
    boolean credible =
        type.isRecord() ? coder instanceof SchemaCoder : !BY_CODER.containsValue(type);
    return credible && ConstantValues.mayBeOf(type) ? type : null;
  }

  private static Exactness of(Schema schema) {
    Exactness[] fields =
        schema.getFields().stream()
            .map(field -> of(field.getType()).orNull(isNullable(field.getType())))
            .toArray(Exactness[]::new);
    Exactness row = new Exactness(Kind.ROW, null, fields);
    row.schema = schema;
    return row;
  }

  private static Exactness of(Schema.FieldType field) {
    if (field.getRowSchema() != null) {
      return of(field.getRowSchema());
    }
    Class<?> type =
        switch (field.getTypeName()) {
          case STRING -> String.class;
          case BYTE -> Byte.class;
          case INT16 -> Short.class;
          case INT32 -> Integer.class;
          case INT64 -> Long.class;
          case FLOAT -> Float.class;
          case DOUBLE -> Double.class;
          case BOOLEAN -> Boolean.class;
          case DECIMAL -> BigDecimal.class;
          case DATETIME -> Instant.class;
          case LOGICAL_TYPE ->
              BY_LOGICAL_TYPE.get(Objects.requireNonNull(field.getLogicalType()).getClass());
          default -> null;
        };
    return new Exactness(type == null ? Kind.NONE : Kind.SIMPLE, type);
  }

  /** The return type of getNullable() differs between versions of Beam. */
  private static boolean isNullable(Schema.FieldType type) {
    return type.equals(type.withNullable(true));
  }

  private Exactness orNull(boolean allowed) {
    nullable = allowed;
    return this;
  }

  /** Whether it is usual for this to hold, so that a value for which it does not is suspect. */
  boolean isUsual() {
    return kind != Kind.NONE && Arrays.stream(parts).allMatch(Exactness::isUsual);
  }

  boolean holds(@Nullable Object value) {
    return (kind == Kind.PAIR && value instanceof KV<?, ?> pair)
        ? parts[0].holdsForPart(pair.getKey()) && parts[1].holdsForPart(pair.getValue())
        : holdsForPart(value);
  }

  private boolean isSimple(@Nullable Object value) {
    return value != null
        && value.getClass() == simple
        && (!(value instanceof String text) || Keys.isWhole(text));
  }

  private boolean holdsForPart(@Nullable Object value) {
    return isSimple(value) || (value == null ? nullable : holdsForCompound(value));
  }

  private boolean holdsForCompound(Object value) {
    if (kind == Kind.PAIR) {
      return value instanceof KV && holds(value);
    } else if (probation > 0) {
      probation--;
      return false;
    } else if (kind == Kind.ROW) {
      return value instanceof RowWithStorage row && holdsForRow(row);
    } else if (voucher != null) {
      return voucher.test(value);
    }
    return declared != null && declared.isInstance(value) && ConstantValues.include(value);
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut; comparing schemas is slow.
  private boolean holdsForRow(Row row) {
    if (row.getSchema() != schema) {
      if (!row.getSchema().equals(schema)) {
        return false;
      }
      schema = row.getSchema();
    }
    List<@Nullable Object> values = row.getValues();
    if (values.size() != parts.length) {
      return false;
    }
    for (int i = 0; i < parts.length; i++) {
      Object value = values.get(i);
      // The usual case is spelled out, since the JIT does not inline a recursive call.
      if (!parts[i].isSimple(value) && !parts[i].holdsForPart(value)) {
        return false;
      }
    }
    return true;
  }
}
