package dev.beamlab.library.records;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** An array, kept as the list of its elements. */
record ArrayCodec(Class<?> elementType, CollectionCodec list) implements Codec {
  @Override
  public FieldType fieldType() {
    return FieldType.array(list.element().fieldType().withNullable(!elementType.isPrimitive()));
  }

  @Override
  public void write(Object value, ByteWriter out) throws IOException {
    int length = Array.getLength(value);
    out.writeUnsigned(length);
    for (int i = 0; i < length; i++) {
      list.element().writeNullable(Array.get(value, i), out);
    }
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return toArray(list.read(in));
  }

  @Override
  public Object toField(Object value) {
    @Nullable Object[] fields = new Object[Array.getLength(value)];
    Arrays.setAll(fields, i -> list.element().toNullableField(Array.get(value, i)));
    return Arrays.asList(fields);
  }

  @Override
  public Object fromField(Object field) {
    return toArray(list.fromField(field));
  }

  @Override
  public List<Codec> parts() {
    return List.of(list);
  }

  @Override
  public boolean consistentWithEquals() {
    return false;
  }

  private Object toArray(Collection<@Nullable Object> elements) {
    Object array = Array.newInstance(elementType, elements.size());
    int next = 0;
    for (Object element : elements) {
      Array.set(array, next++, element);
    }
    return array;
  }
}
