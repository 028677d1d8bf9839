package dev.beamlab.library.sql.plan;

import static dev.beamlab.library.joins.Kind.INNER;
import static dev.beamlab.library.joins.Kind.LEFT;
import static dev.beamlab.library.sql.plan.Relation.concat;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Outer;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The distinct values that a subquery takes from the rows of an enclosing query. Binding the
 * subquery to them works it out for all of them at once, as in Neumann and Kemper's "Unnesting
 * Arbitrary Queries".
 *
 * @param keys the columns of {@code values}, as the enclosing query's rows have them
 * @param queries the numbers by which the subquery refers to those rows
 */
record Domain(Relation values, List<Ref> keys, Set<Integer> queries) {
  static Domain of(Relation outer, Set<Integer> queries, Relation subquery) {
    List<Ref> keys = taken(subquery, queries).map(Outer::column).distinct().toList();
    return new Domain(outer.groupBy(keys), keys, queries);
  }

  /** The columns of enclosing queries that a relation uses. */
  static Stream<Outer> taken(Relation relation, Set<Integer> queries) {
    return Stream.concat(
        relation.expressions().stream()
            .flatMap(expr -> expr.leaves(Outer.class))
            .filter(outer -> queries.contains(outer.query())),
        relation.inputs().stream().flatMap(input -> taken(input, queries)));
  }

  private boolean isUsedBy(Relation relation) {
    return taken(relation, queries).findAny().isPresent();
  }

  /** Its columns, where they start at a position. */
  private List<Ref> at(int start) {
    return values.columns().stream().map(column -> column.at(start + column.index())).toList();
  }

  /** That a bound relation's row is for this row of the enclosing query. */
  List<Expr> matches(int start) {
    return same(keys, at(start));
  }

  static List<Expr> same(List<Ref> left, List<Ref> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> Logic.SAME.of(left.get(i), right.get(i)))
        .toList();
  }

  private Expr resolve(Expr expr, List<Ref> columns) {
    return expr.mapLeaves(
        leaf ->
            leaf instanceof Outer outer && queries.contains(outer.query())
                ? columns.get(keys.indexOf(outer.column()))
                : leaf);
  }

  /** The relation's rows for each of the values, which are added as its last columns. */
  Relation bind(Relation relation) {
    if (keys.isEmpty()) {
      return relation;
    } else if (relation instanceof Relation.Literals one && one.isSingle()) {
      return values.select(concat(one.rows().get(0), values.columns()));
    } else if (!isUsedBy(relation)) {
      return new Relation.Join(INNER, relation, values, Expr.Constant.TRUE);
    } else if (relation instanceof Relation.Join join) {
      return bindJoin(join);
    } else if (relation instanceof Relation.Union union) {
      return new Relation.Union(
          union.parts().stream().map(this::bind).toList(),
          concat(union.columns(), at(union.width())));
    }
    int width = relation.inputs().get(0).width();
    List<Ref> own = at(width);
    Relation bound = relation.map(this::bind, expr -> resolve(expr, own));
    if (bound instanceof Relation.Project project) {
      return new Relation.Project(
          project.input(),
          concat(project.values(), own),
          concat(project.columns(), at(project.width())));
    } else if (bound instanceof Relation.Aggregate aggregate) {
      return bindAggregate(aggregate, own);
    } else if (bound instanceof Relation.Over over) {
      bound =
          new Relation.Over(
              over.input(), concat(own, over.partition()), over.order(), over.calls());
    } else if (bound instanceof Relation.Sort sort) {
      Relation numbered = sort.input().withRowNumber(own, sort.order());
      Ref position = numbered.columns().get(width + own.size());
      return numbered
          .where(
              List.of(
                  Logic.GREATER.of(position, new Expr.Constant(sort.from(), Type.BIGINT)),
                  Logic.AT_MOST.of(position, new Expr.Constant(sort.to(), Type.BIGINT))))
          .firstColumns(position.index());
    }
    return movedLast(bound, width);
  }

  /** With the domain's columns, which start at a position, after all the others. */
  private Relation movedLast(Relation bound, int start) {
    List<Ref> columns = new ArrayList<>(bound.columns());
    Collections.rotate(columns.subList(start, columns.size()), -keys.size());
    return bound.select(columns);
  }

  private Relation bindAggregate(Relation.Aggregate aggregate, List<Ref> own) {
    int groups = aggregate.keys().size();
    if (aggregate.hasTotal() && aggregate.sets().size() > 1) {
      throw new QueryException(
          "A subquery that uses its enclosing query's columns cannot have ROLLUP or CUBE.",
          "Take the totals in a subquery of their own, and join it.");
    }
    List<BitSet> sets = new ArrayList<>();
    for (BitSet set : aggregate.sets()) {
      sets.add((BitSet) set.clone());
      sets.get(sets.size() - 1).set(groups, groups + own.size());
    }
    Relation grouped =
        new Relation.Aggregate(
            aggregate.input(), concat(aggregate.keys(), own), sets, aggregate.calls());
    if (!aggregate.hasTotal()) {
      return movedLast(grouped, groups);
    }
    // A value that has no rows still has a total, in which a count is 0.
    Relation all =
        new Relation.Join(LEFT, values, grouped, Logic.AND.of(same(at(0), at(own.size()))));
    List<Expr> totals = new ArrayList<>();
    List<Ref> declared = aggregate.columns();
    for (Ref total : all.columns().subList(2 * own.size(), all.width())) {
      boolean counts = !declared.get(totals.size()).type().nullable();
      totals.add(counts ? Logic.COALESCE.of(total, Expr.Constant.of(0)) : total);
    }
    return all.select(concat(totals, at(0)));
  }

  private Relation bindJoin(Relation.Join join) {
    int left = join.left().width();
    int count = keys.size();
    boolean both = isUsedBy(join.right()) || join.kind().keepsRight;
    List<Ref> ours = at(left);
    List<Ref> theirs = at(left + count + join.right().width());
    Expr shifted = join.condition().mapRefs(ref -> ref.index() < left ? ref : ref.shifted(count));
    List<Expr> terms =
        concat(resolve(shifted, ours).terms(Logic.AND), both ? same(ours, theirs) : List.of());
    Relation bound =
        new Relation.Join(
            join.kind(),
            bind(join.left()),
            both ? bind(join.right()) : join.right(),
            Logic.AND.of(terms));
    List<Ref> all = bound.columns();
    List<Expr> columns =
        new ArrayList<>(
            concat(all.subList(0, left), all.subList(left + count, join.width() + count)));
    for (int i = 0; i < count; i++) {
      Ref key = ours.get(i);
      columns.add(join.kind().keepsRight ? Logic.COALESCE.of(key, theirs.get(i)) : key);
    }
    return bound.select(columns);
  }
}
