package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.jdbc.JdbcIO;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Wait;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Adds any elements whose columns are known to a table, which it creates if there is none. The
 * input may be unbounded. The output is empty, and serves {@code Wait.on}.
 *
 * <p>Rows are committed a batch at a time, so a job that fails leaves some behind, and a runner
 * that retries may add some twice. {@link #withKey} makes both harmless.
 */
public final class JdbcWrite extends PTransform<PCollection<?>, PCollection<Void>> {
  private final Database database;
  private final String table;
  private final List<String> key;

  private JdbcWrite(Database database, String table, List<String> key) {
    super("Tables.WriteJdbc");
    this.database = database;
    this.table = table;
    this.key = key;
  }

  @Internal
  public static JdbcWrite of(String url, String table) {
    isTrue(table != null, "writeJdbc needs the name of a table.");
    return new JdbcWrite(new Database(url, null), table, List.of());
  }

  /**
   * Updates the row that has the same values in these columns, if there is one. They are a new
   * table's primary key, and must be unique in an existing one. For PostgreSQL and SQLite.
   */
  public JdbcWrite withKey(String... columns) {
    isTrue(columns.length > 0, "withKey needs the name of a column.");
    isTrue(database.isPostgres() || database.isSqlite(), "withKey is for PostgreSQL and SQLite.");
    return new JdbcWrite(database, table, List.of(columns));
  }

  /** Takes the password from this environment variable, here and on each worker. */
  public JdbcWrite withPasswordFromEnv(String variable) {
    return new JdbcWrite(new Database(database.url(), variable), table, key);
  }

  @Override
  public PCollection<Void> expand(PCollection<?> input) {
    database.require(this);
    Columns declared = new Columns(input.getCoder());
    isTrue(declared.gap().isEmpty(), "%s needs columns. %s", getName(), declared.gap());
    isTrue(!declared.all().isEmpty(), "%s needs columns, and these have none.", getName());
    JdbcTable target = new JdbcTable(database, table, declared.all());
    List<String> keyColumns = key.stream().map(target::columnNamed).toList();
    Schema.Builder stored = Schema.builder();
    target.columns.forEach(column -> stored.addField(column.name(), column.fieldType()));
    Schema schema = stored.build();

    PCollection<Row> rows =
        input
            .apply("Convert", ParDo.of(new Convert(database, table, declared, schema)))
            .setRowSchema(schema);
    if (input.isBounded() == PCollection.IsBounded.BOUNDED) {
      // JdbcIO puts its last batch in the global window, whatever the input's.
      rows = rows.apply("Unwindow", Window.into(new GlobalWindows()));
      if (database.isSqlite()) {
        // A query that is still reading the file would lock the writer out.
        rows = rows.apply("AwaitInput", Wait.on(rows)).setRowSchema(schema);
      }
    }
    String create = target.create(keyColumns);
    if (create != null) {
      PCollection<String> created =
          input
              .getPipeline()
              .apply("Definition", Create.of(create))
              .apply("CreateTable", ParDo.of(new CreateTable(database, table)));
      rows = rows.apply("AwaitTable", Wait.on(created)).setRowSchema(schema);
    }
    return rows.apply(
        "Write",
        JdbcIO.<Row>write()
            .withDataSourceProviderFn(
                database.provider(key.isEmpty() ? Database.Use.INSERT : Database.Use.UPSERT))
            .withStatement(target.insert(keyColumns))
            .withPreparedStatementSetter(new Setter(database))
            // Each commit to a file costs several syncs.
            .withBatchSize(database.isSqlite() ? 20_000 : 1000)
            .withRetryStrategy(new Retry(database, table))
            .withResults());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("database", database.toString()).withLabel("Database"));
    builder.add(DisplayData.item("table", table).withLabel("Table"));
  }

  private static final class Convert extends DoFn<Object, Row> {
    private final Database database;
    private final String table;
    private final Columns declared;
    private final Column[] fields;
    private final Schema schema;

    Convert(Database database, String table, Columns declared, Schema schema) {
      this.database = database;
      this.table = table;
      this.declared = declared;
      this.fields = declared.all().toArray(Column[]::new);
      this.schema = schema;
    }

    @ProcessElement
    public void process(ProcessContext context) {
      Columns.Cells cells = declared.cells(context.element());
      boolean sqlite = database.isSqlite();
      @Nullable Object[] values = new Object[fields.length];
      for (int i = 0; i < values.length; i++) {
        try {
          Object value =
              JdbcValues.store(
                  cells.get(fields[i]), fields[i].type(), schema.getField(i).getType());
          if (sqlite && value instanceof Number) {
            // Here the error can name the element, and comes before anything is written.
            var unused = JdbcParameters.forSqlite(value);
          }
          values[i] = value;
        } catch (Misfit e) {
          throw e.in(schema.nameOf(i)).at("Table " + table);
        }
      }
      context.output(Row.withSchema(schema).attachValues(Arrays.asList(values)));
    }
  }

  private static final class CreateTable extends DoFn<String, String> {
    private final Database database;
    private final String table;

    CreateTable(Database database, String table) {
      this.database = database;
      this.table = table;
    }

    @ProcessElement
    public void process(@Element String definition) {
      try (Connection connection = database.connect(Database.Use.INSERT);
          Statement statement = connection.createStatement()) {
        try {
          statement.execute(definition);
        } catch (SQLException perhapsARace) {
          // In PostgreSQL, IF NOT EXISTS fails when another writer is creating it too.
          statement.execute(definition);
        }
      } catch (SQLException e) {
        throw database.failure("create " + table + " in", e);
      }
    }
  }

  private record Setter(Database database) implements JdbcIO.PreparedStatementSetter<Row> {
    @Override
    public void setParameters(Row row, PreparedStatement statement) throws SQLException {
      for (int i = 0; i < row.getFieldCount(); i++) {
        JdbcParameters.set(database, statement, i + 1, row.getValue(i));
      }
    }
  }

  /** JdbcIO's own choice of what to retry, and a short error for the rest. */
  private record Retry(Database database, String table) implements JdbcIO.RetryStrategy {
    @Override
    public boolean apply(SQLException failure) {
      if (new JdbcIO.DefaultRetryStrategy().apply(failure)) {
        return true;
      }
      throw database.failure("write to " + table + " in", failure);
    }
  }
}
