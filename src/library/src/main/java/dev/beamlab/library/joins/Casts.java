package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.values.Row;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Which column types go together, and how a value of one becomes a value of another. */
final class Casts {
  /** Turns a value of one type into another. */
  interface Cast extends Serializable {
    Object apply(Object value);

    default @Nullable Object applyOrNull(@Nullable Object value) {
      return value == null ? null : apply(value);
    }
  }

  /** From narrow to wide. */
  private static final List<TypeName> NUMBERS =
      List.of(
          TypeName.BYTE,
          TypeName.INT16,
          TypeName.INT32,
          TypeName.INT64,
          TypeName.DECIMAL,
          TypeName.FLOAT,
          TypeName.DOUBLE);

  private static final Cast SAME = value -> value;

  private Casts() {}

  /** The type in which both can be compared, or null if they cannot. */
  static @Nullable FieldType common(FieldType a, FieldType b) {
    FieldType common = commonIgnoringNulls(plain(a), plain(b));
    return common == null ? null : common.withNullable(a.getNullable() || b.getNullable());
  }

  private static @Nullable FieldType commonIgnoringNulls(FieldType a, FieldType b) {
    if (a.equals(b)) {
      return a;
    } else if (isNumber(a) && isNumber(b)) {
      TypeName wider = NUMBERS.get(Math.max(rank(a), rank(b)));
      return FieldType.of(wider == TypeName.FLOAT ? TypeName.DOUBLE : wider);
    } else if (isText(a) && isText(b)) {
      return FieldType.STRING;
    } else if (isInstant(a) && isInstant(b)) {
      return FieldType.logicalType(new NanosInstant());
    } else if (isList(a) && isList(b)) {
      FieldType element = common(elementOf(a), elementOf(b));
      return element == null ? null : FieldType.array(element);
    } else if (haveSameFields(a, b)) {
      Schema.Builder fields = Schema.builder();
      for (Field field : schemaOf(a).getFields()) {
        FieldType type = common(field.getType(), schemaOf(b).getField(field.getName()).getType());
        if (type == null) {
          return null;
        }
        fields.addField(field.getName(), type);
      }
      return FieldType.row(fields.build());
    }
    return null;
  }

  /** How to turn the first type into the second, or null if that makes no sense. */
  static @Nullable Cast between(FieldType source, FieldType target) {
    FieldType from = plain(source);
    FieldType to = plain(target);
    if (from.equals(to)) {
      return SAME;
    } else if (isNumber(from) && isNumber(to)) {
      TypeName type = to.getTypeName();
      boolean dropsFraction = isFloating(from) && rank(to) < rank(FieldType.DECIMAL);
      return dropsFraction ? null : value -> number((Number) value, type);
    } else if (isText(from) && isText(to)) {
      return value -> text(value, from, to);
    } else if (isInstant(from) && isInstant(to)) {
      boolean joda = to.getTypeName() == TypeName.DATETIME;
      return value -> instant(value, joda);
    } else if (isList(from) && isList(to)) {
      Cast element = between(elementOf(from), elementOf(to));
      return element == null ? null : eachElement(element);
    } else if (haveSameFields(from, to)) {
      return betweenRows(schemaOf(from), schemaOf(to));
    } else if (from.getTypeName().isMapType() && to.getTypeName().isMapType()) {
      return betweenMaps(from, to);
    }
    return null;
  }

