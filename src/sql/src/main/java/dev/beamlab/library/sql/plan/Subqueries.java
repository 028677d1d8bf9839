package dev.beamlab.library.sql.plan;

import static dev.beamlab.library.joins.Kind.ANTI;
import static dev.beamlab.library.joins.Kind.INNER;
import static dev.beamlab.library.joins.Kind.LEFT;
import static dev.beamlab.library.joins.Kind.SEMI;
import static dev.beamlab.library.sql.plan.Relation.concat;

import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Outer;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.functions.WindowCall;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Joins subqueries to the rows that they are asked about, and gives the expressions that stand for
 * them. The rows keep their own columns in front.
 */
public final class Subqueries {
  private static final Expr UNKNOWN = new Expr.Constant(null, Type.BOOLEAN.withNullable(true));
  private static final int OWN_QUERY = -1;

  private final Relation given;
  private final Set<Integer> queries;
  private Relation rows;

  /**
   * @param queries the numbers by which subqueries refer to these rows
   */
  public Subqueries(Relation rows, Set<Integer> queries) {
    this.given = rows;
    this.rows = rows;
    this.queries = new HashSet<>(queries);
    this.queries.add(OWN_QUERY);
  }

  public Relation rows() {
    return rows;
  }

  /** Gives a column that holds the value. */
  public Expr add(Expr value) {
    rows = rows.select(concat(rows.columns(), List.of(value)));
    return last();
  }

  /** Gives a column that holds the call's value. Calls in a row with one window share a sort. */
  public Expr over(List<Expr> partition, List<SortKey> order, WindowCall call) {
    rows =
        rows instanceof Relation.Over before
                && before.partition().equals(partition)
                && before.order().equals(order)
                && call.arguments().stream()
                    .allMatch(argument -> argument.columns().length() <= before.input().width())
            ? new Relation.Over(
                before.input(), partition, order, concat(before.calls(), List.of(call)))
            : new Relation.Over(rows, partition, order, List.of(call));
    return last();
  }

  private Ref last() {
    return rows.columns().get(rows.width() - 1);
  }

  public Expr scalar(Relation subquery) {
    Relation single =
        subquery.isSingle()
            ? subquery
            : subquery.groupBy(List.of(), Aggregator.of("$ONLY", subquery.columns().get(0)));
    return attach(single).get(0);
  }

  public Expr exists(Relation subquery) {
    Expr count = scalar(subquery.groupBy(List.of(), Aggregator.of("COUNT")));
    return Logic.COALESCE.of(Logic.GREATER.of(count, Expr.Constant.of(0)), Expr.Constant.FALSE);
  }

  /** True if a row equals the values; otherwise null if one might, and otherwise false. */
  public Expr in(List<Expr> values, Relation subquery) {
    List<Expr> widened = new ArrayList<>();
    for (Ref column : subquery.columns()) {
      widened.add(
          Functions.bind("=", List.of(values.get(column.index()), column)).arguments().get(1));
    }
    Relation distinct = subquery.groupBy(widened);
    List<Ref> found = join(LEFT, distinct, columns -> equal(values, columns));
    Expr missing = Logic.IS_NULL.of(found.get(0));
    if (concat(values, widened).stream().noneMatch(value -> value.type().nullable())) {
      return Logic.NOT.of(missing);
    } else if (values.size() == 1) {
      return Logic.IF.of(missing, doubt(values.get(0), subquery), Expr.Constant.TRUE);
    }
    List<Expr> outer =
        values.stream().map(v -> v.mapRefs(ref -> new Outer(OWN_QUERY, ref))).toList();
    Expr might = Logic.IS_NULL.of(Logic.AND.of(equal(outer, distinct.columns())));
    Expr doubt = Logic.IF.of(exists(distinct.where(List.of(might))), UNKNOWN, Expr.Constant.FALSE);
    return Logic.IF.of(missing, doubt, Expr.Constant.TRUE);
  }

  /** {@code value < SOME (subquery)} and the like, but for {@code =}. */
  public Expr some(Logic comparison, Expr value, Relation subquery) {
    Ref column = subquery.columns().get(0);
    List<Ref> ends =
        attach(
            subquery.groupBy(
                List.of(), Aggregator.of("MIN", column), Aggregator.of("MAX", column)));
    Expr holds = Logic.OR.of(comparison.of(value, ends.get(0)), comparison.of(value, ends.get(1)));
    return Logic.IF.of(holds, Expr.Constant.TRUE, doubt(value, subquery));
  }

