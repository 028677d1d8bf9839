package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.records.RecordCoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.io.jdbc.JdbcIO;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * Reads the result of one query, in a read-only transaction. The output is bounded, in the global
 * window, and has a schema.
 *
 * <p>Applying it asks the database for the columns. One worker reads all the rows, so follow it
 * with {@code Redistribute.arbitrarily()} to spread slow work over a cluster.
 */
public final class JdbcRead<T> extends PTransform<PBegin, PCollection<T>> {
  /** A look needs few rows, so fetches start small and grow. */
  private static final int FIRST_FETCH = 32;

  private static final int LARGEST_FETCH = 8192;

  /** Strings, quoted names and comments. */
  private static final Pattern INERT =
      Pattern.compile(
          "(?s)\\b[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/"
              + "|(?<!\\w)(\\$\\w*\\$).*?\\1");

  private final Database database;
  private final String query;
  private final @Nullable SchemaCoder<T> declared;
  private final List<@Nullable Object> parameters;

  private JdbcRead(
      Database database,
      String query,
      @Nullable SchemaCoder<T> declared,
      List<@Nullable Object> parameters) {
    super("Tables.ReadJdbc");
    this.database = database;
    this.query = query;
    this.declared = declared;
    this.parameters = parameters;
  }

  /** With no coder, {@code T} must be Row. */
  @Internal
  public static <T> JdbcRead<T> of(String url, String query, @Nullable SchemaCoder<T> coder) {
    String bare =
        query == null ? "" : INERT.matcher(query).replaceAll(m -> " ".repeat(m.end() - m.start()));
    // A second statement could end the transaction, or be ignored.
    isTrue(
        bare.matches("\\s*+[^;]++[;\\s]*+"),
        "readJdbc takes exactly one statement, such as SELECT * FROM birds.");
    String statement = bare.contains(";") ? query.substring(0, bare.indexOf(';')) : query;
    return new JdbcRead<>(new Database(url, null), statement, coder, List.of());
  }

  /** Gives the values of the query's {@code ?} marks, in order. */
  public JdbcRead<T> withParameters(@Nullable Object... values) {
    return new JdbcRead<>(database, query, declared, Arrays.asList(values.clone()));
  }

  /** Takes the password from this environment variable, here and on each worker. */
  public JdbcRead<T> withPasswordFromEnv(String variable) {
    return new JdbcRead<>(new Database(database.url(), variable), query, declared, parameters);
  }

