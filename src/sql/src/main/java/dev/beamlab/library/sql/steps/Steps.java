package dev.beamlab.library.sql.steps;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.plan.JoinOrder;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.plan.UsedColumns;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.RowField;
import dev.beamlab.library.sql.values.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Applies the steps for a plan, once for each distinct relation in it. */
public final class Steps {
  private final Pipeline pipeline;
  private final BiFunction<String, List<Ref>, Rows> tables;
  private final Relation root;
  private final UsedColumns used;
  private final Map<Relation, Rows> applied = new HashMap<>();
  private final List<PCollection<?>> scanned = new ArrayList<>();
  private final Map<String, Integer> names = new HashMap<>();

  /** Whether the relation at hand is part of a join's right side. */
  private boolean joined;

  /**
   * @param tables gives these columns of a table
   */
  public Steps(Pipeline pipeline, Relation plan, BiFunction<String, List<Ref>, Rows> tables) {
    this.pipeline = pipeline;
    this.tables = tables;
    this.root = JoinOrder.of(plan);
    this.used = new UsedColumns(root);
  }

  public PCollection<Row> apply() {
    for (Ref column : root.columns()) {
      if (column.type().kind() == Kind.MONTHS) {
        throw new QueryException(
            column.name() + " is an interval of months, which a Row cannot hold.",
            "Add it to a date.");
      }
    }
    Rows rows = rows(root);
    Schema schema =
        rows.columns().stream()
            .map(column -> Schema.Field.of(column.name(), column.type().shown()))
            .collect(Schema.toSchema());
    List<RowField> fields = rows.columns().stream().map(c -> new RowField(c.type())).toList();
    return rows.map("Result", RowCoder.of(schema), new Result(schema, fields, rows.columns()));
  }

  private Rows rows(Relation relation) {
    Rows rows = applied.get(relation);
    if (rows == null) {
      rows = make(relation);
      applied.put(relation, rows);
    }
    return rows;
  }

  private Rows make(Relation relation) {
    List<Ref> wanted = used.of(relation);
    if (relation instanceof Relation.Scan scan) {
      Rows rows = tables.apply(scan.table(), wanted);
      scanned.add(rows.elements());
      return rows;
    } else if (relation instanceof Relation.Literals literals) {
      List<Tuple> rows =
          literals.rows().stream()
              .map(row -> new Tuple(row.stream().map(Expr.Constant::value).toArray()))
              .toList();
      PCollection<Tuple> made =
          pipeline.apply(name("Values"), Create.of(rows).withCoder(Rows.coder(literals.columns())));
      return Rows.of(made, literals.columns(), Timing.AS_GIVEN);
    } else if (relation instanceof Relation.Join join) {
      return join(join, wanted);
    } else if (relation instanceof Relation.Union union) {
      return union(union, wanted);
    }
    Rows input = rows(relation.inputs().get(0));
    if (relation instanceof Relation.Filter filter) {
      return input.where(filter.condition());
    } else if (relation instanceof Relation.Project project) {
      return input.select(
          wanted.stream().map(c -> project.values().get(c.index())).toList(), wanted);
    }
    input = input.only(used.by(relation));
    if (relation instanceof Relation.Aggregate aggregate) {
      return new Aggregation(name("Group"), aggregate).apply(input, joined ? scanned : List.of());
    } else if (relation instanceof Relation.Over over) {
      return Ordering.over(name("Over"), over, input);
    } else if (relation instanceof Relation.Sort sort) {
      return Ordering.sort(name("Sort"), sort, input);
    }
    Relation.Unnest unnest = (Relation.Unnest) relation;
    List<Ref> columns =
        Relation.concat(
            input.columns(), unnest.columns().subList(unnest.input().width(), unnest.width()));
    PCollection<Tuple> items =
        input.map(name("Unnest"), Rows.coder(columns), new Items(input.place(unnest.items())));
    return Rows.of(items, columns, input.timing());
  }

  private Rows join(Relation.Join join, List<Ref> wanted) {
    Rows left = rows(join.left());
    boolean before = joined;
    joined = true;
    Rows right = rows(join.right());
    joined = before;
    return new Joining(name("Join"), join, wanted).apply(left, right);
  }

  private Rows union(Relation.Union union, List<Ref> wanted) {
    List<Rows> parts = union.parts().stream().map(this::rows).toList();
    String name = name("Union");
    List<PCollection<Tuple>> all = new ArrayList<>();
    Timing timing = Timing.AS_GIVEN;
    for (Rows part : parts) {
      String own = name + " part " + (all.size() + 1);
      Rows rows = Timing.settled(part, own).select(wanted, wanted);
      all.add(rows.tuples(own));
      timing = rows.timing() == Timing.REPEATED ? Timing.REPEATED : timing;
      if (!Timing.alike(all.get(0), rows.elements())) {
        throw new QueryException(
            "The parts of a UNION have different windows or triggers.",
            "Apply the same Window.into to each table.");
      }
    }
    return Rows.of(PCollectionList.of(all).apply(name, Flatten.pCollections()), wanted, timing);
  }

  private String name(String kind) {
    int count = names.merge(kind, 1, Integer::sum);
    return count == 1 ? kind : kind + " " + count;
  }

  private record Items(Expr whole) implements Rows.Emitter<Tuple> {
    @Override
    public void emit(@Nullable Object[] row, DoFn.OutputReceiver<Tuple> out) {
      Object value = Objects.requireNonNullElse(whole.eval(row), List.of());
      Collection<?> items = value instanceof Map<?, ?> map ? map.entrySet() : (List<?>) value;
      long position = 0;
      for (Object item : items) {
        List<@Nullable Object> values = new ArrayList<>(Arrays.asList(row));
        if (item instanceof Map.Entry<?, ?> entry) {
          values.add(entry.getKey());
          values.add(entry.getValue());
        } else {
          values.add(item);
        }
        values.add(++position);
        out.output(new Tuple(values.toArray()));
      }
    }
  }

  private record Result(Schema schema, List<RowField> fields, List<Ref> columns)
      implements Rows.Emitter<Row> {
    @Override
    public void emit(@Nullable Object[] row, DoFn.OutputReceiver<Row> out) {
      @Nullable Object[] values = new Object[row.length];
      try {
        for (int i = 0; i < values.length; i++) {
          values[i] = fields.get(i).write(row[i]);
        }
      } catch (ArithmeticException e) {
        throw Rows.blame(
            new ValueException("A timestamp is out of range", ""), "row", columns, row);
      }
      out.output(Row.withSchema(schema).attachValues(Arrays.asList(values)));
    }
  }
}
