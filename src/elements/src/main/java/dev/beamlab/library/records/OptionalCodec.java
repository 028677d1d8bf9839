package dev.beamlab.library.records;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** An Optional or one of its primitive forms. A Row holds the content, or null. */
record OptionalCodec(Class<?> type, Codec content) implements Codec {
  static final Map<Class<?>, Codec> PRIMITIVE =
      Map.of(
          OptionalInt.class, new OptionalCodec(OptionalInt.class, Scalar.INT),
          OptionalLong.class, new OptionalCodec(OptionalLong.class, Scalar.LONG),
          OptionalDouble.class, new OptionalCodec(OptionalDouble.class, Scalar.DOUBLE));

  @Override
  public FieldType fieldType() {
    return content.fieldType();
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    content.writeNullable(unwrap(value), out);
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return wrap(content.readNullable(in));
  }

  @Override
  public @Nullable Object toField(Object value) {
    return content.toNullableField(unwrap(value));
  }

  @Override
  public Object fromField(Object field) {
    return wrap(content.fromField(field));
  }

  @Override
  public Object absent() {
    return wrap(null);
  }

  @Override
  public List<Codec> parts() {
    return List.of(content);
  }

  static @Nullable Object unwrap(@Nullable Object value) {
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    } else if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    } else if (value instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    return value instanceof Optional<?> optional ? optional.orElse(null) : value;
  }

  private Object wrap(@Nullable Object value) {
    if (type == OptionalInt.class) {
      return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
    } else if (type == OptionalLong.class) {
      return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
    } else if (type == OptionalDouble.class) {
      return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
    }
    return Optional.ofNullable(value);
  }
}
