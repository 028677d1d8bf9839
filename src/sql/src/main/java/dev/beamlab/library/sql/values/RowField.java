package dev.beamlab.library.sql.values;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.RowValues;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Turns the values of a Row's field into those that SQL holds, and back. */
public final class RowField implements Serializable {
  private final FieldType declared;
  private final Kind kind;
  private final List<RowField> parts;
  private final @Nullable Schema heldSchema;

  /** For a table's column. */
  public RowField(FieldType declared) {
    this(declared, Type.of(declared));
  }

  /** For a result's column. */
  public RowField(Type type) {
    this(type.shown(), type);
  }

  private RowField(FieldType declared, Type type) {
    this.declared = declared;
    this.kind = type.kind();
    this.parts = Type.partsOf(declared).stream().map(RowField::new).toList();
    this.heldSchema = type.held().getRowSchema();
  }

  public @Nullable Object read(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case INTEGER -> (Object) ((Number) value).longValue();
      // Through its text, so that 0.1f equals 0.1. The way back is exact.
      case DOUBLE -> value instanceof Float ? Double.valueOf(value.toString()) : value;
      case VARCHAR ->
          value instanceof String
              ? value
              : RowValues.of(value, new Declaration(declared), FieldType.STRING);
      case TIMESTAMP -> value instanceof LocalDateTime ? value : timestamp(value);
      case ROW, ARRAY, MAP -> mapParts(value, heldSchema, RowField::read);
      default -> value;
    };
  }

  private static LocalDateTime timestamp(Object moment) {
    return LocalDateTime.ofInstant(
        moment instanceof org.joda.time.ReadableInstant joda
            ? Instant.ofEpochMilli(joda.getMillis())
            : (Instant) moment,
        ZoneOffset.UTC);
  }

  public @Nullable Object write(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case INTEGER -> RowValues.number(((Long) value).intValue(), declared.getTypeName());
      case DOUBLE, TIMESTAMP -> RowValues.of(value, Declaration.NONE, declared);
      case DECIMAL -> {
        BigDecimal stripped = ((BigDecimal) value).stripTrailingZeros();
        yield stripped.scale() < 0 ? stripped.setScale(0) : stripped;
      }
      case ROW, ARRAY, MAP -> mapParts(value, declared.getRowSchema(), RowField::write);
      default -> value;
    };
  }

  private interface Change {
    @Nullable Object apply(RowField part, @Nullable Object value);
  }

  private Object mapParts(Object value, @Nullable Schema schema, Change change) {
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach(
          (key, item) ->
              map.put(change.apply(parts.get(0), key), change.apply(parts.get(1), item)));
      return map;
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (value instanceof Row row) {
      parts.forEach(part -> values.add(change.apply(part, row.getValue(values.size()))));
      return Row.withSchema(requireNonNull(schema)).attachValues(values);
    }
    ((Iterable<?>) value).forEach(item -> values.add(change.apply(parts.get(0), item)));
    return values;
  }
}
