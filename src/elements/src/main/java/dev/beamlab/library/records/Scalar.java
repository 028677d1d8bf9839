package dev.beamlab.library.records;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/**
 * The single values for which Beam's schemas have a type. One class with switches keeps calls
 * direct, and loads faster than a table of lambdas.
 */
enum Scalar implements Codec {
  STRING(String.class),
  INT(Integer.class),
  LONG(Long.class),
  DOUBLE(Double.class),
  BOOLEAN(Boolean.class),
  FLOAT(Float.class),
  SHORT(Short.class),
  BYTE(Byte.class),
  CHAR(Character.class),
  BYTES(byte[].class),
  DECIMAL(BigDecimal.class),
  BIG_INTEGER(BigInteger.class),
  ID(UUID.class),
  DATE(LocalDate.class),
  TIME(LocalTime.class),
  DATE_TIME(LocalDateTime.class),
  INSTANT(Instant.class),
  DURATION(Duration.class),
  JODA_INSTANT(org.joda.time.Instant.class);

  private static final Scalar[] ALL = values();

  private final Class<?> type;

  Scalar(Class<?> type) {
    this.type = type;
  }

  /** The scalar for a class, primitive or not, or null if it has none. */
  static @Nullable Scalar of(Class<?> type) {
    Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    for (Scalar scalar : ALL) {
      if (scalar.type == boxed) {
        return scalar;
      }
    }
    return null;
  }

  /** The scalar that a Row holds in a field of this type, or null if it holds something else. */
  static @Nullable Scalar of(FieldType type) {
    FieldType bare = type.withNullable(false);
    for (Scalar scalar : ALL) {
      if (scalar.fieldType().equals(bare)) {
        return scalar;
      }
    }
    return null;
  }

  @Override
  public FieldType fieldType() {
    return switch (this) {
      case STRING, CHAR -> FieldType.STRING;
      case INT -> FieldType.INT32;
      case LONG -> FieldType.INT64;
      case DOUBLE -> FieldType.DOUBLE;
      case BOOLEAN -> FieldType.BOOLEAN;
      case FLOAT -> FieldType.FLOAT;
      case SHORT -> FieldType.INT16;
      case BYTE -> FieldType.BYTE;
      case BYTES -> FieldType.BYTES;
      case DECIMAL, BIG_INTEGER -> FieldType.DECIMAL;
      case ID -> FieldType.logicalType(SqlTypes.UUID);
      case DATE -> FieldType.logicalType(SqlTypes.DATE);
      case TIME -> FieldType.logicalType(SqlTypes.TIME);
      case DATE_TIME -> FieldType.logicalType(SqlTypes.DATETIME);
      case INSTANT -> FieldType.logicalType(new NanosInstant());
      case DURATION -> FieldType.logicalType(new NanosDuration());
      case JODA_INSTANT -> FieldType.DATETIME;
    };
  }

  @Override
  public void write(Object value, ByteWriter out) {
    switch (this) {
      case STRING -> out.writeString((String) value);
      case INT -> out.writeSigned((Integer) value);
      case LONG -> out.writeSigned((Long) value);
      // These bits are what a record's equals compares, so floating point is deterministic.
      case DOUBLE -> out.writeFixed(Double.doubleToLongBits((Double) value), Double.BYTES);
      case BOOLEAN -> out.writeByte((Boolean) value ? 1 : 0);
      default -> writeLessCommon(value, out);
    }
  }

  // Apart from write, which thereby stays small enough for the JIT to inline.
  private void writeLessCommon(Object value, ByteWriter out) {
    switch (this) {
      case FLOAT -> out.writeFixed(Float.floatToIntBits((Float) value), Float.BYTES);
      case SHORT, BYTE -> out.writeSigned(((Number) value).longValue());
      case CHAR -> out.writeUnsigned((Character) value);
      case BYTES -> out.writeBytes((byte[]) value);
      case DECIMAL -> {
        out.writeSigned(((BigDecimal) value).scale());
        out.writeBytes(((BigDecimal) value).unscaledValue().toByteArray());
      }
      case BIG_INTEGER -> out.writeBytes(((BigInteger) value).toByteArray());
      case ID -> {
        out.writeFixed(((UUID) value).getMostSignificantBits(), Long.BYTES);
        out.writeFixed(((UUID) value).getLeastSignificantBits(), Long.BYTES);
      }
      case DATE -> out.writeSigned(((LocalDate) value).toEpochDay());
      case TIME -> out.writeUnsigned(((LocalTime) value).toNanoOfDay());
      case DATE_TIME -> {
        DATE.write(((LocalDateTime) value).toLocalDate(), out);
        TIME.write(((LocalDateTime) value).toLocalTime(), out);
      }
      case INSTANT -> {
        Instant instant = (Instant) value;
        out.writeSigned(instant.getEpochSecond());
        out.writeUnsigned(instant.getNano());
      }
      case DURATION -> {
        Duration duration = (Duration) value;
        out.writeSigned(duration.getSeconds());
        out.writeUnsigned(duration.getNano());
      }
      case JODA_INSTANT -> out.writeSigned(((ReadableInstant) value).getMillis());
      default -> throw new AssertionError(this);
    }
  }

  @Override
  public Object read(ByteReader in) {
    return switch (this) {
      case STRING -> in.readString();
      case INT -> (int) in.readSigned();
      case LONG -> in.readSigned();
      case DOUBLE -> Double.longBitsToDouble(in.readFixed(Double.BYTES));
      case BOOLEAN -> in.readByte() != 0;
      default -> readLessCommon(in);
    };
  }

  private Object readLessCommon(ByteReader in) {
    return switch (this) {
      case FLOAT -> Float.intBitsToFloat((int) in.readFixed(Float.BYTES));
      case SHORT -> (short) in.readSigned();
      case BYTE -> (byte) in.readSigned();
      case CHAR -> (char) in.readUnsigned();
      case BYTES -> in.readBytes();
      case DECIMAL -> {
        int scale = (int) in.readSigned();
        yield new BigDecimal(new BigInteger(in.readBytes()), scale);
      }
      case BIG_INTEGER -> new BigInteger(in.readBytes());
      case ID -> new UUID(in.readFixed(Long.BYTES), in.readFixed(Long.BYTES));
      case DATE -> LocalDate.ofEpochDay(in.readSigned());
      case TIME -> LocalTime.ofNanoOfDay(in.readUnsigned());
      case DATE_TIME -> LocalDateTime.of((LocalDate) DATE.read(in), (LocalTime) TIME.read(in));
      case INSTANT -> Instant.ofEpochSecond(in.readSigned(), in.readUnsigned());
      case DURATION -> Duration.ofSeconds(in.readSigned(), in.readUnsigned());
      case JODA_INSTANT -> org.joda.time.Instant.ofEpochMilli(in.readSigned());
      default -> throw new AssertionError(this);
    };
  }

  @Override
  public Object toField(Object value) {
    return switch (this) {
      case CHAR -> value.toString();
      case BIG_INTEGER -> new BigDecimal((BigInteger) value);
      default -> value;
    };
  }

  @Override
  public Object fromField(Object field) {
    return switch (this) {
      case CHAR -> onlyCharacter((String) field);
      case BIG_INTEGER -> ((BigDecimal) field).toBigIntegerExact();
      case JODA_INSTANT -> ((ReadableInstant) field).toInstant();
      default -> field;
    };
  }

  private static char onlyCharacter(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("\"" + text + "\" is not a single character");
    }
    return text.charAt(0);
  }

  @Override
  public boolean consistentWithEquals() {
    return this != BYTES;
  }
}
