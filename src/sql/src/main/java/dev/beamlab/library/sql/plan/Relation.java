package dev.beamlab.library.sql.plan;

import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.functions.WindowCall;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows that a query works out. Equal relations are worked out once. Expressions refer to the
 * columns of a relation's inputs, side by side.
 */
public sealed interface Relation {

  /** Each with its own position as its index. */
  List<Ref> columns();

  /** The same operator with each input and each expression changed. */
  Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs);

  record Scan(String table, List<Ref> columns) implements Relation {
    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return this;
    }
  }

  record Literals(List<List<Expr.Constant>> rows, List<Ref> columns) implements Relation {
    public static final Relation ONE_ROW = new Literals(List.of(List.of()), List.of());

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return this;
    }
  }

  record Filter(Relation input, Expr condition) implements Relation {
    @Override
    public List<Ref> columns() {
      return input.columns();
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Filter(inputs.apply(input), exprs.apply(condition));
    }
  }

  record Project(Relation input, List<Expr> values, List<Ref> columns) implements Relation {
    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Project(inputs.apply(input), values.stream().map(exprs).toList(), columns);
    }
  }

  /** A semi or anti join has only the left side's columns. */
  record Join(dev.beamlab.library.joins.Kind kind, Relation left, Relation right, Expr condition)
      implements Relation {
    @Override
    public List<Ref> columns() {
      List<Ref> columns = new ArrayList<>(nullable(left.columns(), kind.keepsRight));
      columns.addAll(kind.givesPairs ? nullable(right.columns(), kind.keepsLeft) : List.of());
      return numbered(columns);
    }

    private static List<Ref> nullable(List<Ref> columns, boolean padded) {
      return padded ? columns.stream().map(Ref::nullable).toList() : columns;
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Join(kind, inputs.apply(left), inputs.apply(right), exprs.apply(condition));
    }
  }

  /**
   * Its columns are the keys, the calls, and the position of each row's set.
   *
   * @param sets the positions of the keys that each grouping uses
   */
  record Aggregate(Relation input, List<Expr> keys, List<BitSet> sets, List<Aggregator> calls)
      implements Relation {
    @Override
    public List<Ref> columns() {
      List<Ref> columns = new ArrayList<>();
      for (Expr key : keys) {
        boolean always = sets.stream().allMatch(set -> set.get(columns.size()));
        columns.add(always ? column(key) : column(key).nullable());
      }
      for (Aggregator call : calls) {
        Type type = hasTotal() ? call.typeOverNothing() : call.type();
        columns.add(new Ref(0, call.function().name(), type));
      }
      columns.add(new Ref(0, Ref.UNNAMED, Type.BIGINT));
      return numbered(columns);
    }

    /** Whether it has a row even when its input has none. */
    public boolean hasTotal() {
      return sets.stream().anyMatch(BitSet::isEmpty);
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Aggregate(
          inputs.apply(input),
          keys.stream().map(exprs).toList(),
          sets,
          calls.stream().map(call -> call.map(exprs)).toList());
    }
  }

  /** Adds a column for each call. */
  record Over(Relation input, List<Expr> partition, List<SortKey> order, List<WindowCall> calls)
      implements Relation {
    @Override
    public List<Ref> columns() {
      return numbered(
          concat(
              input.columns(),
              calls.stream().map(call -> new Ref(0, call.name(), call.type())).toList()));
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Over(
          inputs.apply(input),
          partition.stream().map(exprs).toList(),
          order.stream().map(key -> key.map(exprs)).toList(),
          calls.stream().map(call -> call.map(exprs)).toList());
    }
  }

  /** Keeps the rows from position {@code from}, counted from 0, to before {@code to}. */
  record Sort(Relation input, List<SortKey> order, long from, long to) implements Relation {
    @Override
    public List<Ref> columns() {
      return input.columns();
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Sort(
          inputs.apply(input), order.stream().map(key -> key.map(exprs)).toList(), from, to);
    }
  }

  /** UNION ALL, of parts whose values are held alike. */
  record Union(List<Relation> parts, List<Ref> columns) implements Relation {
    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Union(parts.stream().map(inputs).toList(), columns);
    }
  }

  /** Adds an array's item, or a map's key and value, and then its position from 1. */
  record Unnest(Relation input, Expr items) implements Relation {
    @Override
    public List<Ref> columns() {
      List<Type> added = concat(items.type().parts(), List.of(Type.of(Kind.INTEGER)));
      return numbered(
          concat(input.columns(), added.stream().map(t -> new Ref(0, Ref.UNNAMED, t)).toList()));
    }

    @Override
    public Relation map(UnaryOperator<Relation> inputs, UnaryOperator<Expr> exprs) {
      return new Unnest(inputs.apply(input), exprs.apply(items));
    }
  }

  default List<Relation> inputs() {
    List<Relation> inputs = new ArrayList<>();
    var unused = map(input -> noted(input, inputs), expr -> expr);
    return inputs;
  }

  default List<Expr> expressions() {
    List<Expr> exprs = new ArrayList<>();
    var unused = map(input -> input, expr -> noted(expr, exprs));
    return exprs;
  }

  default int width() {
    return columns().size();
  }

  /** Whether it has one row at most, in each window. */
  default boolean isSingle() {
    if (this instanceof Aggregate aggregate) {
      return aggregate.keys.isEmpty() && aggregate.sets.size() == 1;
    } else if (this instanceof Sort sort && sort.to - sort.from <= 1) {
      return true;
    }
    return (this instanceof Filter || this instanceof Project)
        ? inputs().get(0).isSingle()
        : this instanceof Literals literals && literals.rows.size() == 1;
  }

  default Relation where(List<Expr> conditions) {
    return conditions.isEmpty() ? this : new Filter(this, Logic.AND.of(conditions));
  }

  default Relation select(List<? extends Expr> values) {
    List<Ref> columns = numbered(values.stream().map(Relation::column).toList());
    return values.equals(columns()) ? this : new Project(this, List.copyOf(values), columns);
  }

  default Relation firstColumns(int count) {
    return select(columns().subList(0, count));
  }

  default Relation groupBy(List<? extends Expr> keys, Aggregator... calls) {
    keys.forEach(Logic::checkComparable);
    BitSet all = new BitSet();
    all.set(0, keys.size());
    return new Aggregate(this, List.copyOf(keys), List.of(all), List.of(calls))
        .firstColumns(keys.size() + calls.length);
  }

  /** Adds each row's position in its partition, from 1. */
  default Relation withRowNumber(List<? extends Expr> partition, List<SortKey> order) {
    return new Over(this, List.copyOf(partition), order, List.of(WindowCall.rowNumber()));
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  static List<Ref> numbered(List<Ref> columns) {
    return IntStream.range(0, columns.size()).mapToObj(i -> columns.get(i).at(i)).toList();
  }

  static List<Ref> named(List<Expr> values, List<String> names) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Ref(i, names.get(i), values.get(i).type()))
        .toList();
  }

  private static Ref column(Expr value) {
    return value instanceof Ref ref ? ref : new Ref(0, Ref.UNNAMED, value.type());
  }

  private static <T> T noted(T item, List<T> items) {
    items.add(item);
    return item;
  }
}
