package dev.beamlab.library.formats;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * The Beam type of a Parquet field, and how its values are put together. Lists and maps follow the
 * format's rules for the files of older writers too.
 *
 * @param converter makes what hands each value of the field to a consumer
 */
record ParquetValues(FieldType type, Function<Consumer<@Nullable Object>, Converter> converter) {

  static Schema schema(GroupType group) {
    return group.getFields().stream()
        .map(field -> Schema.Field.nullable(field.getName(), typeIn(field)))
        .collect(Schema.toSchema());
  }

  static RecordMaterializer<@Nullable Object[]> rows(MessageType type) {
    Group root = new Group(type, parts(type), values -> {});
    return new RecordMaterializer<>() {
      @Override
      public @Nullable Object[] getCurrentRecord() {
        return root.values;
      }

      @Override
      public GroupConverter getRootConverter() {
        return root;
      }
    };
  }

  private static FieldType typeIn(Type field) {
    FieldType one = of(field).type.withNullable(true);
    return isRepeated(field) ? FieldType.array(one).withNullable(true) : one;
  }

  /** Of one value of the field, even if it is repeated. */
  private static ParquetValues of(Type field) {
    if (field.isPrimitive()) {
      return ParquetScalars.of(field.asPrimitiveType());
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation says = group.getLogicalTypeAnnotation();
    if (says instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation) {
      return new ParquetValues(
          FieldType.STRING,
          out -> {
            throw new UncheckedIOException(
                new Unreadable(
                    "column \""
                        + field.getName()
                        + "\" is a VARIANT, which cannot be read. Read a record without it."));
          });
    } else if (says != null && group.getFieldCount() == 1 && isRepeated(group.getType(0))) {
      Type entry = group.getType(0);
      int width = entry.isPrimitive() ? 0 : entry.asGroupType().getFieldCount();
      boolean list = says.equals(LogicalTypeAnnotation.listType());
      if (!list && width == 2) {
        return map(group, entry.asGroupType());
      }
      boolean wraps =
          width == 1
              && !isRepeated(entry.asGroupType().getType(0))
              && !entry.getName().equals("array")
              && !entry.getName().equals(group.getName() + "_tuple");
      ParquetValues element = wraps ? only(entry.asGroupType()) : of(entry);
      return group(
          FieldType.array(element.type.withNullable(true)),
          group,
          List.of(element),
          values -> values[0]);
    }
    Schema schema = schema(group);
    return group(
        FieldType.row(schema),
        group,
        parts(group),
        values -> Row.withSchema(schema).attachValues(Arrays.asList(values)));
  }

  private static ParquetValues only(GroupType wrapper) {
    List<ParquetValues> parts = parts(wrapper);
    return group(parts.get(0).type, wrapper, parts, values -> values[0]);
  }

  private static ParquetValues map(GroupType group, GroupType entry) {
    FieldType type =
        FieldType.map(typeIn(entry.getType(0)).withNullable(false), typeIn(entry.getType(1)));
    ParquetValues entries = group(type, entry, parts(entry), values -> values);
    return group(
        type,
        group,
        List.of(entries),
        values -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          for (Object pair : (List<?>) requireNonNull(values[0])) {
            map.put(((Object[]) pair)[0], ((Object[]) pair)[1]);
          }
          return map;
        });
  }

  private static ParquetValues group(
      FieldType type,
      GroupType group,
      List<ParquetValues> parts,
      Function<@Nullable Object[], @Nullable Object> whole) {
    return new ParquetValues(
        type, out -> new Group(group, parts, values -> out.accept(whole.apply(values))));
  }

  private static List<ParquetValues> parts(GroupType group) {
    return group.getFields().stream().map(ParquetValues::of).toList();
  }

  private static boolean isRepeated(Type field) {
    return field.isRepetition(Type.Repetition.REPEATED);
  }

  /** Gathers a value for each field of a group, which for a repeated field is a list. */
  private static final class Group extends GroupConverter {
    private final Converter[] converters;
    private final int[] repeated;
    private final Consumer<@Nullable Object[]> out;
    @Nullable Object[] values = {};

    @SuppressWarnings("unchecked")
    Group(GroupType type, List<ParquetValues> parts, Consumer<@Nullable Object[]> out) {
      this.out = out;
      repeated =
          IntStream.range(0, parts.size()).filter(i -> isRepeated(type.getType(i))).toArray();
      converters = new Converter[parts.size()];
      Arrays.setAll(
          converters,
          i ->
              parts
                  .get(i)
                  .converter
                  .apply(
                      isRepeated(type.getType(i))
                          ? value -> ((List<@Nullable Object>) requireNonNull(values[i])).add(value)
                          : value -> values[i] = value));
    }

    @Override
    public Converter getConverter(int field) {
      return converters[field];
    }

    @Override
    public void start() {
      values = new Object[converters.length];
      for (int field : repeated) {
        values[field] = new ArrayList<>();
      }
    }

    @Override
    public void end() {
      out.accept(values);
    }
  }
}
