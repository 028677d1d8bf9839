package dev.beamlab.library.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.AggregateFunction;
import dev.beamlab.library.sql.functions.Aggregator;
import dev.beamlab.library.sql.functions.ArrayFunction;
import dev.beamlab.library.sql.functions.Cast;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.functions.Listed;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.functions.SortKey;
import dev.beamlab.library.sql.functions.TimeFunction;
import dev.beamlab.library.sql.functions.WindowCall;
import dev.beamlab.library.sql.functions.WindowCall.Edge;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.plan.Subqueries;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/**
 * Turns Calcite's expressions over some rows into ours. A subquery or a call with OVER adds columns
 * to the rows. An operator that is not listed here is refused.
 */
final class Expressions {
  private static final Map<SqlKind, Logic> LOGIC =
      Map.of(
          SqlKind.EQUALS, Logic.EQUAL,
          SqlKind.NOT_EQUALS, Logic.UNEQUAL,
          SqlKind.LESS_THAN, Logic.LESS,
          SqlKind.LESS_THAN_OR_EQUAL, Logic.AT_MOST,
          SqlKind.GREATER_THAN, Logic.GREATER,
          SqlKind.GREATER_THAN_OR_EQUAL, Logic.AT_LEAST,
          SqlKind.AND, Logic.AND,
          SqlKind.OR, Logic.OR,
          SqlKind.NOT, Logic.NOT,
          SqlKind.COALESCE, Logic.COALESCE);

  private final Algebra algebra;
  private final List<Ref> columns;
  private final Subqueries subqueries;
  private final Map<RexNode, Expr> added = new HashMap<>();

  Expressions(Algebra algebra, Relation rows, Set<Integer> queries) {
    this.algebra = algebra;
    this.columns = rows.columns();
    this.subqueries = new Subqueries(rows, queries);
  }

  Relation rows() {
    return subqueries.rows();
  }

  List<Expr> convert(List<RexNode> nodes) {
    return nodes.stream().map(this::convert).toList();
  }

  /** A term of WHERE, for which null is as good as false. */
  Expr condition(RexNode term) {
    RexNode inner = term.isA(SqlKind.NOT) ? ((RexCall) term).operands.get(0) : term;
    if (inner instanceof RexSubQuery query && (query.isA(SqlKind.EXISTS) || term.isA(SqlKind.IN))) {
      subqueries.keep(!term.isA(SqlKind.NOT), convert(query.operands), algebra.convert(query.rel));
      return Expr.Constant.TRUE;
    }
    return convert(term);
  }

  Expr convert(RexNode node) {
    if (node instanceof RexInputRef ref) {
      return columns.get(ref.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return literal(literal);
    } else if (node instanceof RexFieldAccess access) {
      return access.getReferenceExpr() instanceof RexCorrelVariable row
          ? algebra.outer(row, access.getField())
          : ArrayFunction.field(convert(access.getReferenceExpr()), access.getField().getIndex());
    } else if (node instanceof RexSubQuery || node instanceof RexOver) {
      Expr known = added.get(node);
      if (known == null) {
        known = node instanceof RexOver over ? over(over) : subquery((RexSubQuery) node);
        added.put(node, known);
      }
      return known;
    } else if (node instanceof RexCall call) {
      return call(call);
    }
    throw Refusals.of(node.getKind().name());
  }

  private Expr call(RexCall call) {
    List<Expr> operands = convert(call.operands);
    Logic logic = LOGIC.get(call.getKind());
    if (makesWindows(call)) {
      throw new QueryException(
          call.op.getName() + " belongs in GROUP BY.",
          "Group by it with the same arguments, or use DATE_TRUNC.");
    } else if (call.op instanceof Operators.Scalar ours) {
      return ours.make.apply(operands);
    } else if (logic != null) {
      return logic.of(operands);
    }
    return switch (call.getKind()) {
      case CAST -> coerced(operands.get(0), Types.from(call.type));
      case IS_NULL -> Logic.IS_NULL.of(operands);
      case IS_NOT_NULL -> Logic.NOT.of(Logic.IS_NULL.of(operands));
      case IS_TRUE -> Logic.SAME.of(operands.get(0), Expr.Constant.TRUE);
      case IS_FALSE -> Logic.SAME.of(operands.get(0), Expr.Constant.FALSE);
      case IS_NOT_TRUE -> Logic.NOT.of(Logic.SAME.of(operands.get(0), Expr.Constant.TRUE));
      case IS_NOT_FALSE -> Logic.NOT.of(Logic.SAME.of(operands.get(0), Expr.Constant.FALSE));
      case IS_NOT_DISTINCT_FROM -> Logic.SAME.of(operands);
      // Calcite works out GROUPING with these, for sets that repeat.
      case PLUS, TIMES -> Functions.call(call.op.getName(), operands);
      case ITEM -> ArrayFunction.item(operands.get(0), operands.get(1));
      case CASE -> {
        Expr rest = operands.get(operands.size() - 1);
        for (int i = operands.size() - 3; i >= 0; i -= 2) {
          rest = Logic.IF.of(operands.get(i), operands.get(i + 1), rest);
        }
        yield rest;
      }
      default -> throw Refusals.of(call.op.getName());
    };
  }

  /** A cast that Calcite added. Each of our operators widens values itself, so most are dropped. */
  private static Expr coerced(Expr value, Type to) {
    Type from = value.type();
    if (from.kind() == Kind.NULL) {
      return new Expr.Constant(null, to);
    } else if (from.kind() == to.kind() || from.common(to) != null) {
      return value;
    } else if (value instanceof Expr.Constant text && from.kind() == Kind.VARCHAR) {
      return Cast.read(text, to.kind());
    }
    throw new QueryException(
        "%s is %s, and stands beside %s."
            .formatted(value instanceof Ref column ? column.name() : "A value", from, to),
        "Use CAST, or put text in single quotes.");
  }

  static Expr literal(RexLiteral literal) {
    Type type = Types.from(literal.getType());
    if (literal.isNull()) {
      return new Expr.Constant(null, type);
    }
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> literal.getValueAs(Boolean.class);
          case INTEGER, BIGINT, MONTHS -> literal.getValueAs(Long.class);
          case DECIMAL -> literal.getValueAs(BigDecimal.class);
          case DOUBLE -> literal.getValueAs(Double.class);
          case VARCHAR -> literal.getValueAs(String.class);
          case VARBINARY -> literal.getValueAs(byte[].class);
          case DAYS, INTERVAL -> Duration.ofMillis(requireNonNull(literal.getValueAs(Long.class)));
          default -> throw Refusals.of("This literal of type " + type);
        };
    return new Expr.Constant(value, type.withNullable(false));
  }

