package dev.beamlab.library.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.AggregateFunction;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.ArrayFunction;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.plan.SetOperations;
import dev.beamlab.library.sql.plan.Subqueries;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns Calcite's relational operators into ours. One that is not listed here is refused. */
final class Algebra {
  private final Map<String, List<Ref>> tables;

  /** The rows that each enclosing query offers its subqueries, as Calcite has them and as we do. */
  private final Map<Integer, Map.Entry<RelDataType, List<Ref>>> enclosing = new HashMap<>();

  Algebra(Map<String, List<Ref>> tables) {
    this.tables = tables;
  }

  Relation convert(RelNode node) {
    if (node instanceof TableScan scan) {
      String name = scan.getTable().getQualifiedName().get(0);
      return new Relation.Scan(name, requireNonNull(tables.get(name)));
    } else if (node instanceof LogicalValues values) {
      return literals(values);
    } else if (node instanceof Filter filter) {
      return filter(convert(filter.getInput()), filter.getInput(), filter, filter.getCondition());
    } else if (node instanceof Project project) {
      return project(project, project.getProjects());
    } else if (node instanceof LogicalJoin join) {
      return join(join);
    } else if (node instanceof Correlate join) {
      Relation left = convert(join.getLeft());
      Subqueries lateral = new Subqueries(left, offer(join, join.getLeft(), left));
      return lateral.lateral(convert(join.getRight()), join.getJoinType() == JoinRelType.LEFT);
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (node instanceof Sort sort) {
      return sort(sort);
    } else if (node instanceof SetOp set) {
      List<Relation> parts = set.getInputs().stream().map(this::convert).toList();
      return set.kind == SqlKind.UNION
          ? SetOperations.union(parts, set.all)
          : SetOperations.filter(parts, set.kind == SqlKind.INTERSECT, set.all);
    } else if (node instanceof Uncollect unnest) {
      return unnest(unnest);
    }
    throw Refusals.of(node.getRelTypeName().replace("Logical", "").toUpperCase(Locale.ROOT));
  }

  private Set<Integer> offer(RelNode node, RelNode input, Relation rows) {
    Set<Integer> queries = new HashSet<>();
    node.getVariablesSet().forEach(id -> queries.add(id.getId()));
    queries.forEach(id -> enclosing.put(id, Map.entry(input.getRowType(), rows.columns())));
    return queries;
  }

  /** A column of an enclosing query, if Calcite's account of it holds together. */
  Expr outer(RexCorrelVariable row, RelDataTypeField field) {
    var offered = enclosing.get(row.id.getId());
    if (offered == null || !isOf(offered.getKey(), row.getType(), field)) {
      throw new QueryException(
          "A subquery cannot use the column " + field.getName() + " of its enclosing query there.",
          "Put the enclosing query's rows in a WITH, and select from that.");
    }
    return new Expr.Outer(row.id.getId(), offered.getValue().get(field.getIndex()));
  }

  /** The rows of a join are numbered in more than one way where names repeat: id, id0, id1. */
  private static boolean isOf(RelDataType rows, RelDataType believed, RelDataTypeField field) {
    int index = field.getIndex();
    return (index < rows.getFieldCount() && rows.getFieldNames().get(index).equals(field.getName()))
        || stems(rows).equals(stems(believed));
  }

  private static List<String> stems(RelDataType row) {
    return row.getFieldNames().stream().map(name -> name.replaceFirst("\\d+$", "")).toList();
  }

  private Relation literals(LogicalValues values) {
    List<Relation> rows = new ArrayList<>();
    for (List<RexLiteral> row : values.getTuples()) {
      rows.add(Relation.Literals.ONE_ROW.select(row.stream().map(Expressions::literal).toList()));
    }
    if (rows.isEmpty()) {
      List<Expr> nulls =
          values.getRowType().getFieldList().stream()
              .<Expr>map(field -> new Expr.Constant(null, Types.from(field.getType())))
              .toList();
      return Relation.Literals.ONE_ROW.select(nulls).where(List.of(Expr.Constant.FALSE));
    }
    return SetOperations.union(rows, true);
  }

  /** The plain conditions go first, so that subqueries are asked about fewer rows. */
  private Relation filter(Relation input, RelNode typed, RelNode node, RexNode condition) {
    Map<Boolean, List<RexNode>> terms =
        RelOptUtil.conjunctions(condition).stream()
            .collect(Collectors.partitioningBy(term -> RexUtil.SubQueryFinder.find(term) == null));
    Set<Integer> queries = offer(node, typed, input);
    Expressions plain = new Expressions(this, input, queries);
    Relation kept = input.where(plain.convert(requireNonNull(terms.get(true))));
    Expressions nested = new Expressions(this, kept, queries);
    List<Expr> conditions =
        requireNonNull(terms.get(false)).stream().map(nested::condition).toList();
    return nested.rows().where(conditions).firstColumns(input.width());
  }

  private Relation project(Project project, List<RexNode> selected) {
    Relation input = convert(project.getInput());
    Expressions expressions =
        new Expressions(this, input, offer(project, project.getInput(), input));
    List<Expr> values = expressions.convert(selected);
    return new Relation.Project(
        expressions.rows(), values, Relation.named(values, project.getRowType().getFieldNames()));
  }

  private Relation join(LogicalJoin join) {
    var kind =
        switch (join.getJoinType()) {
          case INNER -> dev.beamlab.library.joins.Kind.INNER;
          case LEFT -> dev.beamlab.library.joins.Kind.LEFT;
          case RIGHT -> dev.beamlab.library.joins.Kind.RIGHT;
          case FULL -> dev.beamlab.library.joins.Kind.OUTER;
          default -> throw Refusals.of(join.getJoinType() + " JOIN");
        };
    Relation left = convert(join.getLeft());
    Relation right = convert(join.getRight());
    Relation pairs =
        new Relation.Join(dev.beamlab.library.joins.Kind.INNER, left, right, Expr.Constant.TRUE);
    RexSubQuery subquery = RexUtil.SubQueryFinder.find(join.getCondition());
    if (subquery == null) {
      Expr condition = new Expressions(this, pairs, Set.of()).convert(join.getCondition());
      return new Relation.Join(kind, left, right, condition);
    } else if (join.getJoinType() != JoinRelType.INNER) {
      throw new QueryException(
          "A subquery cannot stand in the ON of an outer join.",
          "Filter that table in a subquery of its own before the join.");
    }
    return filter(pairs, join, join, join.getCondition());
  }

  private Relation aggregate(Aggregate aggregate) {
    List<Integer> grouped = aggregate.getGroupSet().asList();
    Map<Integer, RexCall> windows = new HashMap<>();
    Relation input;
    if (aggregate.getInput() instanceof Project project) {
      List<RexNode> selected = new ArrayList<>(project.getProjects());
      for (int key : grouped) {
        if (selected.get(key) instanceof RexCall call && Expressions.makesWindows(call)) {
          windows.put(key, call);
          selected.set(key, call.operands.get(0));
        }
      }
      input = project(project, selected);
    } else {
      input = convert(aggregate.getInput());
    }
    if (windows.size() > 1 || (!windows.isEmpty() && aggregate.getGroupSets().size() > 1)) {
      throw new QueryException(
          "GROUP BY takes one TUMBLE, HOP or SESSION, and no ROLLUP or CUBE beside it.",
          "Use DATE_TRUNC for the others.");
    }
    List<Ref> columns = input.columns();
    List<Expr> keys = new ArrayList<>();
    for (int key : grouped) {
      RexCall window = windows.get(key);
      Logic.checkComparable(columns.get(key));
      keys.add(
          window == null
              ? columns.get(key)
              : new Expressions(this, input, Set.of()).window(window, columns.get(key)));
    }
    List<BitSet> sets = new ArrayList<>();
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      sets.add(new BitSet());
      set.forEach(key -> sets.get(sets.size() - 1).set(grouped.indexOf(key)));
    }
    // A percentile's fraction and a separator must be seen to be constants.
    List<Expr> known = new ArrayList<>(columns);
    if (input instanceof Relation.Project project) {
      known.replaceAll(
          column -> column.over(project.values()) instanceof Expr.Constant c ? c : column);
    }
    List<Aggregator> calls =
        aggregate.getAggCallList().stream()
            .filter(call -> !isGrouping(call))
            .map(call -> aggregator(call, columns, known))
            .toList();
    Relation result = new Relation.Aggregate(input, keys, sets, calls);
    List<Ref> made = result.columns();
    List<Expr> values = new ArrayList<>(made.subList(0, keys.size()));
    int next = keys.size();
    for (AggregateCall call : aggregate.getAggCallList()) {
      values.add(
          isGrouping(call)
              ? grouping(call, aggregate, made.get(made.size() - 1))
              : made.get(next++));
    }
    return result.select(values);
  }