  @Override
  @SuppressWarnings({"unchecked", "deprecation"}) // With no declared coder, T is Row.
  public PCollection<T> expand(PBegin input) {
    database.require(this);
    List<JdbcColumn> columns = describe();
    Schema.Builder found = Schema.builder();
    if (declared == null) {
      List<String> names = columns.stream().map(JdbcColumn::name).toList();
      for (JdbcColumn column : columns) {
        requireOnce(column.name(), names);
        found.addField(column.name(), column.fieldType());
      }
    }
    SchemaCoder<T> coder =
        declared != null ? declared : (SchemaCoder<T>) SchemaCoder.of(found.build());
    // The query is the element, so that a failure quotes it.
    return input
        .apply("Query", Create.of(query))
        .apply(
            "Read",
            JdbcIO.<String, T>readAll()
                .withDataSourceProviderFn(database.provider(Database.Use.READ))
                .withQuery(query)
                .withParameterSetter(new Preparation(database, parameters))
                .withFetchSize(FIRST_FETCH)
                .withRowMapper(new Mapper<>(database, columns, coder, declared != null))
                .withCoder(coder)
                .withOutputParallelization(false))
        .setCoder(coder);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("database", database.toString()).withLabel("Database"));
  }

  private List<JdbcColumn> describe() {
    String doing = "connect to";
    try (Connection connection = database.connect(Database.Use.READ)) {
      doing = "query";
      try (PreparedStatement statement = connection.prepareStatement(query)) {
        int marks = statement.getParameterMetaData().getParameterCount();
        isTrue(
            marks == parameters.size(),
            "The query has %d ? and withParameters gives %d.",
            marks,
            parameters.size());
        new Preparation(database, parameters).setParameters(query, statement);
        List<JdbcColumn> columns;
        if (database.isSqlite()) {
          try (ResultSet rows = statement.executeQuery()) {
            columns = JdbcColumn.survey(rows);
          }
        } else {
          ResultSetMetaData described = statement.getMetaData();
          isTrue(described != null, "readJdbc needs a statement that gives rows, such as SELECT.");
          columns = JdbcColumn.of(described, database);
        }
        return columns;
      }
    } catch (SQLException e) {
      throw database.failure(doing, e);
    }
  }

  private record Preparation(Database database, List<@Nullable Object> parameters)
      implements JdbcIO.PreparedStatementSetter<String> {
    @Override
    public void setParameters(String query, PreparedStatement statement) throws SQLException {
      for (int i = 0; i < parameters.size(); i++) {
        JdbcParameters.set(database, statement, i + 1, parameters.get(i));
      }
      Thread reader = Thread.currentThread();
      Thread watch = new Thread(() -> cancelOnInterrupt(statement, reader), "beamlab-jdbc");
      watch.setDaemon(true);
      watch.start();
    }

    /** A driver that waits for the database ignores interruption. */
    private static void cancelOnInterrupt(PreparedStatement statement, Thread reader) {
      try {
        while (!statement.isClosed() && reader.isAlive()) {
          if (reader.isInterrupted()) {
            statement.cancel();
          }
          Thread.sleep(100);
        }
      } catch (SQLException | InterruptedException e) {
        // The statement has ended, or cannot be cancelled.
      }
    }
  }

  private static final class Mapper<T> implements JdbcIO.RowMapper<T> {
    private final Database database;
    private final JdbcColumn[] columns;
    private final SchemaCoder<T> coder;
    private final boolean declared;
    private final int[] sources;

    /** Null for a field that has its column's type already. */
    private final @Nullable FieldType[] targets;

    private transient @Nullable ResultSet current;
    private transient long row;
    private transient boolean untyped;

    Mapper(Database database, List<JdbcColumn> columns, SchemaCoder<T> coder, boolean declared) {
      this.database = database;
      this.columns = columns.toArray(JdbcColumn[]::new);
      this.coder = coder;
      this.declared = declared;
      Schema schema = coder.getSchema();
      List<String> names = columns.stream().map(JdbcColumn::name).toList();
      sources = new int[schema.getFieldCount()];
      targets = new FieldType[sources.length];
      for (int i = 0; i < sources.length; i++) {
        List<String> found = new ColumnNames(names).closestTo(schema.nameOf(i));
        if (found.size() != 1) {
          throw new IllegalArgumentException(
              "The query has %s column for the field %s. Its columns are %s. Name one with AS."
                  .formatted(found.isEmpty() ? "no" : "more than one", schema.nameOf(i), names));
        }
        requireOnce(found.get(0), names);
        sources[i] = names.indexOf(found.get(0));
        FieldType type = schema.getField(i).getType();
        JdbcColumn column = columns.get(sources[i]);
        boolean same = !database.isSqlite() && type.withNullable(true).equals(column.fieldType());
        targets[i] = same ? null : type;
      }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public T mapRow(ResultSet rows) throws SQLException {
      if (rows != current) {
        begin(rows);
      }
      if (++row <= LARGEST_FETCH && row >= FIRST_FETCH && Long.bitCount(row) == 1) {
        rows.setFetchSize((int) row);
      }
      @Nullable Object[] fields = new Object[sources.length];
      for (int i = 0; i < fields.length; i++) {
        int source = sources[i];
        try {
          Object value =
              untyped ? rows.getObject(source + 1) : columns[source].get(rows, source + 1);
          FieldType target = value == null ? coder.getSchema().getField(i).getType() : targets[i];
          fields[i] = target == null ? value : JdbcValues.convert(value, target, declared);
        } catch (Misfit e) {
          String advice =
              declared || !untyped
                  ? ""
                  : " The type was inferred from the first rows: CAST the column, or read records.";
          throw misfit(e.reason + advice, source);
        } catch (SQLException e) {
          throw misfit(String.valueOf(e.getMessage()), source);
        }
      }
      return RecordCoder.make(coder, fields);
    }

    private IllegalArgumentException misfit(String reason, int source) {
      return new Misfit(reason).in(columns[source].name()).at(database + ", row " + row);
    }

    /** A table may have been altered since the step was applied. */
    private void begin(ResultSet rows) throws SQLException {
      current = rows;
      row = 0;
      untyped = database.isSqlite();
      List<JdbcColumn> now = JdbcColumn.of(rows.getMetaData(), database);
      List<String> names = now.stream().map(JdbcColumn::name).toList();
      if (untyped
          ? !names.equals(Arrays.stream(columns).map(JdbcColumn::name).toList())
          : !now.equals(List.of(columns))) {
        throw new IllegalStateException(
            "The query's columns or their types have changed in %s, and are now %s. Apply the read again."
                .formatted(database, names));
      }
    }
  }

  private static void requireOnce(String name, List<String> names) {
    if (Collections.frequency(names, name) > 1) {
      throw new IllegalArgumentException(
          "The query has several columns named " + name + ". Rename them with AS.");
    }
  }
}
