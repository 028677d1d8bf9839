package dev.beamlab.library.formats;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** What Parquet's numbers and bytes stand for. An annotation that is not known leaves them raw. */
record ParquetScalars(PrimitiveType stored) {
  private static final long JULIAN_1970 = 2_440_588;
  private static final long MICROS_A_DAY = 86_400_000_000L;

  static ParquetValues of(PrimitiveType stored) {
    return new ParquetScalars(stored).values();
  }

  private ParquetValues values() {
    LogicalTypeAnnotation says = stored.getLogicalTypeAnnotation();
    if (says instanceof DecimalLogicalTypeAnnotation decimal) {
      int scale = decimal.getScale();
      return as(
          FieldType.DECIMAL,
          raw ->
              raw instanceof Binary bytes
                  ? new BigDecimal(new BigInteger(bytes.getBytes()), scale)
                  : BigDecimal.valueOf(((Number) raw).longValue(), scale));
    } else if (says instanceof TimestampLogicalTypeAnnotation stamp) {
      Ticks ticks = Ticks.valueOf(stamp.getUnit().name());
      return stamp.isAdjustedToUTC()
          ? whole(Ticks.INSTANT, ticks::instant)
          : whole(Ticks.LOCAL, ticks::local);
    } else if (says instanceof TimeLogicalTypeAnnotation time) {
      return whole(Ticks.TIME, Ticks.valueOf(time.getUnit().name())::time);
    } else if (says instanceof DateLogicalTypeAnnotation) {
      return whole(Ticks.DATE, LocalDate::ofEpochDay);
    } else if (says instanceof IntLogicalTypeAnnotation whole
        && !whole.isSigned()
        && whole.getBitWidth() >= Integer.SIZE) {
      return whole.getBitWidth() == Integer.SIZE
          ? whole(FieldType.INT64, raw -> Integer.toUnsignedLong((int) raw))
          : whole(FieldType.DECIMAL, raw -> new BigDecimal(Long.toUnsignedString(raw)));
    } else if (says instanceof StringLogicalTypeAnnotation
        || says instanceof EnumLogicalTypeAnnotation
        || says instanceof JsonLogicalTypeAnnotation) {
      return as(FieldType.STRING, raw -> text((Binary) raw));
    } else if (says instanceof UUIDLogicalTypeAnnotation) {
      return bytes(FieldType.logicalType(SqlTypes.UUID), ByteOrder.BIG_ENDIAN, Packed::uuid);
    } else if (says instanceof Float16LogicalTypeAnnotation) {
      return bytes(FieldType.FLOAT, ByteOrder.LITTLE_ENDIAN, bytes -> half(bytes.getShort()));
    } else if (says instanceof IntervalLogicalTypeAnnotation) {
      return bytes(FieldType.STRING, ByteOrder.LITTLE_ENDIAN, Packed::interval);
    }
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> as(FieldType.BOOLEAN, raw -> raw);
      case INT32 -> as(FieldType.INT32, raw -> raw);
      case INT64 -> as(FieldType.INT64, raw -> raw);
      case FLOAT -> as(FieldType.FLOAT, raw -> raw);
      case DOUBLE -> as(FieldType.DOUBLE, raw -> raw);
      case INT96 -> bytes(Ticks.LOCAL, ByteOrder.LITTLE_ENDIAN, ParquetScalars::oldTimestamp);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> as(FieldType.BYTES, raw -> ((Binary) raw).getBytes());
    };
  }

  private ParquetValues whole(FieldType type, LongFunction<Object> meaning) {
    return as(type, raw -> meaning.apply(((Number) raw).longValue()));
  }

  private ParquetValues bytes(
      FieldType type, ByteOrder order, Function<ByteBuffer, Object> meaning) {
    return as(type, raw -> meaning.apply(((Binary) raw).toByteBuffer().order(order)));
  }

  private ParquetValues as(FieldType type, UnaryOperator<Object> meaning) {
    return new ParquetValues(type, out -> new Leaf(stored.getPrimitiveTypeName(), meaning, out));
  }

  /**
   * Impala's and Spark's: nanoseconds of a Julian day. Spark lets the sum overflow and come back.
   */
  private static LocalDateTime oldTimestamp(ByteBuffer bytes) {
    long nanos = bytes.getLong();
    return Ticks.MICROS
        .local((bytes.getInt() - JULIAN_1970) * MICROS_A_DAY + nanos / 1000)
        .plusNanos(nanos % 1000);
  }

  private String text(Binary bytes) {
    String text = bytes.toStringUsingUTF8();
    if (text.indexOf('\ufffd') >= 0 && !Binary.fromString(text).equals(bytes)) {
      throw new UncheckedIOException(
          Unreadable.damaged("column \"" + stored.getName() + "\" has text that is not UTF-8"));
    }
    return text;
  }

  private static float half(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float size =
        exponent == 0x1f
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb(
                (float) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
    return bits < 0 ? -size : size;
  }

  /** Makes each value of a dictionary once, when it is first used. */
  static final class Leaf extends PrimitiveConverter {

    private final PrimitiveTypeName stored;
    private final UnaryOperator<Object> meaning;
    private final Consumer<@Nullable Object> out;
    private @Nullable Dictionary dictionary;
    private @Nullable Object[] made = {};

    Leaf(PrimitiveTypeName stored, UnaryOperator<Object> meaning, Consumer<@Nullable Object> out) {
      this.stored = stored;
      this.meaning = meaning;
      this.out = out;
    }

    @Override
    public boolean hasDictionarySupport() {
      return true;
    }

    @Override
    public void setDictionary(Dictionary dictionary) {
      this.dictionary = dictionary;
      made = new Object[dictionary.getMaxId() + 1];
    }

    @Override
    public void addValueFromDictionary(int id) {
      out.accept(inDictionary(id));
    }

    Object inDictionary(int id) {
      Object value = made[id];
      return value != null ? value : make(id);
    }

    private Object make(int id) {
      Object value = meaning.apply(raw(requireNonNull(dictionary), id));
      // Whoever gets an array may change it.
      made[id] = value instanceof byte[] ? null : value;
      return value;
    }

    private Object raw(Dictionary dictionary, int id) {
      return switch (stored) {
        case BOOLEAN -> dictionary.decodeToBoolean(id);
        case INT32 -> dictionary.decodeToInt(id);
        case INT64 -> dictionary.decodeToLong(id);
        case FLOAT -> dictionary.decodeToFloat(id);
        case DOUBLE -> dictionary.decodeToDouble(id);
        default -> dictionary.decodeToBinary(id);
      };
    }

    @Override
    public void addBinary(Binary value) {
      out.accept(meaning.apply(value));
    }

    @Override
    public void addBoolean(boolean value) {
      out.accept(value);
    }

    @Override
    public void addDouble(double value) {
      out.accept(value);
    }

    @Override
    public void addFloat(float value) {
      out.accept(value);
    }

    @Override
    public void addInt(int value) {
      out.accept(meaning.apply(value));
    }

    @Override
    public void addLong(long value) {
      out.accept(meaning.apply(value));
    }
  }
}
