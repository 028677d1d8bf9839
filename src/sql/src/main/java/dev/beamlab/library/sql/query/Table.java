package dev.beamlab.library.sql.query;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.steps.Rows;
import dev.beamlab.library.sql.values.RowField;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.tables.Projections;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** A collection of any elements, with the columns that a query may name. */
record Table(String name, PCollection<?> elements, Columns declared, List<Column> offered) {
  private static final int MOST_LISTED = 40;

  /**
   * A KV has {@code key} and {@code value}, unless the query names a field of one as it is shown.
   * An object with no schema also answers to {@code value}, if no table has a column of that name.
   */
  static Map<String, Table> of(PCollectionTuple input, QueryText query) {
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
    Map<String, Table> forms = new LinkedHashMap<>();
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
      forms.put(
          named.getKey(), new Table(named.getKey(), input.get(named.getKey()), table, columns));
    }
    return forms;
  }

  private static boolean isRow(Column column) {
    return column.type().getRowSchema() != null;
  }

  List<Ref> columns() {
    return Relation.numbered(
        offered.stream().map(column -> new Ref(0, column.name(), Type.of(column.type()))).toList());
  }

  /** Its columns, for an error. */
  String listing() {
    List<String> names = Column.names(declared.all());
    String first = String.join(", ", names.subList(0, Math.min(MOST_LISTED, names.size())));
    String end = names.size() > MOST_LISTED ? " and more. " : ". ";
    return (name + " has " + first + end + declared.gap()).stripTrailing();
  }

  /**
   * @param again whether to read just those columns from the table's files, if it is such a read
   */
  Rows rows(List<Ref> used, boolean again) {
    List<Column> taken = used.stream().map(column -> offered.get(column.index())).toList();
    boolean narrower =
        taken.size() < offered.size() && taken.stream().allMatch(c -> c.path().length == 1);
    var read = Projections.of(elements, Column.names(taken)).filter(unused -> again && narrower);
    if (read.isEmpty()) {
      return Rows.of(elements, new Cells(declared, taken), used);
    }
    PCollection<Row> narrow = elements.getPipeline().apply("Read " + name, read.get());
    Columns columns = new Columns(narrow.getCoder());
    return Rows.of(narrow, new Cells(columns, columns.all().subList(0, taken.size())), used);
  }

  private static final class Cells implements Rows.Reader {
    private final Columns declared;
    private final Column[] columns;
    private final RowField[] fields;

    Cells(Columns declared, List<Column> columns) {
      this.declared = declared;
      this.columns = columns.toArray(Column[]::new);
      this.fields = columns.stream().map(c -> new RowField(c.type())).toArray(RowField[]::new);
    }

    @Override
    public @Nullable Object[] read(@Nullable Object element) {
      Columns.Cells cells = declared.cells(element);
      @Nullable Object[] row = new Object[columns.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = fields[i].read(cells.get(columns[i]));
      }
      return row;
    }
  }
}
