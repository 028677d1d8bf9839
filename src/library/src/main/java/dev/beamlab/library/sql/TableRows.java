package dev.beamlab.library.sql;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.print.ElementText;
import dev.beamlab.library.records.RowForm;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.EnumerationType;
import org.apache.beam.sdk.schemas.logicaltypes.MicrosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.joda.time.Instant;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** Makes rows of any elements, with only the types that Beam SQL can work on. */
final class TableRows<T> extends DoFn<T, Row> {
  private static final long serialVersionUID = 1;

  private final RowForm form;
  private final Schema given;
  private final Schema schema;
  private final boolean wraps;
  private final List<Integer> keys = new ArrayList<>();
  private final List<Integer> decimals = new ArrayList<>();

  private TableRows(RowForm form) {
    this.form = form;
    FieldType type = form.type();
    wraps = type.getRowSchema() == null || type.getNullable();
    given =
        wraps
            ? Schema.builder().addField("value", type).build()
            : requireNonNull(type.getRowSchema());
    schema = forSql(given);
  }

  static Schema schemaOf(PCollection<?> elements) {
    return new TableRows<>(new RowForm(elements.getCoder())).schema;
  }

  /**
   * @param keys the columns that are joined by USING
   * @param named says whether the query names a column
   */
  static <T> PCollection<Row> of(
      String name, PCollection<T> elements, Set<String> keys, Predicate<String> named) {
    TableRows<T> rows = new TableRows<>(new RowForm(elements.getCoder()));
    for (int i = 0; i < rows.schema.getFieldCount(); i++) {
      Schema.Field field = rows.schema.getField(i);
      if (keys.contains(field.getName())) {
        rows.keys.add(i);
      }
      if (Repairs.isDecimal(field) && named.test(field.getName())) {
        rows.decimals.add(i);
      }
    }
    return elements.apply("Table " + name, ParDo.of(rows)).setRowSchema(rows.schema);
  }

  @ProcessElement
  public void process(ProcessContext context) {
    Object value = form.apply(context.element());
    Row row =
        wraps ? Row.withSchema(given).attachValues(Collections.singletonList(value)) : (Row) value;
    Row result = forSql(requireNonNull(row), given, schema);
    check(result);
    context.output(result);
  }

  private void check(Row row) {
    for (int key : keys) {
      if (row.getValue(key) == null) {
        throw new IllegalArgumentException(
            "%s is null, and with USING or NATURAL Beam SQL would join it to other nulls. Write ON a.%1$s = b.%1$s."
                .formatted(schema.nameOf(key)));
      }
    }
    for (int column : decimals) {
      BigDecimal number = row.getDecimal(column);
      if (number != null
          && number.scale() > Repairs.DECIMAL_PLACES
          && number.stripTrailingZeros().scale() > Repairs.DECIMAL_PLACES) {
        throw new IllegalArgumentException(
            "%s has more than the %d decimal places that SQL keeps. Round it first."
                .formatted(schema.nameOf(column), Repairs.DECIMAL_PLACES));
      }
    }
  }

  private static Schema forSql(Schema schema) {
    return schema.getFields().stream()
        .map(field -> Schema.Field.of(field.getName(), forSql(field.getType())))
        .collect(Schema.toSchema());
  }

  private static FieldType forSql(FieldType type) {
    FieldType plain =
        switch (type.getTypeName()) {
          case ROW -> FieldType.row(forSql(requireNonNull(type.getRowSchema())));
          case ARRAY, ITERABLE ->
              FieldType.array(forSql(requireNonNull(type.getCollectionElementType())));
          case MAP ->
              FieldType.map(
                  forSql(requireNonNull(type.getMapKeyType())),
                  forSql(requireNonNull(type.getMapValueType())));
          case LOGICAL_TYPE -> forSql(requireNonNull(type.getLogicalType()));
          default -> FieldType.of(type.getTypeName());
        };
    return plain.withNullable(type.getNullable());
  }

  /** Beam SQL would take a LocalDateTime for a type that no TIMESTAMP can be compared with. */
  private static FieldType forSql(Schema.LogicalType<?, ?> type) {
    String id = type.getIdentifier();
    if (id.equals(SqlTypes.DATE.getIdentifier()) || id.equals(SqlTypes.TIME.getIdentifier())) {
      return FieldType.logicalType(type);
    } else if (id.equals(SqlTypes.DATETIME.getIdentifier())
        || id.equals(NanosInstant.IDENTIFIER)
        || id.equals(MicrosInstant.IDENTIFIER)) {
      return FieldType.DATETIME;
    }
    return type instanceof PassThroughLogicalType ? forSql(type.getBaseType()) : FieldType.STRING;
  }

  private static Row forSql(Row row, Schema from, Schema to) {
    List<@Nullable Object> values = new ArrayList<>(to.getFieldCount());
    for (int i = 0; i < to.getFieldCount(); i++) {
      values.add(forSql(row.getValue(i), from.getField(i).getType(), to.getField(i).getType()));
    }
    return Row.withSchema(to).attachValues(values);
  }

  private static @Nullable Object forSql(@Nullable Object value, FieldType from, FieldType to) {
    if (value == null) {
      return null;
    }
    switch (to.getTypeName()) {
      case ROW -> {
        return forSql(
            (Row) value, requireNonNull(from.getRowSchema()), requireNonNull(to.getRowSchema()));
      }
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        FieldType item = requireNonNull(from.getCollectionElementType());
        for (Object each : (Iterable<?>) value) {
          items.add(forSql(each, item, requireNonNull(to.getCollectionElementType())));
        }
        return items;
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, each) ->
                    entries.put(
                        forSql(
                            key,
                            requireNonNull(from.getMapKeyType()),
                            requireNonNull(to.getMapKeyType())),
                        forSql(
                            each,
                            requireNonNull(from.getMapValueType()),
                            requireNonNull(to.getMapValueType()))));
        return entries;
      }
      case DATETIME -> {
        Object moment =
            value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
        return moment instanceof java.time.Instant exact
            ? Instant.ofEpochMilli(exact.toEpochMilli())
            : ((ReadableInstant) moment).toInstant();
      }
      case STRING -> {
        return value instanceof EnumerationType.Value constant
                && from.getLogicalType() instanceof EnumerationType names
            ? names.toString(constant)
            : ElementText.of(value);
      }
      default -> {
        return value;
      }
    }
  }
}
