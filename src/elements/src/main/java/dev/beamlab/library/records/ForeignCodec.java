package dev.beamlab.library.records;

import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.Coder.NonDeterministicException;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.Row;

/** A type for which Beam has a coder: a schema POJO, an Avro or Protobuf class, a Serializable. */
record ForeignCodec(Class<?> type, Coder<Object> coder, FieldType fieldType) implements Codec {
  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    out.writeBytes(CoderUtils.encodeToByteArray(coder, value));
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return CoderUtils.decodeFromByteArray(coder, in.readBytes());
  }

  @Override
  public Object toField(Object value) {
    return coder instanceof SchemaCoder<Object> schema
        ? schema.getToRowFunction().apply(value)
        : value;
  }

  @Override
  public Object fromField(Object field) {
    return coder instanceof SchemaCoder<Object> schema
        ? schema.getFromRowFunction().apply((Row) field)
        : field;
  }

  @Override
  public void explainNondeterminism(String path, List<String> reasons) {
    try {
      coder.verifyDeterministic();
    } catch (NonDeterministicException e) {
      reasons.add(
          "%s is a %s, whose %s is not deterministic. Make it a record, or leave it out of the key."
              .formatted(path, type.getSimpleName(), coder.getClass().getSimpleName()));
    }
  }

  @Override
  public boolean consistentWithEquals() {
    // A SchemaCoder says yes even for a POJO with no equals.
    return !(coder instanceof SchemaCoder) && coder.consistentWithEquals();
  }
}
