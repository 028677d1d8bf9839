package dev.beamlab.library.sql;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.RowValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Makes rows of any elements, with only the types that Beam SQL can work on. */
final class TableRows extends DoFn<Object, Row> {
  private static final long serialVersionUID = 1;

  private final Columns declared;
  private final List<Column> columns;
  final Schema schema;
  private final List<Integer> keys = new ArrayList<>();
  private final List<Integer> decimals = new ArrayList<>();

  /**
   * A KV has {@code key} and {@code value}, unless the query names their fields as shown. An object
   * with no schema also answers to {@code value}, if no table has a column of that name.
   */
  TableRows(Columns declared, QueryText query, boolean valueIsTaken) {
    this.declared = declared;
    List<Column> wholes = declared.wholes();
    boolean flat =
        !declared.isKv()
            || declared.all().stream()
                .filter(column -> column.path().length > 0)
                .anyMatch(column -> query.uses(column.name(), !isRow(wholes.get(column.part()))));
    columns = new ArrayList<>(flat ? declared.all() : wholes);
    for (Column whole : wholes) {
      boolean reachable =
          declared.isKv() || (!valueIsTaken && (!isRow(whole) || whole.type().getNullable()));
      if (reachable
          && query.uses(whole.name(), true)
          && !Column.names(columns).contains(whole.name())) {
        columns.add(whole);
      }
    }
    schema =
        columns.stream()
            .map(c -> Schema.Field.of(c.name(), forSql(c.type())))
            .collect(Schema.toSchema());
  }

  private static boolean isRow(Column column) {
    return column.type().getRowSchema() != null;
  }

  /** What to say when a column is not found. */
  String gap() {
    return declared.gap();
  }

  /**
   * @param keys the columns that are joined by USING
   * @param named says whether the query names a column
   */
  PCollection<Row> apply(
      String name, PCollection<?> elements, Set<String> keys, Predicate<String> named) {
    for (int i = 0; i < schema.getFieldCount(); i++) {
      Schema.Field field = schema.getField(i);
      if (keys.contains(field.getName())) {
        this.keys.add(i);
      }
      if (Repairs.isDecimal(field) && named.test(field.getName())) {
        decimals.add(i);
      }
    }
    return elements.apply("Table " + name, ParDo.of(this)).setRowSchema(schema);
  }

  @ProcessElement
  public void process(ProcessContext context) {
    Columns.Cells cells = declared.cells(context.element());
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      FieldType type = schema.getField(values.size()).getType();
      values.add(RowValues.of(cells.get(column), new Declaration(column.type()), type));
    }
    Row result = Row.withSchema(schema).attachValues(values);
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
          case LOGICAL_TYPE -> logical(type);
          default -> FieldType.of(type.getTypeName());
        };
    return plain.withNullable(type.getNullable());
  }

  /** Beam SQL would take a LocalDateTime for a type that no TIMESTAMP can be compared with. */
  private static FieldType logical(FieldType type) {
    if (type.isLogicalType(SqlTypes.DATE.getIdentifier())
        || type.isLogicalType(SqlTypes.TIME.getIdentifier())) {
      return type;
    } else if (type.isLogicalType(SqlTypes.DATETIME.getIdentifier()) || RowValues.isInstant(type)) {
      return FieldType.DATETIME;
    }
    return type.getLogicalType() instanceof PassThroughLogicalType<?> alias
        ? forSql(alias.getBaseType())
        : FieldType.STRING;
  }
}
