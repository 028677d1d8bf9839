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
import org.apache.beam.sdk.schemas.annotations.SchemaFieldName;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** How values look in a Row, going by their coder. */
public final class RowForm implements Serializable {

  private final Coder<?> coder;
  private final transient Codec codec;

  public RowForm(Coder<?> coder) {
    this.coder = coder;
    this.codec = codecFor(coder);
  }

  /** A row type for anything with a schema, and for a KV a row of {@code key} and {@code value}. */
  public FieldType type() {
    return codec.fieldType().withNullable(coder instanceof NullableCoder);
  }

  public @Nullable Object apply(@Nullable Object element) {
    return element == null ? null : codec.toField(element);
  }

  /** Whether a schema cannot describe the values, so that a Row holds the objects themselves. */
  public boolean isOpaque() {
    return codec instanceof OpaqueType;
  }

  public boolean isRecord() {
    return codec instanceof RecordCodec;
  }

  /** One field of a record, with no Row in between. */
  public @Nullable Object field(Object record, int index) {
    return ((RecordCodec) codec).toField(record, index);
  }

  /** The type of a class that has no parts, such as a number, a date or an enum; otherwise null. */
  public static @Nullable FieldType typeOfSingle(Class<?> type) {
    Codec codec = OptionalCodec.PRIMITIVE.getOrDefault(type, Codecs.single(type));
    return codec == null ? null : codec.fieldType();
  }

  /** A Java field's name in a schema. */
  public static String nameOf(java.lang.reflect.Field field) {
    SchemaFieldName renamed = field.getAnnotation(SchemaFieldName.class);
    return renamed == null ? field.getName() : renamed.value();
  }

  /** The content of any kind of Optional, or null; any other value as it is. */
  public static @Nullable Object unwrap(@Nullable Object value) {
    return OptionalCodec.unwrap(value);
  }

  @SuppressWarnings("unchecked")
  private static Codec codecFor(Coder<?> coder) {
    if (coder instanceof NullableCoder<?> nullable) {
      return codecFor(nullable.getValueCoder());
    } else if (coder instanceof RecordCoder) {
      return Codecs.of(coder.getEncodedTypeDescriptor());
    } else if (coder instanceof KvCoder<?, ?> kv) {
      return new RecordCodec(
          KV.class, List.of(codecFor(kv.getKeyCoder()), codecFor(kv.getValueCoder())));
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
    }
    Codec single = Codecs.single(raw);
    return single != null ? single : new OpaqueType(type, (Coder<Object>) coder);
  }

  private Object readResolve() {
    return new RowForm(coder);
  }
}
