package dev.beamlab.library.tables;

import dev.beamlab.library.elements.Column;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.values.Row;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Turns a Row's values into the maps, lists, strings, numbers and booleans that get written. */
final class PlainValues {
  private PlainValues() {}

  /**
   * Changes a row's values in place.
   *
   * @param forSheet whether dates and times stay as they are, and lists and objects become JSON
   */
  static @Nullable Object[] all(@Nullable Object[] row, List<Column> columns, boolean forSheet) {
    for (int i = 0; i < row.length; i++) {
      if (forSheet && row[i] instanceof ReadableInstant joda) {
        row[i] = Instant.ofEpochMilli(joda.getMillis());
      } else if (!(forSheet && row[i] instanceof TemporalAccessor)) {
        Object plain = of(row[i], columns.get(i).type());
        row[i] =
            forSheet && (plain instanceof Map || plain instanceof List)
                ? JsonValues.text(plain)
                : plain;
      }
    }
    return row;
  }

  private static Map<String, @Nullable Object> of(Row row) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (Schema.Field field : row.getSchema().getFields()) {
      object.put(field.getName(), of(row.getValue(object.size()), field.getType()));
    }
    return object;
  }

  static @Nullable Object of(@Nullable Object value, FieldType type) {
    if (value == null) {
      return null;
    }
    return switch (type.getTypeName()) {
      case ROW -> of((Row) value);
      case ARRAY, ITERABLE -> {
        FieldType elements = Objects.requireNonNull(type.getCollectionElementType());
        List<@Nullable Object> array = new ArrayList<>();
        ((Iterable<?>) value).forEach(element -> array.add(of(element, elements)));
        yield array;
      }
      case MAP -> {
        FieldType keys = Objects.requireNonNull(type.getMapKeyType());
        FieldType values = Objects.requireNonNull(type.getMapValueType());
        Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((k, v) -> object.put(of(k, keys), of(v, values)));
        yield object;
      }
      case BYTES -> Base64.getEncoder().encodeToString((byte[]) value);
      case DATETIME -> ((ReadableInstant) value).toInstant().toString();
      case LOGICAL_TYPE -> logical(value, Objects.requireNonNull(type.getLogicalType()));
      default -> value;
    };
  }

  @SuppressWarnings("unchecked")
  private static @Nullable Object logical(Object value, Schema.LogicalType<?, ?> type) {
    if (value instanceof LocalDateTime time) {
      // The formatter is several times slower than toString, which leaves out zero seconds.
      return time.getNano() == 0
          ? time + (time.getSecond() == 0 ? ":00" : "")
          : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (type instanceof EnumerationType names) {
      return names.toString((EnumerationType.Value) value);
    } else if (value instanceof TemporalAccessor
        || value instanceof TemporalAmount
        || value instanceof UUID) {
      return value.toString();
    }
    return of(((Schema.LogicalType<Object, Object>) type).toBaseType(value), type.getBaseType());
  }
}
