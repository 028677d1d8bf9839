package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.RowValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.TypeName;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/**
 * Moves values between a database's types and a schema's. A driver would round a fraction, read a
 * word as 0 or apply the JVM's time zone; this refuses.
 */
final class JdbcValues {
  private JdbcValues() {}

  /**
   * Throws {@link Misfit} if the value does not fit.
   *
   * @param declared whether the user chose the type, so that text may be read as a number
   */
  static @Nullable Object convert(@Nullable Object given, FieldType type, boolean declared) {
    if (given == null) {
      return Converter.of(raw -> raw, type.getNullable()).convert(null);
    }
    try {
      Object value = present(given, type, declared);
      if (value != null) {
        return value;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      // Said below.
    }
    String shown = given instanceof byte[] ? "a binary value" : Misfit.quote(text(given));
    String name =
        type.getLogicalType() instanceof EnumerationType names
            ? names.getValues().toString()
            : type.getLogicalType() == null ? type.getTypeName().name() : JdbcType.of(type).name();
    throw new Misfit(shown + " does not fit the type " + name + ".");
  }

  /** A value as a Row holds it, in the type of the column that it is written to. */
  static @Nullable Object store(@Nullable Object value, FieldType from, FieldType to) {
    if (value instanceof Iterable<?> items && to.getCollectionElementType() != null) {
      FieldType item = requireNonNull(from.getCollectionElementType());
      List<@Nullable Object> stored = new ArrayList<>();
      items.forEach(each -> stored.add(store(each, item, to.getCollectionElementType())));
      return stored;
    }
    boolean asText = to.getTypeName() == TypeName.STRING && !(value instanceof byte[]);
    Object plain = asText ? PlainValues.of(value, from) : value;
    return convert(asText && plain instanceof List ? JsonValues.text(plain) : plain, to, true);
  }

  /** Null if it is of another kind. */
  private static @Nullable Object present(Object value, FieldType type, boolean declared) {
    return switch (type.getTypeName()) {
      case STRING -> value instanceof byte[] || value instanceof List ? null : text(value);
      case BYTES -> value instanceof byte[] ? value : null;
      case BYTE, INT16, INT32, INT64, DECIMAL, FLOAT, DOUBLE ->
          value instanceof Number || declared ? number(value, type.getTypeName()) : null;
      case BOOLEAN ->
          switch (value.toString()) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> null;
          };
      case DATETIME -> org.joda.time.Instant.ofEpochMilli(instant(value).toEpochMilli());
      case LOGICAL_TYPE -> logical(value, type, declared);
      default -> nested(value instanceof String json ? JsonValues.parse(json) : value, type);
    };
  }

  private static Object number(Object value, TypeName type) {
    boolean whole = value instanceof Long || value instanceof Integer;
    boolean real = type == TypeName.DOUBLE || type == TypeName.FLOAT;
    if (real && value instanceof Float single) {
      // As it prints, and not as 0.10000000149.
      return RowValues.number(Double.valueOf(single.toString()), type);
    }
    return RowValues.number(
        whole || (real && value instanceof Double) ? (Number) value : new BigDecimal(text(value)),
        type);
  }

  private static @Nullable Object logical(Object value, FieldType type, boolean declared) {
    if (RowValues.isInstant(type)) {
      return instant(value);
    } else if (type.isLogicalType(SqlTypes.DATE.getIdentifier())) {
      return value instanceof LocalDate ? value : LocalDate.parse(value.toString());
    } else if (type.isLogicalType(SqlTypes.DATETIME.getIdentifier())) {
      String text = value instanceof LocalDateTime ? null : value.toString().replace(' ', 'T');
      return text == null
          ? value
          : LocalDateTime.parse(text.contains("T") ? text : text + "T00:00");
    } else if (type.isLogicalType(SqlTypes.TIME.getIdentifier())) {
      return LocalTime.parse(value.toString());
    } else if (type.isLogicalType(SqlTypes.UUID.getIdentifier())) {
      return value instanceof UUID ? value : UUID.fromString(value.toString());
    } else if (type.isLogicalType(NanosDuration.IDENTIFIER)) {
      return Duration.parse(value.toString());
    } else if (type.getLogicalType() instanceof EnumerationType names) {
      return names.valueOf(value.toString());
    }
    @SuppressWarnings("unchecked")
    var logical = (Schema.LogicalType<Object, Object>) requireNonNull(type.getLogicalType());
    Object base = present(value, logical.getBaseType(), declared);
    return base == null ? null : logical.toInputType(base);
  }

  private static Instant instant(Object value) {
    if (value instanceof ReadableInstant joda) {
      return Instant.ofEpochMilli(joda.getMillis());
    }
    return value instanceof Instant exact
        ? exact
        : OffsetDateTime.parse(value.toString().replace(' ', 'T')).toInstant();
  }

  /** From an array, or from JSON. */
  private static @Nullable Object nested(@Nullable Object value, FieldType type) {
    if (value instanceof List<?> items && type.getCollectionElementType() != null) {
      return items.stream()
          .map(item -> convert(item, type.getCollectionElementType(), true))
          .toList();
    } else if (value instanceof Map<?, ?> object && type.getRowSchema() != null) {
      Converter[] fields =
          type.getRowSchema().getFields().stream()
              .map(field -> (Converter) raw -> convert(raw, field.getType(), true))
              .toArray(Converter[]::new);
      return new ObjectConverter(type.getRowSchema(), fields, false).row(object);
    } else if (value instanceof Map<?, ?> object && type.getMapKeyType() != null) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        map.put(
            convert(entry.getKey(), type.getMapKeyType(), true),
            convert(entry.getValue(), requireNonNull(type.getMapValueType()), true));
      }
      return map;
    }
    return null;
  }

  private static String text(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    }
    return value instanceof Map || value instanceof JsonValues.Numeral
        ? JsonValues.text(value)
        : value.toString();
  }
}
