package dev.beamlab.library.records;

import java.io.IOException;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/** A sealed interface over records and enums: which one it is, and then its bytes. */
record SealedCodec(FieldType fieldType, List<Class<?>> variants, List<Codec> parts)
    implements Codec {
  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    int variant = 0;
    while (!variants.get(variant).isInstance(value)) {
      variant++;
    }
    out.writeUnsigned(variant);
    parts.get(variant).write(value, out);
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return parts.get((int) in.readUnsigned()).read(in);
  }
}
