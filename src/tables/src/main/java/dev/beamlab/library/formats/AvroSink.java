package dev.beamlab.library.formats;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Writes an Avro container file, with Snappy and its checksums. */
public final class AvroSink implements RowSink {
  /** An Avro type, and what makes its generic value of one that a Row holds. */
  private record Form(Schema schema, Function<@Nullable Object, @Nullable Object> datum) {}

  private final Digits digits;
  private final DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>());
  private final Form rows;
  private int records;

  private AvroSink(OutputStream out, List<Stored> columns, Digits digits) throws IOException {
    this.digits = digits;
    rows = row(columns, values -> Arrays.asList((Object[]) values));
    file.setCodec(CodecFactory.snappyCodec()).create(rows.schema, out);
  }

  public static RowSink open(OutputStream out, List<Stored> columns, Digits digits)
      throws IOException {
    return new AvroSink(out, columns, digits);
  }

  @Override
  public void write(@Nullable Object[] row) throws IOException {
    file.append(rows.datum.apply(row));
  }

  @Override
  public void finish() throws IOException {
    file.flush();
  }

  private Form of(Stored field) {
    Form present = present(field);
    return new Form(
        field.nullable()
            ? Schema.createUnion(Schema.create(Schema.Type.NULL), present.schema)
            : present.schema,
        value -> value == null ? null : present.datum.apply(field.held().apply(value)));
  }

  private Form present(Stored field) {
    Ticks ticks = digits.ticks(field);
    String unit = ticks.name().toLowerCase(Locale.ROOT);
    return switch (field.kind()) {
      case BOOLEAN -> as(Schema.Type.BOOLEAN, value -> value);
      case BYTE, INT16, INT32 -> as(Schema.Type.INT, value -> ((Number) value).intValue());
      case INT64 -> as(Schema.Type.LONG, value -> value);
      case FLOAT -> as(Schema.Type.FLOAT, value -> value);
      case DOUBLE -> as(Schema.Type.DOUBLE, value -> value);
      case STRING -> as(Schema.Type.STRING, value -> value);
      case BYTES -> as(Schema.Type.BYTES, value -> ByteBuffer.wrap((byte[]) value));
      case DECIMAL -> {
        Form bytes =
            as(
                Schema.Type.BYTES,
                value -> ByteBuffer.wrap(digits.unscaled(field, (BigDecimal) value)));
        LogicalTypes.decimal(digits.precision(field), digits.scale(field))
            .addToSchema(bytes.schema);
        yield bytes;
      }
      case UUID -> logical("uuid", Schema.Type.STRING, Object::toString);
      case DATE -> logical("date", Schema.Type.INT, Ticks::days);
      // Avro has no time of day in nanoseconds.
      case TIME ->
          ticks == Ticks.NANOS
              ? as(Schema.Type.STRING, Object::toString)
              : logical("time-" + unit, Schema.Type.LONG, ticks::of);
      case LOCAL -> logical("local-timestamp-" + unit, Schema.Type.LONG, ticks::of);
      case INSTANT -> logical("timestamp-" + unit, Schema.Type.LONG, ticks::of);
      case ROW -> row(field.parts(), row -> ((Row) row).getValues());
      case LIST -> {
        Form element = of(field.parts().get(0));
        yield as(
            Schema.createArray(element.schema),
            list ->
                StreamSupport.stream(((Iterable<?>) list).spliterator(), false)
                    .map(element.datum)
                    .toList());
      }
      case MAP -> map(field.parts().get(0), of(field.parts().get(1)));
    };
  }

  /** Avro's keys are text. */
  private static Form map(Stored keys, Form values) {
    return as(
        Schema.createMap(values.schema),
        given -> {
          Map<String, @Nullable Object> map = new LinkedHashMap<>();
          ((Map<?, ?>) given)
              .forEach(
                  (key, value) -> {
                    if (key == null || key instanceof byte[] || !keys.parts().isEmpty()) {
                      throw keys.refusal(
                          "the keys of a map in Avro are text, and this one has none. Use a list of records.");
                    }
                    map.put(keys.held().apply(key).toString(), values.datum.apply(value));
                  });
          return map;
        });
  }

  private Form row(List<Stored> parts, Function<Object, List<?>> valuesOf) {
    String recordName = records++ == 0 ? "Row" : "Row" + records;
    List<Form> forms = parts.stream().map(this::of).toList();
    Set<String> taken = parts.stream().map(Stored::name).collect(Collectors.toSet());
    List<Schema.Field> fields = new ArrayList<>();
    for (Stored part : parts) {
      String name = part.name().replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
      while (!name.equals(part.name()) && !taken.add(name)) {
        name += "_";
      }
      Schema.Field field =
          new Schema.Field(
              name,
              forms.get(fields.size()).schema,
              null,
              part.nullable() ? JsonProperties.NULL_VALUE : null);
      if (!name.equals(part.name())) {
        field.addProp(AvroValues.COLUMN_NAME, part.name());
      }
      fields.add(field);
    }
    Schema schema = Schema.createRecord(recordName, null, null, false, fields);
    return as(
        schema,
        row -> {
          List<?> values = valuesOf.apply(row);
          GenericData.Record record = new GenericData.Record(schema);
          for (int i = 0; i < forms.size(); i++) {
            record.put(i, forms.get(i).datum.apply(values.get(i)));
          }
          return record;
        });
  }

  private static Form logical(String name, Schema.Type type, UnaryOperator<Object> datum) {
    Form form = as(type, datum);
    form.schema.addProp("logicalType", name);
    return form;
  }

  private static Form as(Schema.Type type, UnaryOperator<Object> datum) {
    return as(Schema.create(type), datum);
  }

  private static Form as(Schema schema, UnaryOperator<Object> datum) {
    return new Form(schema, value -> datum.apply(requireNonNull(value)));
  }
}
