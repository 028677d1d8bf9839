package dev.beamlab.library.elements;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.records.RowForm;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.values.Row;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Turns any value into the form that a Row holds in a field of some type. */
public final class RowValues {
  private RowValues() {}

  /**
   * Anything can be text, and any moment a DATETIME, with a local one taken as UTC. Fields go by
   * name.
   *
   * @throws IllegalArgumentException if a number does not fit
   */
  public static @Nullable Object of(@Nullable Object given, Declaration declared, FieldType type) {
    Object value = RowForm.unwrap(declared.named(given));
    if (value == null) {
      return null;
    }
    return switch (type.getTypeName()) {
      case STRING -> value instanceof Enum<?> constant ? constant.name() : ElementText.of(value);
      case BYTE, INT16, INT32, INT64, DECIMAL, FLOAT, DOUBLE ->
          number((Number) value, type.getTypeName());
      case DATETIME -> {
        Object moment =
            value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
        yield new org.joda.time.Instant(
            moment instanceof Instant exact ? exact.toEpochMilli() : moment);
      }
      case ARRAY, ITERABLE -> {
        FieldType item = requireNonNull(type.getCollectionElementType());
        Stream<?> items = Walker.itemsOf(value).map(each -> of(each, declared.argument(0), item));
        // Equal sets must make equal lists, or a join on the field would part them.
        yield (value instanceof Set ? items.sorted(Comparator.comparing(ElementText::of)) : items)
            .toList();
      }
      case MAP -> {
        FieldType keys = requireNonNull(type.getMapKeyType());
        FieldType values = requireNonNull(type.getMapValueType());
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          map.put(
              of(entry.getKey(), declared.argument(0), keys),
              of(entry.getValue(), declared.argument(1), values));
        }
        yield map;
      }
      case ROW -> row(value, declared, requireNonNull(type.getRowSchema()));
      case LOGICAL_TYPE -> logical(value, type);
      default -> value;
    };
  }

  /** Whether the type is one of those for a point in time. */
  public static boolean isInstant(FieldType type) {
    return type.getTypeName() == Schema.TypeName.DATETIME
        || type.isLogicalType(NanosInstant.IDENTIFIER)
        || type.isLogicalType(MicrosInstant.IDENTIFIER);
  }

  private static @Nullable Object logical(Object value, FieldType type) {
    if (type.getLogicalType() instanceof EnumerationType names) {
      return names.valueOf(value.toString());
    } else if (type.getLogicalType() instanceof PassThroughLogicalType<?> alias) {
      return of(value, Declaration.NONE, alias.getBaseType());
    }
    return value instanceof ReadableInstant joda && isInstant(type)
        ? Instant.ofEpochMilli(joda.getMillis())
        : value;
  }

  /** The number in another type, if it fits. */
  public static Object number(Number value, Schema.TypeName type) {
    try {
      return switch (type) {
        case INT64 ->
            value instanceof BigDecimal exact ? exact.longValueExact() : value.longValue();
        case INT32 -> value instanceof Integer ? value : decimal(value).intValueExact();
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
    return value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString());
  }

  private static Row row(Object value, Declaration declared, Schema schema) {
    @Nullable Object[] values = new Object[schema.getFieldCount()];
    Fields.forEach(
        value,
        declared,
        true,
        (name, field, own) -> {
          if (!schema.hasField(name)) {
            throw new IllegalArgumentException(
                "A %s has the field %s, which its declared type lacks. Map the elements to a record."
                    .formatted(value.getClass().getSimpleName(), name));
          }
          int index = schema.indexOf(name);
          values[index] = of(field, own, schema.getField(index).getType());
        });
    return Row.withSchema(schema).attachValues(Arrays.asList(values));
  }
}
