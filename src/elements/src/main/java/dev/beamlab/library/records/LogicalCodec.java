package dev.beamlab.library.records;

import java.io.IOException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;

/** A logical type, which has the bytes of its base type. */
record LogicalCodec<B>(LogicalType<Object, B> type, Codec base, boolean consistentWithEquals)
    implements Codec {
  @Override
  public FieldType fieldType() {
    return FieldType.logicalType(type);
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    base.write(type.toBaseType(value), out);
  }

  @Override
  @SuppressWarnings("unchecked") // The base codec is that of B.
  public Object read(ByteReader in) throws IOException {
    return type.toInputType((B) base.read(in));
  }
}
