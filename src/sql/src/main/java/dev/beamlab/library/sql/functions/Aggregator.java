package dev.beamlab.library.sql.functions;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Type;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate.
 *
 * @param filter which rows it sees
 * @param order in which it sees them
 */
public record Aggregator(
    AggregateFunction function,
    List<Expr> arguments,
    Type type,
    boolean distinct,
    Expr filter,
    List<SortKey> order)
    implements Serializable {
  public static Aggregator of(String name, Expr... arguments) {
    return of(Functions.bind(name, List.of(arguments)), false, Expr.Constant.TRUE, List.of());
  }

  public static Aggregator of(
      Functions.Bound call, boolean distinct, Expr filter, List<SortKey> asked) {
    AggregateFunction function = (AggregateFunction) call.function();
    List<Expr> arguments = call.arguments();
    List<SortKey> order = new ArrayList<>();
    boolean byOther =
        function == AggregateFunction.ARG_MIN || function == AggregateFunction.ARG_MAX;
    if (byOther) {
      order.add(new SortKey(arguments.get(1), function == AggregateFunction.ARG_MAX, false));
    } else if (function == AggregateFunction.STRING_AGG
        || function == AggregateFunction.ARRAY_AGG) {
      order.addAll(asked);
    } else if (!function.folds()) {
      order.add(
          new SortKey(arguments.get(0), !asked.isEmpty() && asked.get(0).descending(), false));
    }
    if (distinct && !byOther && !order.stream().allMatch(key -> isOf(arguments.get(0), key))) {
      throw new QueryException(
          "With DISTINCT, " + function + " can be ordered only by its own argument.",
          "Take the distinct rows in a subquery first.");
    }
    // Ties go by the values, so that every run gives the same answer.
    if (distinct || (!function.folds() && arguments.get(0).type().isComparable())) {
      arguments.forEach(argument -> order.add(SortKey.ascending(argument)));
    }
    boolean counts = function == AggregateFunction.COUNT || function == AggregateFunction.COUNT_IF;
    boolean nullable =
        !filter.equals(Expr.Constant.TRUE)
            || (call.type().nullable() && function != AggregateFunction.ARRAY_AGG);
    Type type = call.type().withNullable(nullable && !counts);
    return new Aggregator(function, arguments, type, distinct, filter, List.copyOf(order));
  }

  private static boolean isOf(Expr argument, SortKey key) {
    return argument.equals(key.value()) || argument.columns().equals(key.value().columns());
  }

  /** Its type where there may be no rows. */
  public Type typeOverNothing() {
    return type.withNullable(result(new Tally()) == null);
  }

  /** Whether rows can be added to tallies in any order. */
  public boolean folds() {
    return function.folds() && !distinct;
  }

  public Aggregator map(UnaryOperator<Expr> change) {
    return new Aggregator(
        function,
        arguments.stream().map(change).toList(),
        type,
        distinct,
        change.apply(filter),
        order.stream().map(key -> key.map(change)).toList());
  }

  public void add(Tally tally, @Nullable Object[] row) {
    if (Boolean.TRUE.equals(filter.eval(row))) {
      Object first = arguments.isEmpty() ? "" : arguments.get(0).eval(row);
      function.add(tally, first, arguments.size() > 1 ? arguments.get(1).eval(row) : first);
    }
  }

  public @Nullable Object result(Tally tally) {
    return function.result(tally, type);
  }

  /** Whether the row counts, for one that does not fold. */
  public boolean takes(@Nullable Object[] row) {
    boolean takes = Boolean.TRUE.equals(filter.eval(row));
    for (int i = 0; takes && function != AggregateFunction.ARRAY_AGG && i < arguments.size(); i++) {
      takes = arguments.get(i).eval(row) != null;
    }
    return takes;
  }

  /**
   * Its value, for one that does not fold.
   *
   * @param rows those that it takes, in its order, and distinct if it is
   */
  public @Nullable Object ofSorted(List<Tuple> rows) {
    if (function.folds()) {
      Tally tally = new Tally();
      rows.forEach(row -> add(tally, row.values()));
      return result(tally);
    }
    List<@Nullable Object> values =
        new AbstractList<@Nullable Object>() {
          @Override
          public @Nullable Object get(int index) {
            return arguments.get(0).eval(rows.get(index).values());
          }

          @Override
          public int size() {
            return rows.size();
          }
        };
    boolean parameter = arguments.size() > 1 && !rows.isEmpty();
    return function.ofSorted(
        values, parameter ? arguments.get(1).eval(rows.get(0).values()) : null);
  }
}
