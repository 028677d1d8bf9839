package dev.beamlab.library.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Finds the codec for the values that a Row holds in a field of some type. */
final class FieldCodecs {
  private FieldCodecs() {}

  @SuppressWarnings("unchecked")
  static Codec of(FieldType type) {
    Scalar scalar = Scalar.of(type);
    if (scalar != null) {
      return scalar;
    }
    return switch (type.getTypeName()) {
      case ARRAY, ITERABLE ->
          CollectionCodec.listOf(of(requireNonNull(type.getCollectionElementType())));
      case MAP ->
          new MapCodec(
              Map.class,
              of(requireNonNull(type.getMapKeyType())),
              of(requireNonNull(type.getMapValueType())),
              Order.NONE);
      case ROW -> {
        Schema schema = requireNonNull(type.getRowSchema());
        yield new RowCodec(schema, of(schema.getFields()));
      }
      case LOGICAL_TYPE -> {
        var logical = (LogicalType<Object, Object>) requireNonNull(type.getLogicalType());
        yield type.getLogicalType() instanceof OpaqueType opaque
            ? opaque.codec()
            : new LogicalCodec(logical, of(logical.getBaseType()));
      }
      default -> of(FieldType.of(type.getTypeName()));
    };
  }

  static List<Codec> of(List<Schema.Field> fields) {
    return fields.stream().map(field -> of(field.getType())).toList();
  }

  private record RowCodec(Schema schema, List<Codec> parts) implements Codec {
    @Override
    public FieldType fieldType() {
      return FieldType.row(schema);
    }

    @Override
    public void write(Object value, ByteWriter out) throws IOException {
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).writeNullable(((Row) value).getValue(i), out);
      }
    }

    @Override
    public Object read(ByteReader in) throws IOException {
      @Nullable Object[] values = new Object[parts.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = parts.get(i).readNullable(in);
      }
      return Row.withSchema(schema).attachValues(Arrays.asList(values));
    }

    @Override
    public void explainNondeterminism(String path, List<String> reasons) {
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).explainNondeterminism(path + "." + schema.nameOf(i), reasons);
      }
    }
  }

  private record LogicalCodec(LogicalType<Object, Object> type, Codec base) implements Codec {
    @Override
    public FieldType fieldType() {
      return FieldType.logicalType(type);
    }

    @Override
    public void write(Object value, ByteWriter out) throws IOException {
      base.write(type.toBaseType(value), out);
    }

    @Override
    public Object read(ByteReader in) throws IOException {
      return type.toInputType(base.read(in));
    }

    @Override
    public boolean consistentWithEquals() {
      return false;
    }
  }
}
