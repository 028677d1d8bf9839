package dev.beamlab.library.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** The coder for tuples of the given fields, any of which may be null. */
public final class TupleCoder extends CustomCoder<Tuple> implements Predicate<Tuple> {
  private static final long serialVersionUID = 1;

  private final List<Field> fields;
  private final transient Codec[] codecs;
  private final transient boolean consistentWithEquals;

  public TupleCoder(List<Field> fields) {
    this.fields = List.copyOf(fields);
    this.codecs = fields.stream().map(field -> codecOf(field.getType())).toArray(Codec[]::new);
    this.consistentWithEquals =
        Stream.of(codecs)
            .allMatch(codec -> codec instanceof Scalar && codec != Scalar.JODA_INSTANT);
  }

  @Override
  public void encode(Tuple tuple, OutputStream out) throws IOException {
    ByteWriter writer = new ByteWriter();
    for (int i = 0; i < codecs.length; i++) {
      writeField(i, tuple.get(i), writer);
    }
    writer.writeFrameTo(out);
  }

  /** Whether a decoded copy would be just the same, so that FusedRunner need not make one. */
  @Override
  public boolean test(Tuple tuple) {
    for (Object value : tuple.values()) {
      if (value instanceof byte[]) {
        return false;
      } else if (value instanceof String text) {
        for (int i = 0; i < text.length(); i++) {
          if (Character.isSurrogate(text.charAt(i))) {
            return false;
          }
        }
      }
    }
    return consistentWithEquals && tuple.values().length == codecs.length;
  }

  /** The number of fields. */
  public int size() {
    return codecs.length;
  }

  /** Writing every field in order gives what {@link #read} takes. */
  public void writeField(int field, @Nullable Object value, ByteWriter out) throws IOException {
    codecs[field].writeNullable(value, out);
  }

  @Override
  public Tuple decode(InputStream in) throws IOException {
    return read(ByteReader.ofFrame(in));
  }

  public Tuple read(ByteReader reader) throws IOException {
    return new Tuple(readValues(reader));
  }

  private @Nullable Object[] readValues(ByteReader reader) throws IOException {
    @Nullable Object[] values = new Object[codecs.length];
    for (int i = 0; i < codecs.length; i++) {
      values[i] = codecs[i].readNullable(reader);
    }
    return values;
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    List<String> reasons = new ArrayList<>();
    explainNondeterminism("", reasons);
    if (!reasons.isEmpty()) {
      throw new NonDeterministicException(this, reasons);
    }
  }

  private void explainNondeterminism(String prefix, List<String> reasons) {
    for (int i = 0; i < codecs.length; i++) {
      codecs[i].explainNondeterminism(prefix + fields.get(i).getName(), reasons);
    }
  }

  @Override
  public boolean consistentWithEquals() {
    return consistentWithEquals;
  }

  @Override
  public TypeDescriptor<Tuple> getEncodedTypeDescriptor() {
    return TypeDescriptor.of(Tuple.class);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TupleCoder that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "TupleCoder" + fields.stream().map(Field::getName).toList();
  }

  private Object readResolve() {
    return new TupleCoder(fields);
  }

  /** The codec for the values that a Row holds in a field of this type. */
  @SuppressWarnings("unchecked")
  private static Codec codecOf(FieldType type) {
    Scalar scalar = Scalar.of(type);
    if (scalar != null) {
      return scalar;
    }
    return switch (type.getTypeName()) {
      case ARRAY, ITERABLE ->
          CollectionCodec.listOf(codecOf(requireNonNull(type.getCollectionElementType())));
      case MAP ->
          new MapCodec(
              Map.class,
              codecOf(requireNonNull(type.getMapKeyType())),
              codecOf(requireNonNull(type.getMapValueType())),
              Order.NONE);
      case ROW -> {
        Schema schema = requireNonNull(type.getRowSchema());
        yield new RowCodec(FieldType.row(schema), schema, new TupleCoder(schema.getFields()));
      }
      case LOGICAL_TYPE -> {
        var logical = (LogicalType<Object, Object>) requireNonNull(type.getLogicalType());
        yield type.getLogicalType() instanceof OpaqueType opaque
            ? opaque.codec()
            : new LogicalCodec<>(logical, codecOf(logical.getBaseType()), false);
      }
      default -> codecOf(FieldType.of(type.getTypeName()));
    };
  }

  private record RowCodec(FieldType fieldType, Schema schema, TupleCoder fields) implements Codec {

    @Override
    public void write(Object value, ByteWriter out) throws IOException {
      for (int i = 0; i < fields.size(); i++) {
        fields.writeField(i, ((Row) value).getValue(i), out);
      }
    }

    @Override
    public Object read(ByteReader in) throws IOException {
      return Row.withSchema(schema).attachValues(Arrays.asList(fields.readValues(in)));
    }

    @Override
    public void explainNondeterminism(String path, List<String> reasons) {
      fields.explainNondeterminism(path + ".", reasons);
    }
  }
}
