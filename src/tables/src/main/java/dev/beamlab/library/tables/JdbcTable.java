package dev.beamlab.library.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** The table that a write goes to, and its statements. Every name in them is quoted. */
final class JdbcTable {
  private static final Pattern QUALIFIED = Pattern.compile("(\\w+)\\.(.+)");
  private static final int LONGEST_POSTGRES_NAME = 63;
  private static final int SQLITE_CANNOT_OPEN = 14;

  private final Database database;
  private final String given;
  private String quote = "\"";
  private String name;
  private boolean exists;

  /** For each of the elements' columns, where it goes. */
  final List<JdbcColumn> columns = new ArrayList<>();

  /** Only reads. */
  JdbcTable(Database database, String given, List<Column> fields) {
    this.database = database;
    this.given = given;
    name = qualified(given);
    List<JdbcColumn> existing = find();
    exists = existing != null;
    if (existing == null && !database.isPostgres() && !database.isSqlite()) {
      throw new IllegalArgumentException(
          "There is no table %s in %s. Create it first: writeJdbc does so only in PostgreSQL and SQLite."
              .formatted(given, database));
    }
    for (Column field : fields) {
      JdbcColumn column = existing == null ? fresh(field) : matching(field, existing);
      if (columns.stream().map(JdbcColumn::name).anyMatch(column.name()::equals)) {
        throw new IllegalArgumentException(
            "Two fields would go to the column " + column.name() + " of " + given + ".");
      }
      columns.add(column);
    }
  }

  /** Null if it exists. */
  @Nullable String create(List<String> key) {
    List<String> parts = new ArrayList<>();
    for (JdbcColumn column : columns) {
      String type = database.isSqlite() ? column.type().inSqlite : column.type().inPostgres;
      parts.add(
          quoted(column.name())
              + " "
              + type
              + (column.array() ? "[]" : "")
              + (key.contains(column.name()) ? " NOT NULL" : ""));
    }
    if (!key.isEmpty()) {
      parts.add("PRIMARY KEY (" + list(key) + ")");
    }
    return exists
        ? null
        : "CREATE TABLE IF NOT EXISTS " + name + " (" + String.join(", ", parts) + ")";
  }

  /** With a key, it replaces the row that has the same. */
  String insert(List<String> key) {
    List<String> names = columns.stream().map(JdbcColumn::name).toList();
    String insert =
        "INSERT INTO %s (%s) VALUES (?%s)"
            .formatted(name, list(names), ", ?".repeat(names.size() - 1));
    String updates =
        names.stream()
            .filter(each -> !key.contains(each))
            .map(each -> quoted(each) + " = excluded." + quoted(each))
            .collect(joining(", "));
    return key.isEmpty()
        ? insert
        : "%s ON CONFLICT (%s) DO %s"
            .formatted(insert, list(key), updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates);
  }

  /** The table's own name for one of the columns that are written. */
  String columnNamed(String typed) {
    return named(typed, columns, "the key").name();
  }

  private JdbcColumn fresh(Column field) {
    FieldType item = field.type().getCollectionElementType();
    boolean array = database.isPostgres() && item != null && !isNested(item);
    return new JdbcColumn(
        field.name(), JdbcType.of(array && item != null ? item : field.type()), array);
  }

  private static boolean isNested(FieldType type) {
    return type.getTypeName().isCollectionType()
        || type.getTypeName().isMapType()
        || type.getTypeName().isCompositeType();
  }

  private JdbcColumn matching(Column field, List<JdbcColumn> existing) {
    JdbcColumn column = named(field.name(), existing, "the field");
    // SQLite takes any value anywhere, and only text keeps all of a decimal's digits.
    JdbcType own = JdbcType.of(field.type());
    return !database.isSqlite() || (own == JdbcType.DECIMAL && column.type() == JdbcType.TEXT)
        ? column
        : new JdbcColumn(column.name(), own, false);
  }

  private JdbcColumn named(String typed, List<JdbcColumn> among, String role) {
    List<String> names = among.stream().map(JdbcColumn::name).toList();
    List<String> found = new ColumnNames(names).closestTo(typed);
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          "The table %s has %s column for %s %s among %s."
              .formatted(given, found.isEmpty() ? "no" : "more than one", role, typed, names));
    }
    return among.get(names.indexOf(found.get(0)));
  }

  /** Under the name as it was given, or else as the database would take it unquoted. */
  private @Nullable List<JdbcColumn> find() {
    try (Connection connection = database.connect(Database.Use.READ)) {
      quote = connection.getMetaData().getIdentifierQuoteString();
      boolean upper = connection.getMetaData().storesUpperCaseIdentifiers();
      String folded = upper ? given.toUpperCase(Locale.ROOT) : given.toLowerCase(Locale.ROOT);
      for (String spelling : new LinkedHashSet<>(List.of(given, folded))) {
        List<JdbcColumn> found = describe(connection, qualified(spelling));
        if (found != null) {
          name = qualified(spelling);
          return found;
        }
      }
      return null;
    } catch (SQLException e) {
      if (database.isSqlite() && e.getErrorCode() == SQLITE_CANNOT_OPEN) {
        return null;
      }
      throw database.failure("connect to", e);
    }
  }

  private @Nullable List<JdbcColumn> describe(Connection connection, String table)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("SELECT * FROM " + table + " WHERE 1 = 0")) {
      // PostgreSQL describes it even to a role that may only insert.
      ResultSetMetaData described = statement.getMetaData();
      if (described != null) {
        return JdbcColumn.of(described, database);
      }
      try (ResultSet none = statement.executeQuery()) {
        return JdbcColumn.of(none.getMetaData(), database);
      }
    } catch (SQLException e) {
      boolean absent =
          database.isSqlite()
              ? String.valueOf(e.getMessage()).contains("no such table")
              : String.valueOf(e.getSQLState()).matches("42(P01|S0[234])");
      if (!absent) {
        throw database.failure("describe " + given + " in", e);
      }
      connection.rollback();
      return null;
    }
  }

  private String qualified(String table) {
    Matcher parts = QUALIFIED.matcher(table);
    return parts.matches() ? quoted(parts.group(1)) + "." + quoted(parts.group(2)) : quoted(table);
  }

  private String list(List<String> names) {
    return names.stream().map(this::quoted).collect(joining(", "));
  }

  private String quoted(String word) {
    isTrue(
        !word.isEmpty() && word.indexOf('\0') < 0, "A table or column needs a name, with no NUL.");
    isTrue(
        !database.isPostgres() || word.getBytes(UTF_8).length <= LONGEST_POSTGRES_NAME,
        "PostgreSQL would cut the name %s to 63 bytes. Choose a shorter one.",
        word);
    return quote + word.replace(quote, quote + quote) + quote;
  }
}
