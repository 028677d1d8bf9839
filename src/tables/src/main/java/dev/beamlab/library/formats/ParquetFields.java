package dev.beamlab.library.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.listType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.mapType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.beam.sdk.values.Row;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The Parquet type of a field that is written, and how its values are taken apart. */
record ParquetFields(Stored field, Type type, BiConsumer<RecordConsumer, Object> writer) {

  static ParquetFields of(Stored field, Digits digits) {
    List<ParquetFields> parts = field.parts().stream().map(part -> of(part, digits)).toList();
    Ticks ticks = digits.ticks(field);
    TimeUnit unit = TimeUnit.valueOf(ticks.name());
    return switch (field.kind()) {
      case BOOLEAN ->
          leaf(field, PrimitiveTypeName.BOOLEAN, null, (out, v) -> out.addBoolean((Boolean) v));
      case BYTE, INT16, INT32 ->
          leaf(
              field,
              PrimitiveTypeName.INT32,
              null,
              (out, v) -> out.addInteger(((Number) v).intValue()));
      case INT64 -> leaf(field, PrimitiveTypeName.INT64, null, (out, v) -> out.addLong((Long) v));
      case FLOAT -> leaf(field, PrimitiveTypeName.FLOAT, null, (out, v) -> out.addFloat((Float) v));
      case DOUBLE ->
          leaf(field, PrimitiveTypeName.DOUBLE, null, (out, v) -> out.addDouble((Double) v));
      case STRING -> binary(field, stringType(), v -> ((String) v).getBytes(UTF_8));
      case BYTES -> binary(field, null, v -> (byte[]) v);
      case DECIMAL ->
          binary(
              field,
              decimalType(digits.scale(field), digits.precision(field)),
              v -> digits.unscaled(field, (BigDecimal) v));
      case UUID ->
          binary(
              field,
              uuidType(),
              v ->
                  ByteBuffer.allocate(UUIDLogicalTypeAnnotation.BYTES)
                      .putLong(((UUID) v).getMostSignificantBits())
                      .putLong(((UUID) v).getLeastSignificantBits())
                      .array());
      case DATE ->
          leaf(
              field,
              PrimitiveTypeName.INT32,
              dateType(),
              (out, v) -> out.addInteger(Ticks.days(v)));
      case TIME ->
          leaf(
              field,
              PrimitiveTypeName.INT64,
              timeType(false, unit),
              (out, v) -> out.addLong(ticks.of(v)));
      case LOCAL, INSTANT ->
          leaf(
              field,
              PrimitiveTypeName.INT64,
              timestampType(field.kind() == Stored.Kind.INSTANT, unit),
              (out, v) -> out.addLong(ticks.of(v)));
      case ROW ->
          new ParquetFields(
              field,
              new GroupType(repetition(field), field.name(), types(parts)),
              (out, row) -> group(out, parts, ((Row) row).getValues()));
      case LIST ->
          repeated(
              field,
              listType(),
              "list",
              parts,
              list -> (Iterable<?>) list,
              Collections::singletonList);
      case MAP ->
          repeated(
              field,
              mapType(),
              "key_value",
              List.of(of(asKey(field.parts().get(0)), digits), parts.get(1)),
              map -> ((Map<?, ?>) map).entrySet(),
              entry ->
                  Arrays.asList(
                      ((Map.Entry<?, ?>) entry).getKey(), ((Map.Entry<?, ?>) entry).getValue()));
    };
  }

  static List<Type> types(List<ParquetFields> fields) {
    return fields.stream().map(ParquetFields::type).toList();
  }

  static void write(RecordConsumer out, List<ParquetFields> fields, List<?> values) {
    for (int i = 0; i < fields.size(); i++) {
      Stored field = fields.get(i).field;
      Object value = values.get(i);
      if (value != null) {
        out.startField(field.name(), i);
        fields.get(i).writer.accept(out, field.held().apply(value));
        out.endField(field.name(), i);
      } else if (!field.nullable()) {
        throw field.refusal("it cannot be null.");
      }
    }
  }

  private static void group(RecordConsumer out, List<ParquetFields> fields, List<?> values) {
    out.startGroup();
    write(out, fields, values);
    out.endGroup();
  }

  private static Stored asKey(Stored key) {
    return new Stored(key.name(), key.path(), key.kind(), false, key.parts(), key.held());
  }

  private static ParquetFields repeated(
      Stored field,
      LogicalTypeAnnotation says,
      String name,
      List<ParquetFields> parts,
      Function<Object, Iterable<?>> entries,
      Function<@Nullable Object, List<?>> values) {
    Type entry = new GroupType(Type.Repetition.REPEATED, name, types(parts));
    return new ParquetFields(
        field,
        Types.buildGroup(repetition(field)).as(says).addField(entry).named(field.name()),
        (out, whole) -> {
          out.startGroup();
          Iterator<?> each = entries.apply(whole).iterator();
          if (each.hasNext()) {
            out.startField(name, 0);
            each.forEachRemaining(one -> group(out, parts, values.apply(one)));
            out.endField(name, 0);
          }
          out.endGroup();
        });
  }

  private static ParquetFields binary(
      Stored field, @Nullable LogicalTypeAnnotation says, Function<Object, byte[]> bytes) {
    PrimitiveTypeName stored =
        field.kind() == Stored.Kind.UUID
            ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
            : PrimitiveTypeName.BINARY;
    return leaf(
        field,
        stored,
        says,
        (out, value) -> out.addBinary(Binary.fromConstantByteArray(bytes.apply(value))));
  }

  private static ParquetFields leaf(
      Stored field,
      PrimitiveTypeName stored,
      @Nullable LogicalTypeAnnotation says,
      BiConsumer<RecordConsumer, Object> writer) {
    int length =
        stored == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? UUIDLogicalTypeAnnotation.BYTES : 0;
    return new ParquetFields(
        field,
        Types.primitive(stored, repetition(field)).length(length).as(says).named(field.name()),
        writer);
  }

  private static Type.Repetition repetition(Stored field) {
    return field.nullable() ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED;
  }
}
