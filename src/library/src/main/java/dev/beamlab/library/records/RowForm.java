package dev.beamlab.library.records;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableLikeCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.MapCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** How the elements of any collection look as values in a Row, going by the collection's coder. */
public final class RowForm implements Serializable {
  private static final long serialVersionUID = 1;

  private final Coder<?> coder;
  private final transient Codec codec;
  private final transient @Nullable RecordCodec record;

  public RowForm(Coder<?> coder) {
    this.coder = coder;
    this.codec = codecFor(coder);
    this.record = coder instanceof RecordCoder ? (RecordCodec) codec : null;
  }

  /** A row type for anything with a schema, and for a KV a row of {@code key} and {@code value}. */
  public FieldType type() {
    return codec.fieldType().withNullable(coder instanceof NullableCoder);
  }

  public @Nullable Object apply(@Nullable Object element) {
    return element == null ? null : codec.toField(element);
  }

  /** What {@link #valueAt} takes: the Row form, except for a record, which is read as it is. */
  public @Nullable Object open(@Nullable Object element) {
    return record != null ? element : apply(element);
  }

  /** The value at a field's position on each level of nesting, as a Row holds it. */
  public @Nullable Object valueAt(@Nullable Object opened, int[] path) {
    Object value = opened;
    int level = 0;
    if (record != null && value != null) {
      value = path.length == 0 ? record.toField(value) : record.toField(value, path[level++]);
    }
    for (; level < path.length && value != null; level++) {
      value = ((Row) value).getValue(path[level]);
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  private static Codec codecFor(Coder<?> coder) {
    if (coder instanceof NullableCoder<?> nullable) {
      return codecFor(nullable.getValueCoder());
    } else if (coder instanceof RecordCoder) {
      return Codecs.of(coder.getEncodedTypeDescriptor());
    } else if (coder instanceof KvCoder<?, ?> kv) {
      return kvCodec(codecFor(kv.getKeyCoder()), codecFor(kv.getValueCoder()));
    } else if (coder instanceof MapCoder<?, ?> map) {
      return new MapCodec(
          Map.class, codecFor(map.getKeyCoder()), codecFor(map.getValueCoder()), Order.NONE);
    }
    TypeDescriptor<?> type = coder.getEncodedTypeDescriptor();
    Class<?> raw = type.getRawType();
    Codec collection =
        coder instanceof IterableLikeCoder<?, ?> elements
            ? CollectionCodec.of(raw, codecFor(elements.getElemCoder()))
            : null;
    if (collection != null) {
      return collection;
    } else if (coder instanceof SchemaCoder<?> schema) {
      return new ForeignCodec(raw, (Coder<Object>) coder, FieldType.row(schema.getSchema()));
    } else if (Scalar.of(raw) != null || TextType.of(raw) != null || raw.isEnum()) {
      return Codecs.of(raw);
    }
    return new OpaqueType(type, (Coder<Object>) coder);
  }

  private static Codec kvCodec(Codec key, Codec value) {
    try {
      return new RecordCodec(KV.class, RecordCodec.fieldsOfKv(), List.of(key, value));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object readResolve() {
    return new RowForm(coder);
  }
}
