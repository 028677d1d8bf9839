package dev.beamlab.library.records;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** A map. */
record MapCodec(Class<?> type, Codec key, Codec value, Order order) implements Codec {

  /** The codec for a declared type, or null if that is not a map that we can make. */
  static @Nullable MapCodec of(Class<?> type, Codec key, Codec value) {
    if (type == Map.class || type == HashMap.class) {
      return new MapCodec(type, key, value, Order.NONE);
    } else if (type == SortedMap.class || type == NavigableMap.class || type == TreeMap.class) {
      return new MapCodec(type, key, value, Order.NATURAL);
    } else if (type == LinkedHashMap.class) {
      return new MapCodec(type, key, value, Order.LOOSE);
    }
    return null;
  }

  @Override
  public FieldType fieldType() {
    return FieldType.map(key.fieldType(), value.fieldType().withNullable(true));
  }

  @Override
  public void write(Object map, ByteWriter out) throws IOException {
    if (map instanceof SortedMap<?, ?> sorted) {
      order.checkComparator(sorted.comparator());
    }
    order.write(((Map<?, ?>) map).entrySet(), this::writeEntry, out);
  }

  private void writeEntry(Map.Entry<?, ?> entry, ByteWriter out) throws IOException {
    key.writeNullable(entry.getKey(), out);
    value.writeNullable(entry.getValue(), out);
  }

  @Override
  public Object read(ByteReader in) throws IOException {
    Map<@Nullable Object, @Nullable Object> map = create();
    for (int left = in.readCount(); left > 0; left--) {
      map.put(key.readNullable(in), value.readNullable(in));
    }
    return map;
  }

  @Override
  public Object toField(Object map) {
    Map<@Nullable Object, @Nullable Object> fields = new LinkedHashMap<>();
    ((Map<?, ?>) map)
        .forEach((k, v) -> fields.put(key.toNullableField(k), value.toNullableField(v)));
    return fields;
  }

  @Override
  public Object fromField(Object field) {
    Map<@Nullable Object, @Nullable Object> map = create();
    ((Map<?, ?>) field)
        .forEach((k, v) -> map.put(key.fromNullableField(k), value.fromNullableField(v)));
    return map;
  }

  private Map<@Nullable Object, @Nullable Object> create() {
    return order == Order.NATURAL ? new TreeMap<>() : new LinkedHashMap<>();
  }

  @Override
  public List<Codec> parts() {
    return List.of(key, value);
  }

  @Override
  public void explainNondeterminism(String path, List<String> reasons) {
    order.explainNondeterminism(path, type, reasons);
    Codec.super.explainNondeterminism(path + "{}", reasons);
  }
}