  /** What comparing with each row comes to if none gives true. */
  private Expr doubt(Expr value, Relation subquery) {
    Aggregator hasNull = Aggregator.of("BOOL_OR", Logic.IS_NULL.of(subquery.columns().get(0)));
    Expr nullIfEmpty = attach(subquery.groupBy(List.of(), hasNull)).get(0);
    Expr unknown =
        Logic.IF.of(
            Logic.IS_NULL.of(value), Logic.NOT.of(Logic.IS_NULL.of(nullIfEmpty)), nullIfEmpty);
    return Logic.IF.of(unknown, UNKNOWN, Expr.Constant.FALSE);
  }

  /**
   * Keeps the rows for which the subquery has a row, or those for which it has none.
   *
   * @param values what that row must start with
   */
  public void keep(boolean matched, List<Expr> values, Relation subquery) {
    // What is compared at the top of the subquery becomes the condition, and needs no domain.
    List<Expr> terms = new ArrayList<>();
    List<? extends Expr> outputs = subquery.columns();
    Relation core = subquery;
    while (Domain.taken(core, queries).findAny().isPresent()
        && (core instanceof Relation.Filter || core instanceof Relation.Project)) {
      if (core instanceof Relation.Project project) {
        terms.replaceAll(term -> term.over(project.values()));
        outputs = outputs.stream().map(output -> output.over(project.values())).toList();
      } else {
        terms.addAll(0, core.expressions().get(0).terms(Logic.AND));
      }
      core = core.inputs().get(0);
    }
    int width = rows.width();
    UnaryOperator<Expr> beside =
        expr ->
            expr.shifted(width)
                .mapLeaves(
                    leaf ->
                        leaf instanceof Outer outer && queries.contains(outer.query())
                            ? outer.column()
                            : leaf);
    List<Expr> condition =
        concat(
            terms.stream().map(beside).toList(),
            equal(values, outputs.stream().map(beside).toList()));
    var unused = join(matched ? SEMI : ANTI, core, columns -> condition);
  }

  /** A join in which the right side may use the columns of each row on the left. */
  public Relation lateral(Relation right, boolean keepsLeft) {
    int width = rows.width();
    if (!keepsLeft && isOfOneRow(right)) {
      // Each row can be its own domain, with no shuffle.
      List<Ref> columns = rows.columns();
      Relation bound = new Domain(rows, columns, queries).bind(right);
      List<Ref> all = bound.columns();
      return bound.select(
          concat(all.subList(right.width(), all.size()), all.subList(0, right.width())));
    }
    var unused = join(keepsLeft ? LEFT : INNER, right, columns -> List.of());
    return rows.firstColumns(width + right.width());
  }

  private static boolean isOfOneRow(Relation relation) {
    return (relation instanceof Relation.Project
            || relation instanceof Relation.Filter
            || relation instanceof Relation.Unnest)
        ? isOfOneRow(relation.inputs().get(0))
        : relation instanceof Relation.Literals && relation.isSingle();
  }

  private static List<Expr> equal(List<Expr> values, List<? extends Expr> columns) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> Logic.EQUAL.of(values.get(i), columns.get(i)))
        .toList();
  }

  private List<Ref> attach(Relation single) {
    return join(LEFT, single, columns -> List.of());
  }

  /** Gives the subquery's columns in the joined rows. */
  private List<Ref> join(
      dev.beamlab.library.joins.Kind kind,
      Relation subquery,
      Function<List<Ref>, List<Expr>> condition) {
    int width = rows.width();
    int own = given.width();
    boolean ofGiven =
        Domain.taken(subquery, queries).allMatch(outer -> outer.column().index() < own);
    Domain domain = Domain.of(ofGiven ? given : rows, queries, subquery);
    List<Ref> columns =
        subquery.columns().stream().map(c -> c.at(width + c.index()).nullable()).toList();
    List<Expr> terms = concat(condition.apply(columns), domain.matches(width + columns.size()));
    rows = new Relation.Join(kind, rows, domain.bind(subquery), Logic.AND.of(terms));
    return columns;
  }
}
