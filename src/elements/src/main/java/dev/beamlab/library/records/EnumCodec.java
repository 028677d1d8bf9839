package dev.beamlab.library.records;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema.FieldType;

/** An enum. A Row holds its name, which reads well, joins with text and works in SQL. */
final class EnumCodec implements Codec {
  private final Class<?> type;
  private final Object[] constants;
  private final Map<Object, Object> byName = new LinkedHashMap<>();

  EnumCodec(Class<?> type) {
    this.type = type;
    this.constants = type.getEnumConstants();
    for (Object constant : constants) {
      byName.put(((Enum<?>) constant).name(), constant);
    }
  }

  @Override
  public FieldType fieldType() {
    return FieldType.STRING;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // Both ends of a pipeline run the same class.
  public void write(Object value, ByteWriter out) {
    out.writeUnsigned(((Enum<?>) value).ordinal());
  }

  @Override
  public Object read(ByteReader in) {
    return constants[(int) in.readUnsigned()];
  }

  @Override
  public Object toField(Object value) {
    return ((Enum<?>) value).name();
  }

  @Override
  public Object fromField(Object field) {
    Object constant = byName.get(field);
    if (constant == null) {
      throw new IllegalArgumentException(
          "\"%s\" is not a %s; use one of %s"
              .formatted(field, type.getSimpleName(), byName.keySet()));
    }
    return constant;
  }
}