  private static @Nullable Cast betweenMaps(FieldType from, FieldType to) {
    Cast key = between(requireNonNull(from.getMapKeyType()), requireNonNull(to.getMapKeyType()));
    Cast value =
        between(requireNonNull(from.getMapValueType()), requireNonNull(to.getMapValueType()));
    if (key == null || value == null) {
      return null;
    }
    return map -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) map).forEach((k, v) -> entries.put(key.applyOrNull(k), value.applyOrNull(v)));
      return entries;
    };
  }

  private static @Nullable Cast betweenRows(Schema from, Schema to) {
    int[] positions = to.getFieldNames().stream().mapToInt(from::indexOf).toArray();
    Cast[] casts = new Cast[positions.length];
    for (int i = 0; i < casts.length; i++) {
      Cast cast = between(from.getField(positions[i]).getType(), to.getField(i).getType());
      if (cast == null) {
        return null;
      }
      casts[i] = cast;
    }
    return eachField(to, positions, casts);
  }

  /** Makes values that SQL holds equal the same: 1.0 and 1.00, or 0.0 and -0.0. */
  static Cast canonical(FieldType type) {
    return switch (type.getTypeName()) {
      case DECIMAL -> value -> ((BigDecimal) value).stripTrailingZeros();
      case DOUBLE -> value -> (Double) value + 0.0;
      case FLOAT -> value -> (Float) value + 0.0f;
      case ARRAY, ITERABLE -> eachElement(canonical(elementOf(type)));
      case ROW -> {
        Schema schema = schemaOf(type);
        yield eachField(
            schema,
            schema.getFieldNames().stream().mapToInt(schema::indexOf).toArray(),
            schema.getFields().stream().map(f -> canonical(f.getType())).toArray(Cast[]::new));
      }
      default -> SAME;
    };
  }

  private static Cast eachElement(Cast cast) {
    return value -> {
      List<@Nullable Object> elements = new ArrayList<>();
      ((Iterable<?>) value).forEach(element -> elements.add(cast.applyOrNull(element)));
      return elements;
    };
  }

  private static Cast eachField(Schema schema, int[] positions, Cast[] casts) {
    return row -> {
      @Nullable Object[] values = new Object[casts.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = casts[i].applyOrNull(((Row) row).getValue(positions[i]));
      }
      return Row.withSchema(schema).attachValues(Arrays.asList(values));
    };
  }

  private static Object number(Number value, TypeName type) {
    try {
      return switch (type) {
        case INT64 ->
            value instanceof BigDecimal exact ? exact.longValueExact() : value.longValue();
        case INT32 -> decimal(value).intValueExact();
        case INT16 -> decimal(value).shortValueExact();
        case BYTE -> decimal(value).byteValueExact();
        case DECIMAL -> decimal(value);
        case FLOAT -> value.floatValue();
        default -> {
          if (value instanceof Long whole && whole != (long) value.doubleValue()) {
            throw new ArithmeticException("It would be rounded");
          }
          yield value.doubleValue();
        }
      };
    } catch (ArithmeticException | NumberFormatException e) {
      throw new IllegalArgumentException(value + " does not fit the type " + type, e);
    }
  }

  private static BigDecimal decimal(Number value) {
    if (value instanceof BigDecimal exact) {
      return exact;
    }
    return value instanceof Double || value instanceof Float
        ? new BigDecimal(value.toString())
        : BigDecimal.valueOf(value.longValue());
  }

  private static Object text(Object value, FieldType from, FieldType to) {
    String name =
        from.getLogicalType() instanceof EnumerationType names
            ? names.toString((EnumerationType.Value) value)
            : (String) value;
    return to.getLogicalType() instanceof EnumerationType names ? names.valueOf(name) : name;
  }

  private static Object instant(Object value, boolean joda) {
    Instant instant =
        value instanceof ReadableInstant old
            ? Instant.ofEpochMilli(old.getMillis())
            : (Instant) value;
    return joda ? org.joda.time.Instant.ofEpochMilli(instant.toEpochMilli()) : instant;
  }

  /** A type's name in an error message. */
  static String describe(FieldType type) {
    LogicalType<?, ?> logical = type.getLogicalType();
    if (logical != null) {
      return logical.getIdentifier().replaceAll("^beam:logical_type:|^beamlab:\\w+:|:v\\d+$", "");
    }
    return type.getRowSchema() == null
        ? type.getTypeName().toString()
        : "a row of " + String.join(", ", schemaOf(type).getFieldNames());
  }

  /** Without nullability, and VARCHAR(n) and its like as the values that they hold. */
  private static FieldType plain(FieldType type) {
    return type.getLogicalType() instanceof PassThroughLogicalType<?> alias
        ? plain(alias.getBaseType())
        : type.withNullable(false);
  }

  private static int rank(FieldType type) {
    return NUMBERS.indexOf(type.getTypeName());
  }

  private static boolean isNumber(FieldType type) {
    return rank(type) >= 0;
  }

  private static boolean isFloating(FieldType type) {
    return rank(type) >= rank(FieldType.FLOAT);
  }

  private static boolean isText(FieldType type) {
    return type.getTypeName() == TypeName.STRING || type.isLogicalType(EnumerationType.IDENTIFIER);
  }

  private static boolean isInstant(FieldType type) {
    return type.getTypeName() == TypeName.DATETIME
        || type.isLogicalType(NanosInstant.IDENTIFIER)
        || type.isLogicalType(MicrosInstant.IDENTIFIER);
  }

  private static boolean isList(FieldType type) {
    return type.getTypeName().isCollectionType();
  }

  private static boolean haveSameFields(FieldType a, FieldType b) {
    return a.getRowSchema() != null
        && b.getRowSchema() != null
        && schemaOf(a).getFieldCount() == schemaOf(b).getFieldCount()
        && schemaOf(a).getFieldNames().containsAll(schemaOf(b).getFieldNames());
  }

  private static FieldType elementOf(FieldType list) {
    return requireNonNull(list.getCollectionElementType());
  }

  private static Schema schemaOf(FieldType row) {
    return requireNonNull(row.getRowSchema());
  }
}
