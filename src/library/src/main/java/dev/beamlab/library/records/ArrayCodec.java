package dev.beamlab.library.records;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.AbstractList;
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
    list.write(asList(value), out);
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    return toArray(list.read(in));
  }

  @Override
  public Object toField(Object value) {
    return list.toField(asList(value));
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

  private static List<@Nullable Object> asList(Object array) {
    return new AbstractList<>() {
      @Override
      public @Nullable Object get(int index) {
        return Array.get(array, index);
      }

      @Override
      public int size() {
        return Array.getLength(array);
      }
    };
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
