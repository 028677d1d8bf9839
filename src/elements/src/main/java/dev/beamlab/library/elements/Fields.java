package dev.beamlab.library.elements;

import dev.beamlab.library.records.RecordCoder;
import dev.beamlab.library.records.RowForm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** The named parts of a KV, Row, record, Avro record, Protobuf message or plain object. */
public final class Fields {
  /** Takes one field or column. */
  public interface Visitor {
    void visit(String name, @Nullable Object value, Declaration declared);
  }

  /** Knows the fields of an optional jar's messages, from a value and before there is any. */
  interface Reader {
    Class<?> family();

    void forEach(Object value, Visitor visitor);

    /** Null if only the data can tell. */
    @Nullable FieldType typeOf(Class<?> type, @Nullable Coder<?> coder);
  }

  private static final List<Reader> READERS = new ArrayList<>();

  static {
    if (OptionalJar.AVRO.isPresent()) {
      READERS.add(new AvroFields());
    }
    if (OptionalJar.PROTOBUF.isPresent()) {
      READERS.add(new ProtobufFields());
    }
  }

  private Fields() {}

  /**
   * Visits the fields, and tells whether it is of a kind that has them.
   *
   * @param despiteText whether to take apart an object that has a {@code toString} of its own
   */
  public static boolean forEach(
      @Nullable Object value, Declaration declared, boolean despiteText, Visitor visitor) {
    if (value == null || value instanceof String || value instanceof Number) {
      return false;
    } else if (value instanceof Row row) {
      for (int i = 0; i < row.getFieldCount(); i++) {
        Schema.Field field = row.getSchema().getField(i);
        Declaration type = new Declaration(field.getType());
        visitor.visit(field.getName(), type.named(row.getValue(i)), type);
      }
      return row.getFieldCount() > 0;
    } else if (value instanceof KV<?, ?> pair) {
      visitor.visit(Columns.KEY, pair.getKey(), declared.argument(0));
      visitor.visit(Columns.VALUE, pair.getValue(), declared.argument(1));
      return true;
    } else if (value instanceof TimestampedValue<?> stamped) {
      visitor.visit(Columns.VALUE, stamped.getValue(), declared.argument(0));
      visitor.visit("timestamp", stamped.getTimestamp(), Declaration.NONE);
      return true;
    } else if (value instanceof CoGbkResult groups) {
      List<TupleTag<?>> tags = groups.getSchema().getTupleTagList().getAll();
      for (int i = 0; i < tags.size(); i++) {
        Object group =
            declared.source() instanceof CoGbkResult.CoGbkResultCoder coder
                ? groupCoder(coder, i)
                : Iterable.class;
        visitor.visit(nameOf(tags.get(i), i), groups.getAll(tags.get(i)), new Declaration(group));
      }
      return !tags.isEmpty();
    } else if (declared.source() instanceof SchemaCoder<?> coder
        && !(value instanceof Record && coder instanceof RecordCoder)
        && coder.getEncodedTypeDescriptor().getRawType().isInstance(value)) {
      @SuppressWarnings("unchecked") // The value is of the coder's class.
      Row row = ((SchemaCoder<Object>) coder).getToRowFunction().apply(value);
      return forEach(row, Declaration.NONE, false, visitor);
    }
    for (Reader reader : READERS) {
      if (reader.family().isInstance(value)) {
        reader.forEach(value, visitor);
        return true;
      }
    }
    return ObjectFields.forEach(value, declared, despiteText, visitor);
  }

  /**
   * The row type with the fields that {@link #forEach} will find. Null if there are none, or only
   * the data can tell them.
   *
   * @param coder that of the values, if they have their own
   * @param enclosing the classes that these values are inside
   */
  static @Nullable FieldType typeOf(
      TypeDescriptor<?> type, @Nullable Coder<?> coder, List<Class<?>> enclosing) {
    if (coder instanceof TimestampedValue.TimestampedValueCoder<?> stamped) {
      FieldType value = new RowForm(stamped.getValueCoder()).type();
      return FieldType.row(
          Schema.builder().addField(Columns.VALUE, value).addDateTimeField("timestamp").build());
    } else if (coder instanceof CoGbkResult.CoGbkResultCoder groups) {
      return row(
          IntStream.range(0, groups.getSchema().size()).boxed().toList(),
          i -> nameOf(groups.getSchema().getTag(i), i),
          i -> new RowForm(groupCoder(groups, i)).type());
    }
    for (Reader reader : READERS) {
      if (reader.family().isAssignableFrom(type.getRawType())) {
        return reader.typeOf(type.getRawType(), coder);
      }
    }
    return ObjectFields.rowOf(type, enclosing);
  }

  static <F> FieldType row(
      Collection<F> fields, Function<F, String> name, Function<F, FieldType> type) {
    Schema.Builder schema = Schema.builder();
    fields.forEach(field -> schema.addField(name.apply(field), type.apply(field)));
    return FieldType.row(schema.build());
  }

  /** A tag that was given no id makes one from its place in the source and a '#'. */
  private static String nameOf(TupleTag<?> tag, int index) {
    return tag.getId().contains("#") ? "group" + (index + 1) : tag.getId();
  }

  private static Coder<?> groupCoder(CoGbkResult.CoGbkResultCoder coder, int index) {
    return IterableCoder.of(coder.getUnionCoder().getElementCoders().get(index));
  }
}
