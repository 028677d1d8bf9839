package dev.beamlab.library.formats;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The Beam type of an Avro type, and how its values are decoded with no GenericRecord in between. A
 * union of several types, and a record inside itself, are text.
 */
record AvroValues(FieldType type, IOFunction<Decoder, @Nullable Object> reader) {
  /** The property of a field that holds its column's name, if Avro does not allow that name. */
  static final String COLUMN_NAME = "columnName";

  static AvroValues of(Schema schema) {
    return of(schema, List.of());
  }

  /** Decodes a record, and gives these of its fields. */
  static IOFunction<Decoder, @Nullable Object[]> fields(Schema record, int[] wanted) {
    return fields(record, parts(record, List.of()), wanted);
  }

  private static IOFunction<Decoder, @Nullable Object[]> fields(
      Schema record, AvroValues[] parts, int[] wanted) {
    int[] places =
        IntStream.range(0, parts.length).map(i -> ArrayUtils.indexOf(wanted, i)).toArray();
    Schema[] types = record.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
    return in -> {
      @Nullable Object[] values = new Object[wanted.length];
      for (int i = 0; i < places.length; i++) {
        if (places[i] < 0) {
          GenericDatumReader.skip(types[i], in);
        } else {
          values[places[i]] = parts[i].reader.apply(in);
        }
      }
      return values;
    };
  }

  private static AvroValues[] parts(Schema record, List<Schema> enclosing) {
    List<Schema> path = Stream.concat(enclosing.stream(), Stream.of(record)).toList();
    return record.getFields().stream()
        .map(field -> of(field.schema(), path))
        .toArray(AvroValues[]::new);
  }

  private static AvroValues of(Schema schema, List<Schema> enclosing) {
    AvroValues logical = logical(schema);
    if (logical != null) {
      return logical;
    }
    return switch (schema.getType()) {
      case NULL -> as(FieldType.STRING, in -> null);
      case BOOLEAN -> as(FieldType.BOOLEAN, Decoder::readBoolean);
      case INT -> as(FieldType.INT32, Decoder::readInt);
      case LONG -> as(FieldType.INT64, Decoder::readLong);
      case FLOAT -> as(FieldType.FLOAT, Decoder::readFloat);
      case DOUBLE -> as(FieldType.DOUBLE, Decoder::readDouble);
      case STRING -> as(FieldType.STRING, Decoder::readString);
      case ENUM -> as(FieldType.STRING, in -> schema.getEnumSymbols().get(in.readEnum()));
      case BYTES, FIXED -> as(FieldType.BYTES, in -> bytes(schema, in));
      case ARRAY -> array(of(schema.getElementType(), enclosing));
      case MAP -> map(of(schema.getValueType(), enclosing));
      case UNION -> union(schema, enclosing);
      case RECORD ->
          enclosing.contains(schema) ? json(schema) : row(schema, parts(schema, enclosing));
    };
  }

  /** By name, since Avro's classes know only the logical types of their own version. */
  private static @Nullable AvroValues logical(Schema schema) {
    String name = Objects.requireNonNullElse(schema.getProp("logicalType"), "");
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return as(
          FieldType.DECIMAL,
          in -> new BigDecimal(new BigInteger(bytes(schema, in)), decimal.getScale()));
    }
    return switch (name + " " + schema.getType().getName()) {
      case "date int" -> as(Ticks.DATE, in -> LocalDate.ofEpochDay(in.readInt()));
      case "time-millis int", "time-micros long" -> ticks(name, Ticks.TIME, Ticks::time);
      case "timestamp-millis long", "timestamp-micros long", "timestamp-nanos long" ->
          ticks(name, Ticks.INSTANT, Ticks::instant);
      case "local-timestamp-millis long",
          "local-timestamp-micros long",
          "local-timestamp-nanos long" ->
          ticks(name, Ticks.LOCAL, Ticks::local);
      case "uuid string" ->
          as(FieldType.logicalType(SqlTypes.UUID), in -> UUID.fromString(in.readString()));
      case "uuid fixed" ->
          as(
              FieldType.logicalType(SqlTypes.UUID),
              in -> Packed.uuid(ByteBuffer.wrap(bytes(schema, in))));
      case "duration fixed" ->
          as(FieldType.STRING, in -> Packed.interval(ByteBuffer.wrap(bytes(schema, in))));
      default -> null;
    };
  }

  private static AvroValues ticks(
      String name, FieldType type, BiFunction<Ticks, Long, Object> meaning) {
    Ticks unit = Ticks.valueOf(name.substring(name.lastIndexOf('-') + 1).toUpperCase(Locale.ROOT));
    return as(type, in -> meaning.apply(unit, in.readLong()));
  }

  private static byte[] bytes(Schema schema, Decoder in) throws IOException {
    if (schema.getType() == Schema.Type.BYTES) {
      return in.readBytes(null).array();
    }
    byte[] bytes = new byte[schema.getFixedSize()];
    in.readFixed(bytes);
    return bytes;
  }

  private static AvroValues array(AvroValues elements) {
    return as(
        FieldType.array(elements.type),
        in -> {
          List<@Nullable Object> list = new ArrayList<>();
          for (long left = in.readArrayStart();
              left > 0;
              left = left > 1 ? left - 1 : in.arrayNext()) {
            list.add(elements.reader.apply(in));
          }
          return list;
        });
  }

  private static AvroValues map(AvroValues values) {
    return as(
        FieldType.map(FieldType.STRING, values.type),
        in -> {
          Map<String, @Nullable Object> map = new LinkedHashMap<>();
          for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
            map.put(in.readString(), values.reader.apply(in));
          }
          return map;
        });
  }

  private static AvroValues union(Schema union, List<Schema> enclosing) {
    List<Schema> types = union.getTypes();
    AvroValues[] branches =
        types.stream().map(type -> of(type, enclosing)).toArray(AvroValues[]::new);
    int[] present =
        IntStream.range(0, branches.length).filter(i -> !types.get(i).isNullable()).toArray();
    if (present.length == 1) {
      return as(branches[present[0]].type, in -> branches[in.readIndex()].reader.apply(in));
    }
    for (int i : present) {
      FieldType type = branches[i].type;
      boolean prints =
          !type.getTypeName().isCompositeType()
              && !type.getTypeName().isCollectionType()
              && !type.getTypeName().isMapType()
              && !type.equals(FieldType.BYTES.withNullable(true));
      branches[i] = prints ? branches[i] : json(types.get(i));
    }
    return as(
        FieldType.STRING, in -> Objects.toString(branches[in.readIndex()].reader.apply(in), null));
  }

  private static AvroValues json(Schema schema) {
    GenericDatumReader<Object> generic = new GenericDatumReader<>(schema);
    return as(FieldType.STRING, in -> GenericData.get().toString(generic.read(null, in)));
  }

  private static AvroValues row(Schema record, AvroValues[] parts) {
    var builder = org.apache.beam.sdk.schemas.Schema.builder();
    for (Schema.Field field : record.getFields()) {
      builder.addField(
          Objects.requireNonNullElse(field.getProp(COLUMN_NAME), field.name()),
          parts[field.pos()].type);
    }
    var schema = builder.build();
    var fields = fields(record, parts, IntStream.range(0, parts.length).toArray());
    return as(
        FieldType.row(schema),
        in -> Row.withSchema(schema).attachValues(Arrays.asList(fields.apply(in))));
  }

  private static AvroValues as(FieldType type, IOFunction<Decoder, @Nullable Object> reader) {
    return new AvroValues(type.withNullable(true), reader);
  }
}
