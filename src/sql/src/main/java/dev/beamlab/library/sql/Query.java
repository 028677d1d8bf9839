package dev.beamlab.library.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** The transform that {@code Sql.query} gives. */
public final class Query extends PTransform<PCollectionTuple, PCollection<Row>> {
  private static final String BEAMS = "org.apache.beam.sdk.extensions.sql.SqlTransform";

  private final String query;

  public Query(String query) {
    super("Sql");
    this.query = query;
  }

  @Override
  public PCollection<Row> expand(PCollectionTuple input) {
    QueryText text = new QueryText(query);
    Map<String, TableRows> forms = TableRows.of(input, text);
    Set<String> names = new LinkedHashSet<>(forms.keySet());
    forms.values().forEach(form -> addNames(form.schema, names));
    Repairs repairs = new Repairs(text.quoting(names));
    Set<String> keys =
        repairs.joinedByName(forms.values().stream().map(form -> form.schema).toList());
    PCollectionTuple tables = PCollectionTuple.empty(input.getPipeline());
    for (var form : forms.entrySet()) {
      String name = form.getKey();
      PCollection<Row> rows = form.getValue().apply(name, input.get(name), keys, repairs::names);
      tables = tables.and(repairs.scaleDecimals(name, rows.getSchema()), rows);
    }
    PTransform<PInput, PCollection<Row>> transform = beams(repairs.text());
    PCollection<Row> result;
    try {
      result = tables.apply("Query", transform);
    } catch (RuntimeException | AssertionError e) {
      throw QueryException.of(e, repairs.text(), forms);
    }
    return ResultRows.of(result, repairs.columnsAskedFor(result.getSchema()));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("query", query));
  }

  private static void addNames(@Nullable Schema schema, Set<String> names) {
    for (Schema.Field field : schema == null ? List.<Schema.Field>of() : schema.getFields()) {
      names.add(field.getName());
      Schema.FieldType item = field.getType().getCollectionElementType();
      addNames((item == null ? field.getType() : item).getRowSchema(), names);
    }
  }

  @SuppressWarnings("unchecked") // That is what SqlTransform extends.
  private static PTransform<PInput, PCollection<Row>> beams(String query) {
    try {
      Class<?> type = Class.forName(BEAMS);
      Object transform = type.getMethod("query", String.class).invoke(null, query);
      // Loading the providers of external tables takes time, and a query here can name none.
      return (PTransform<PInput, PCollection<Row>>)
          type.getMethod("withAutoLoading", boolean.class).invoke(transform, false);
    } catch (ReflectiveOperationException e) {
      throw new QueryException(
          "Beam SQL is not on the class path.",
          "Add the dependency org.apache.beam:beam-sdks-java-extensions-sql.",
          e);
    }
  }

  /** Undoes what a query needed: added columns, escapes in names, and zeros that pad decimals. */
  private static final class ResultRows extends DoFn<Row, Row> {

    private final Schema schema;

    private ResultRows(Schema schema) {
      this.schema = schema;
    }

    static PCollection<Row> of(PCollection<Row> rows, int columns) {
      List<Schema.Field> fields = rows.getSchema().getFields();
      Schema schema =
          fields.stream()
              .limit(columns)
              .map(field -> field.withName(Token.unescaped(field.getName())))
              .collect(Schema.toSchema());
      if (schema.getFields().equals(fields) && fields.stream().noneMatch(Repairs::isDecimal)) {
        return rows;
      }
      return rows.apply("Result", ParDo.of(new ResultRows(schema))).setRowSchema(schema);
    }

    @ProcessElement
    public void process(ProcessContext context) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < schema.getFieldCount(); i++) {
        Object value = context.element().getValue(i);
        if (value instanceof BigDecimal number) {
          BigDecimal stripped = number.stripTrailingZeros();
          value = stripped.scale() < 0 ? stripped.setScale(0) : stripped;
        }
        values.add(value);
      }
      context.output(Row.withSchema(schema).attachValues(values));
    }
  }
}
