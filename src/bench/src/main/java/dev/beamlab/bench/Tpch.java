package dev.beamlab.bench;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.Sql;
import dev.beamlab.library.Tables;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/** TPC-H's tables as CSV files, and its queries. Both come from the generator's jar. */
record Tpch(String directory) implements Serializable {
  static final int QUERIES = 22;

  private static final Queue<String> FOUND = new ConcurrentLinkedQueue<>();

  static Tpch generate(Path directory, double scale) throws IOException {
    Tpch tpch = new Tpch(Files.createDirectories(directory).toString());
    for (TpchTable<?> table : TpchTable.getTables()) {
      try (Writer out = Files.newBufferedWriter(Path.of(tpch.file(table)))) {
        out.write(
            String.join("|", table.getColumns().stream().map(TpchColumn::getColumnName).toList())
                + "\n");
        for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
          // The reader drops spaces round a cell, and DuckDB keeps them.
          out.write(row.toLine().replaceAll(" *\\| *", "|").replaceFirst("\\|$", "\n"));
        }
      }
    }
    return tpch;
  }

  private String file(TpchTable<?> table) {
    return directory + "/" + table.getTableName() + ".csv";
  }

  /** The view of query 15 becomes a WITH. */
  static String query(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8)
          .replaceFirst("--.*", "")
          .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
    }
  }

  private static List<TpchTable<?>> tablesOf(String query) {
    return TpchTable.getTables().stream()
        .filter(
            table -> Pattern.compile("\\b" + table.getTableName() + "\\b").matcher(query).find())
        .toList();
  }

  private static List<String> money(TpchTable<?> table) {
    return table.getColumns().stream()
        .filter(column -> column.getType().getBase() == TpchColumnType.Base.DOUBLE)
        .map(TpchColumn::getColumnName)
        .toList();
  }

  /** The rows of its result, in order. */
  List<String> on(Runner runner, int number) throws IOException {
    String query = query(number);
    Pipeline p = runner.newPipeline();
    PCollectionTuple tables = PCollectionTuple.empty(p);
    for (TpchTable<?> table : tablesOf(query)) {
      var read = Tables.readCsv(file(table)).withSeparator('|');
      for (String column : money(table)) {
        read = read.withColumn(column, FieldType.DECIMAL);
      }
      tables = tables.and(table.getTableName(), p.apply(table.getTableName(), read));
    }
    FOUND.clear();
    tables.apply(Sql.query(query)).apply(ParDo.of(new Found()));
    p.run().waitUntilFinish();
    return List.copyOf(FOUND);
  }

  List<String> onDuckDb(int number) throws IOException, SQLException {
    String query = query(number);
    StringBuilder views = new StringBuilder();
    for (TpchTable<?> table : tablesOf(query)) {
      String types =
          money(table).stream()
              .map(column -> column + ": 'DECIMAL(15, 2)'")
              .collect(Collectors.joining(", "));
      views.append(
          "CREATE VIEW %s AS FROM read_csv(%s, sep = '|'%s);"
              .formatted(
                  table.getTableName(),
                  DuckDb.literal(file(table)),
                  types.isEmpty() ? "" : ", types = {" + types + "}"));
    }
    return DuckDb.rows(views + query);
  }

  private static final class Found extends DoFn<Row, Void> {
    @ProcessElement
    public void process(@Element Row row) {
      FOUND.add(DuckDb.text(row.getValues()));
    }
  }
}
