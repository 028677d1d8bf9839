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

/** Takes from a result the columns that were not asked for, and the zeros that pad its decimals. */
final class ResultRows extends DoFn<Row, Row> {
  private static final long serialVersionUID = 1;

  private final Schema schema;

  private ResultRows(Schema schema) {
    this.schema = schema;
  }

  static PCollection<Row> of(PCollection<Row> rows, int columns) {
    List<Schema.Field> fields = rows.getSchema().getFields();
    if (columns == fields.size() && fields.stream().noneMatch(Repairs::isDecimal)) {
      return rows;
    }
    Schema schema = fields.stream().limit(columns).collect(Schema.toSchema());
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
