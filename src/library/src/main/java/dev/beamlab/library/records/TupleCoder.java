package dev.beamlab.library.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** The coder for tuples of the given fields, any of which may be null. */
public final class TupleCoder extends CustomCoder<Tuple> {
  private static final long serialVersionUID = 1;

  private final List<Field> fields;
  private final transient Codec[] codecs;
  private final transient boolean consistentWithEquals;

  public TupleCoder(List<Field> fields) {
    this.fields = List.copyOf(fields);
    this.codecs = FieldCodecs.of(fields).toArray(new Codec[0]);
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
    @Nullable Object[] values = new Object[codecs.length];
    for (int i = 0; i < codecs.length; i++) {
      values[i] = codecs[i].readNullable(reader);
    }
    return new Tuple(values);
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    List<String> reasons = new ArrayList<>();
    for (int i = 0; i < codecs.length; i++) {
      codecs[i].explainNondeterminism(fields.get(i).getName(), reasons);
    }
    if (!reasons.isEmpty()) {
      throw new NonDeterministicException(this, reasons);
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
}