  private static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  /** A bit for each argument, which is set where the row is a total over it. */
  private static Expr grouping(AggregateCall call, Aggregate aggregate, Ref position) {
    List<Expr> masks = new ArrayList<>();
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      long mask = 0;
      for (int key : call.getArgList()) {
        mask = mask * 2 + (set.get(key) ? 0 : 1);
      }
      masks.add(new Expr.Constant(mask, Type.BIGINT));
    }
    Expr index = Functions.call("+", position, Expr.Constant.of(1));
    return Logic.COALESCE.of(
        ArrayFunction.item(Functions.call("ARRAY", masks), index), masks.get(0));
  }

  private static Aggregator aggregator(AggregateCall call, List<Ref> columns, List<Expr> known) {
    String name = call.getAggregation().getName();
    if (call.distinctKeys != null
        || !call.rexList.isEmpty()
        || Functions.named(name).stream().noneMatch(AggregateFunction.class::isInstance)) {
      throw Refusals.of(name + " in this form");
    }
    return Aggregator.of(
        Functions.bind(name, call.getArgList().stream().map(known::get).toList()),
        call.isDistinct(),
        call.hasFilter() ? columns.get(call.filterArg) : Expr.Constant.TRUE,
        order(call.getCollation(), known));
  }

  private static List<SortKey> order(RelCollation order, List<? extends Expr> columns) {
    return order.getFieldCollations().stream()
        .map(key -> sortKey(columns.get(key.getFieldIndex()), key.direction, key.nullDirection))
        .toList();
  }

  static SortKey sortKey(
      Expr value, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    boolean unsaid = nulls == RelFieldCollation.NullDirection.UNSPECIFIED;
    return new SortKey(
        value,
        direction.isDescending(),
        unsaid ? direction.isDescending() : nulls == RelFieldCollation.NullDirection.FIRST);
  }

  private Relation sort(Sort sort) {
    Relation input = convert(sort.getInput());
    long from = sort.offset == null ? 0 : Expressions.count(sort.offset);
    long to = sort.fetch == null ? Long.MAX_VALUE : from + Expressions.count(sort.fetch);
    return new Relation.Sort(input, order(sort.getCollation(), input.columns()), from, to);
  }

  /** An array of rows gives a column for each field. */
  private Relation unnest(Uncollect unnest) {
    Relation input = convert(unnest.getInput());
    if (input.width() != 1) {
      throw new QueryException(
          "UNNEST takes one array.", "Use WITH ORDINALITY, and other[position].");
    }
    Relation items = new Relation.Unnest(input, input.columns().get(0));
    List<Expr> values = new ArrayList<>(items.columns().subList(1, items.width() - 1));
    int wanted = unnest.getRowType().getFieldCount() - (unnest.withOrdinality ? 1 : 0);
    Expr first = values.get(0);
    if (values.size() == 1 && first.type().kind() == Kind.ROW) {
      values.clear();
      IntStream.range(0, wanted).forEach(i -> values.add(ArrayFunction.field(first, i)));
    }
    values.addAll(
        items.columns().subList(items.width() - (unnest.withOrdinality ? 1 : 0), items.width()));
    return new Relation.Project(
        items, values, Relation.named(values, unnest.getRowType().getFieldNames()));
  }
}
