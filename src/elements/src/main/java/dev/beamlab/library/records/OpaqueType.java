package dev.beamlab.library.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.Schema.LogicalType;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * A type that a schema cannot describe, so a Row holds the object itself. It also serves as the
 * codec where a record contains itself, since it finds the real codec only on first use.
 */
final class OpaqueType implements Codec, LogicalType<Object, Row> {
  private static final long serialVersionUID = 1;

  // With BYTES as the base type, Row.hashCode would cast the object itself to byte[].
  private static final Schema BASE = Schema.builder().addByteArrayField("bytes").build();

  private final TypeDescriptor<?> type;
  private final @Nullable Coder<Object> coder;
  private transient volatile @Nullable Codec codec;

  OpaqueType(TypeDescriptor<?> type) {
    this(type, null);
  }

  /** With a coder, that is used in place of the type's default. */
  OpaqueType(TypeDescriptor<?> type, @Nullable Coder<Object> coder) {
    this.type = Codecs.serializable(type);
    this.coder = coder;
  }

  Codec codec() {
    Codec found = codec;
    if (found == null) {
      found =
          coder == null ? Codecs.of(type) : new ForeignCodec(type.getRawType(), coder, fieldType());
      codec = found;
    }
    return found;
  }

  @Override
  public FieldType fieldType() {
    return FieldType.logicalType(this);
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    codec().write(value, out);
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return codec().read(in);
  }

  @Override
  public String getIdentifier() {
    return "beamlab:object:" + type.getRawType().getSimpleName();
  }

  @Override
  public FieldType getArgumentType() {
    return FieldType.STRING;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> T getArgument() {
    return (T) type.toString();
  }

  @Override
  public FieldType getBaseType() {
    return FieldType.row(BASE);
  }

  @Override
  public Row toBaseType(Object value) {
    try {
      ByteWriter out = new ByteWriter();
      write(value, out);
      return Row.withSchema(BASE).attachValues((Object) out.toByteArray());
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public Object toInputType(Row base) {
    try {
      return read(new ByteReader(requireNonNull(base.getBytes(0)), 0));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
