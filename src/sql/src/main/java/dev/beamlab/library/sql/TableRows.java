package dev.beamlab.library.sql;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.RowValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.PassThroughLogicalType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Makes rows of any elements, with only the types that Beam SQL can work on. */
final class TableRows extends DoFn<Object, Row> {

  final Columns declared;
  private final List<Column> columns;
  final Schema schema;
  private final List<Integer> keys = new ArrayList<>();
  private final List<Integer> decimals = new ArrayList<>();

  private TableRows(Columns declared, List<Column> columns) {
    this.declared = declared;
    this.columns = columns;
    this.schema =
        columns.stream()
            .map(c -> Schema.Field.of(Token.escaped(c.name()), forSql(c.type())))
            .collect(Schema.toSchema());
  }

  /**
   * A KV has {@code key} and {@code value}, unless the query names a field of one as it is shown.
   * An object with no schema also answers to {@code value}, if no table has a column of that name.
   */
  static Map<String, TableRows> of(PCollectionTuple input, QueryText query) {
    Map<String, Columns> tables = new LinkedHashMap<>();
    input.getAll().forEach((tag, table) -> tables.put(tag.getId(), new Columns(table.getCoder())));
    boolean flat = false;
    boolean valueIsTaken = false;
    for (Columns table : tables.values()) {
      for (Column column : table.all()) {
        boolean inPair = table.isKv() && column.path().length > 0;
        flat |= inPair && query.uses(column.name(), !isRow(table.wholes().get(column.part())));
        valueIsTaken |= table.isKv() || column.name().equals(Columns.VALUE);
      }
    }
    Map<String, TableRows> forms = new LinkedHashMap<>();
    for (var named : tables.entrySet()) {
      Columns table = named.getValue();
      List<Column> columns = new ArrayList<>(table.isKv() && !flat ? table.wholes() : table.all());
      for (Column whole : table.wholes()) {
        boolean offered =
            table.isKv() || (!valueIsTaken && (!isRow(whole) || whole.type().getNullable()));
        if (offered
            && query.uses(whole.name(), true)
            && columns.stream().noneMatch(whole::isSameAs)) {
          columns.add(whole);
        }
      }
      forms.put(named.getKey(), new TableRows(table, columns));
    }
    return forms;
  }

  private static boolean isRow(Column column) {
    return column.type().getRowSchema() != null;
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
                .formatted(columns.get(key).name()));
      }
    }
    for (int column : decimals) {
      BigDecimal number = row.getDecimal(column);
      if (number != null
          && number.scale() > Repairs.DECIMAL_PLACES
          && number.stripTrailingZeros().scale() > Repairs.DECIMAL_PLACES) {
        throw new IllegalArgumentException(
            "%s has more than the %d decimal places that SQL keeps. Round it first."
                .formatted(columns.get(column).name(), Repairs.DECIMAL_PLACES));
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
