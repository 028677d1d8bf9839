package dev.beamlab.library.elements;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.records.RowForm;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a generic or generated Avro record, as plain Java values. Avro itself gives a
 * String or a Utf8, and a date or its number, depending on who made the record.
 */
final class AvroFields implements Fields.Reader {
  /** Apart, so that it is loaded only once there is a logical type. */
  private static final class Logical {
    static final Map<String, Conversion<?>> BY_NAME =
        Stream.<Conversion<?>>of(
                new Conversions.DecimalConversion(),
                new TimeConversions.DateConversion(),
                new TimeConversions.TimeMillisConversion(),
                new TimeConversions.TimeMicrosConversion(),
                new TimeConversions.TimestampMillisConversion(),
                new TimeConversions.TimestampMicrosConversion(),
                new TimeConversions.LocalTimestampMillisConversion(),
                new TimeConversions.LocalTimestampMicrosConversion())
            .collect(Collectors.toMap(Conversion::getLogicalTypeName, each -> each));
  }

  @Override
  public Class<?> family() {
    return IndexedRecord.class;
  }

  @Override
  public void forEach(Object value, Fields.Visitor visitor) {
    IndexedRecord record = (IndexedRecord) value;
    for (Schema.Field field : record.getSchema().getFields()) {
      visitor.visit(field.name(), plain(record.get(field.pos()), field.schema()), Declaration.NONE);
    }
  }

  @Override
  public @Nullable FieldType typeOf(Class<?> type, @Nullable Coder<?> coder) {
    if (coder instanceof AvroCoder<?> avro) {
      return typeOf(avro.getSchema(), List.of());
    }
    boolean generated = SpecificRecord.class.isAssignableFrom(type) && !type.isInterface();
    return generated ? typeOf(SpecificData.get().getSchema(type), List.of()) : null;
  }

  /** A union of several types, or a record inside itself, is text. */
  private static FieldType typeOf(Schema declared, List<Schema> enclosing) {
    Schema schema = withoutNull(declared);
    Conversion<?> conversion = conversionOf(schema);
    List<Schema> path = Stream.concat(enclosing.stream(), Stream.of(schema)).toList();
    FieldType type =
        switch (enclosing.contains(schema) ? Schema.Type.STRING : schema.getType()) {
          case RECORD ->
              Fields.row(schema.getFields(), f -> f.name(), f -> typeOf(f.schema(), path));
          case ARRAY -> FieldType.array(typeOf(schema.getElementType(), path));
          case MAP -> FieldType.map(FieldType.STRING, typeOf(schema.getValueType(), path));
          case BYTES, FIXED -> FieldType.BYTES;
          case INT -> FieldType.INT32;
          case LONG -> FieldType.INT64;
          case FLOAT -> FieldType.FLOAT;
          case DOUBLE -> FieldType.DOUBLE;
          case BOOLEAN -> FieldType.BOOLEAN;
          default -> FieldType.STRING;
        };
    if (conversion != null) {
      type = requireNonNull(RowForm.typeOfSingle(conversion.getConvertedType()));
    }
    return type.withNullable(declared.isNullable());
  }

  private static @Nullable Object plain(@Nullable Object value, Schema declared) {
    Schema schema = withoutNull(declared);
    Conversion<?> conversion = conversionOf(schema);
    if (value == null || value instanceof Enum) {
      return value;
    } else if (conversion != null && !conversion.getConvertedType().isInstance(value)) {
      Object raw = value instanceof ByteBuffer bytes ? bytes.duplicate() : value;
      return Conversions.convertToLogicalType(raw, schema, schema.getLogicalType(), conversion);
    } else if (value instanceof CharSequence || value instanceof GenericEnumSymbol) {
      return value.toString();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    } else if (value instanceof Collection<?> items && schema.getType() == Schema.Type.ARRAY) {
      return items.stream().map(item -> plain(item, schema.getElementType())).toList();
    } else if (value instanceof Map<?, ?> map && schema.getType() == Schema.Type.MAP) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, each) -> entries.put(key.toString(), plain(each, schema.getValueType())));
      return entries;
    }
    return value instanceof GenericFixed fixed ? fixed.bytes() : value;
  }

  private static Schema withoutNull(Schema schema) {
    return schema.isUnion() && schema.isNullable() && schema.getTypes().size() == 2
        ? schema.getTypes().get(schema.getTypes().get(0).isNullable() ? 1 : 0)
        : schema;
  }

  private static @Nullable Conversion<?> conversionOf(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    return logical == null ? null : Logical.BY_NAME.get(logical.getName());
  }
}