  /** A number of rows. */
  static long count(RexNode node) {
    BigDecimal count =
        node instanceof RexLiteral literal ? literal.getValueAs(BigDecimal.class) : null;
    if (count == null || count.signum() < 0 || count.stripTrailingZeros().scale() > 0) {
      throw new QueryException(
          "A number of rows must be a whole number.", "Write it in the query.");
    }
    return count.min(BigDecimal.valueOf(Edge.UNBOUNDED)).longValue();
  }

  static boolean makesWindows(RexCall call) {
    return Functions.named(call.op.getName()).stream()
        .anyMatch(function -> function instanceof TimeFunction time && time.makesWindows());
  }

  /** TUMBLE or the like, of a time that is a column by now. */
  Expr window(RexCall call, Ref time) {
    List<Expr> lengths = convert(call.operands.subList(1, call.operands.size()));
    return Functions.call(call.op.getName(), Relation.concat(List.of(time), lengths));
  }

  private Expr subquery(RexSubQuery query) {
    List<Expr> values = convert(query.operands);
    Relation rows = algebra.convert(query.rel);
    if (query.op instanceof SqlQuantifyOperator quantified && values.size() == 1) {
      boolean all = quantified.kind == SqlKind.ALL;
      SqlKind kind = all ? quantified.comparisonKind.negateNullSafe() : quantified.comparisonKind;
      Expr some =
          kind == SqlKind.EQUALS
              ? subqueries.in(values, rows)
              : subqueries.some(requireNonNull(LOGIC.get(kind)), values.get(0), rows);
      return all ? Logic.NOT.of(some) : some;
    }
    return switch (query.getKind()) {
      case SCALAR_QUERY -> subqueries.scalar(rows);
      case EXISTS -> subqueries.exists(rows);
      case IN -> subqueries.in(values, rows);
      default -> throw Refusals.of(query.op.getName() + " with this subquery");
    };
  }

  private Expr over(RexOver over) {
    RexWindow window = over.getWindow();
    List<Expr> partition = window.partitionKeys.stream().map(this::column).toList();
    partition.forEach(Logic::checkComparable);
    List<SortKey> order =
        window.orderKeys.stream()
            .map(
                key ->
                    Algebra.sortKey(column(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    String name = over.op instanceof Operators.Aggregate ours ? ours.function : over.op.getName();
    if (Functions.named(name).isEmpty()) {
      throw Refusals.of(name + " with OVER");
    }
    Functions.Bound bound = Functions.bind(name, over.operands.stream().map(this::column).toList());
    Type type =
        bound.function() instanceof AggregateFunction
            ? Aggregator.of(bound, over.isDistinct(), Expr.Constant.TRUE, List.of())
                .typeOverNothing()
            : bound.type();
    WindowCall call =
        new WindowCall(
            bound.function(),
            bound.arguments(),
            type,
            over.isDistinct(),
            over.op instanceof Operators.Aggregate ours && ours.ignoresNulls,
            window.isRows(),
            edge(window.getLowerBound(), window.isRows(), order),
            edge(window.getUpperBound(), window.isRows(), order),
            switch (window.getExclude()) {
              case EXCLUDE_NO_OTHER -> WindowCall.Exclusion.NOTHING;
              case EXCLUDE_CURRENT_ROW -> WindowCall.Exclusion.CURRENT_ROW;
              case EXCLUDE_GROUP -> WindowCall.Exclusion.GROUP;
              case EXCLUDE_TIES -> WindowCall.Exclusion.TIES;
            });
    return subqueries.over(partition, order, call);
  }

  /** Worked out once for each row, before the rows are sorted. */
  private Expr column(RexNode node) {
    Expr value = added.containsKey(node) ? added.get(node) : convert(node);
    if (value instanceof Expr.Call) {
      value = subqueries.add(value);
      added.put(node, value);
    }
    return value;
  }

  private Edge edge(RexWindowBound bound, boolean inRows, List<SortKey> order) {
    int sign = bound.isPreceding() ? -1 : 1;
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return new Edge(bound.isUnbounded() ? sign * Edge.UNBOUNDED : 0);
    } else if (inRows) {
      return new Edge(sign * count(offset));
    } else if (order.size() != 1) {
      throw new QueryException("RANGE with a distance needs one key in ORDER BY.", "Use ROWS.");
    }
    SortKey key = order.get(0);
    Expr distance = convert(offset);
    var unused = Listed.constant(distance, "The distance in RANGE");
    // An edge may lie beyond the largest value of the key's own type.
    Expr from =
        key.value().type().kind().isWhole() ? Cast.widen(key.value(), Kind.DECIMAL) : key.value();
    Expr target =
        Functions.call(bound.isPreceding() == key.descending() ? "+" : "-", from, distance);
    return new Edge(0, target, key.map(value -> Cast.widen(value, target.type().kind())));
  }
}
