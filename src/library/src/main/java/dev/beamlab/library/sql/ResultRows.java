package dev.beamlab.library.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Undoes what a query needed: added columns, escapes in names, and zeros that pad decimals. */
final class ResultRows extends DoFn<Row, Row> {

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
