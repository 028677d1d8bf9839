package dev.beamlab.library.sql.calcite;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.functions.Cast;
import dev.beamlab.library.sql.functions.DatePart;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.functions.Unit;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.values.Conversion;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Texts;
import dev.beamlab.library.sql.values.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Puts one of {@link Operators} in place of each operator and function that the parser chose. */
final class Rewriter {
  /** What may stand round a key of ORDER BY. */
  static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  /** When the query was applied, in UTC; null if it reads a stream. */
  private final @Nullable LocalDateTime now;

  Rewriter(@Nullable LocalDateTime now) {
    this.now = now;
  }

  /** Changes one node. Its operands come later. */
  SqlNode rewrite(SqlNode node) {
    if (node instanceof SqlUnknownLiteral typed) {
      Conversion target = Conversion.named(typed.tag, -1, -1);
      var unused =
          Cast.read(
              new Expr.Constant(typed.getValue(), Type.of(Kind.VARCHAR)), target.type().kind());
      return cast(target, text(typed.getValue()));
    } else if (node instanceof SqlDynamicParam) {
      throw new QueryException("A query cannot have parameters.", "Write the value in the query.");
    } else if (node instanceof SqlWithItem item && item.recursive.booleanValue()) {
      throw Refusals.of("RECURSIVE");
    } else if (node instanceof SqlIdentifier name
        && name.isSimple()
        && !name.isComponentQuoted(0)) {
      return Objects.requireNonNullElse(clock(name.getSimple().toUpperCase(Locale.ROOT)), node);
    }
    return node instanceof SqlCall call && !Operators.isOurs(call.getOperator())
        ? rewrite(call)
        : node;
  }

  private SqlNode rewrite(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    return switch (call.getKind()) {
      case PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX -> call(name, operands);
      case PLUS_PREFIX -> rewrite(operands.get(0));
      case IS_NOT_DISTINCT_FROM -> call("$SAME", operands);
      case IS_DISTINCT_FROM -> not(call("$SAME", operands));
      case ARRAY_VALUE_CONSTRUCTOR -> call("ARRAY", operands);
      case LIKE ->
          name.startsWith("NOT ") ? not(call(name.substring(4), operands)) : call(name, operands);
      case CAST, SAFE_CAST -> cast(call, operands.get(0));
      case ITEM ->
          operands.get(1) instanceof SqlCall cast && isCastMark(cast)
              ? cast(cast, operands.get(0))
              : call;
      case TRIM -> {
        SqlTrimFunction.Flag side =
            ((SqlLiteral) operands.get(0)).getValueAs(SqlTrimFunction.Flag.class);
        String function = side.getLeft() == 0 ? "RTRIM" : side.getRight() == 0 ? "LTRIM" : "TRIM";
        yield call(function, operands.get(2), operands.get(1));
      }
      case POSITION ->
          operands.size() == 2 ? call("STRPOS", operands.get(1), operands.get(0)) : call;
      case EXTRACT -> part(operands.get(0), operands.get(1));
      case COLLECTION_TABLE -> throw Refusals.of("TABLE(...)");

      case INTERVAL -> times(operands.get(0), operands.get(1));
      case SELECT -> {
        // Calcite takes no bare subquery for a condition there.
        SqlNode having = ((SqlSelect) call).getHaving();
        if (having != null && having.isA(SqlKind.QUERY)) {
          ((SqlSelect) call).setHaving(SqlStdOperatorTable.IS_TRUE.createCall(NOWHERE, having));
        }
        yield call;
      }
      case FILTER -> filtered(call);
      case IN, NOT_IN -> listed(call);
      case WITHIN_GROUP -> ordered(call.operand(0), call.operand(1));
      case IGNORE_NULLS, RESPECT_NULLS -> {
        if (!(rewrite(operands.get(0)) instanceof SqlCall inner)
            || !inner.getOperator().requiresOver()
            || inner.operandCount() == 0) {
          throw new QueryException(
              name + " is for LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE.", "Leave it out.");
        }
        boolean ignore = call.getKind() == SqlKind.IGNORE_NULLS;
        yield ignore
            ? new Operators.Aggregate(inner.getOperator().getName(), true)
                .createCall(NOWHERE, inner.getOperandList())
            : inner;
      }
      case OVER -> {
        SqlKind inner = rewrite(operands.get(0)).getKind();
        if (inner == SqlKind.FILTER || inner == SqlKind.WITHIN_GROUP) {
          throw new QueryException(
              "With OVER, an aggregate cannot have an order of its own, nor ARRAY_AGG a FILTER.",
              "Order the window, and use QUANTILE_CONT(x, 0.9) for a percentile.");
        }
        yield call;
      }
      default ->
          call.getOperator() instanceof SqlFunction || name.equals("||")
              ? function(name, call)
              : call;
    };
  }

  private SqlNode function(String name, SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    int count = operands.size();
    SqlNode last = count == 0 ? call : operands.get(count - 1);
    SqlNode clock = count == 0 ? clock(name) : null;
    if (clock != null) {
      return clock;
    } else if (name.equals("COUNT") || name.equals("GROUPING")) {
      return call;
    } else if (last instanceof SqlNodeList order) {
      return ordered(quantified(name, call, operands.subList(0, count - 1)), order);
    } else if (name.equals("DATE") && count == 1) {
      return cast(Conversion.to(Kind.DATE), last);
    } else if (name.equals("DATE_PART") && count == 2) {
      return part(operands.get(0), last);
    } else if (name.equals("FLOOR") && last instanceof SqlIntervalQualifier) {
      return call("DATE_TRUNC", text(unit(last)), operands.get(0));
    } else if (name.equals("TIMESTAMPADD") && count == 3) {
      return call("+", last, times(operands.get(1), operands.get(0)));
    } else if (name.equals("TIMESTAMPDIFF") && count == 3) {
      return call(name, text(unit(operands.get(0))), operands.get(1), last);
    } else if (name.equals("SESSION_END") && count == 2) {
      return call("+", call("MAX", operands.get(0)), last);
    } else if (name.matches("(TUMBLE|HOP|SESSION)_(START|END)")) {
      SqlNode start = call(name.substring(0, name.indexOf('_')), operands);
      return name.endsWith("START") ? start : call("+", start, last);
    } else if (Functions.named(name).isEmpty() || last instanceof SqlIntervalQualifier) {
      throw Refusals.function(name);
    }
    return quantified(name, call, operands);
  }

  private @Nullable SqlNode clock(String name) {
    if (!name.matches("NOW|CURRENT_(DATE|TIMESTAMP)|LOCALTIMESTAMP")) {
      return null;
    } else if (now == null) {
      throw new QueryException(
          "On a stream, " + name + " would stay at the time when the query was applied.",
          "Use a column that holds the time.");
    }
    return cast(
        Conversion.to(name.endsWith("DATE") ? Kind.DATE : Kind.TIMESTAMP), text(Texts.of(now)));
  }

  /** The aggregate skips nulls, and a CASE keeps its argument from rows that are filtered out. */
  private SqlNode filtered(SqlCall call) {
    SqlNode whole = rewrite(call.<SqlNode>operand(0));
    if (whole.getKind() == SqlKind.WITHIN_GROUP || isCallOf("ARRAY_AGG", whole)) {
      return SqlStdOperatorTable.FILTER.createCall(
          call.getParserPosition(), whole, call.operand(1));
    }
    if (!(whole instanceof SqlCall aggregate)
        || aggregate.operandCount() == 0
        || aggregate.getOperator().requiresOver()
        || !(aggregate.getOperator().isAggregator() || isCallOf("COUNT", aggregate))) {
      throw new QueryException("FILTER must follow an aggregate.", "Use WHERE or CASE.");
    }
    List<SqlNode> operands = new ArrayList<>(aggregate.getOperandList());
    SqlNode value =
        operands.get(0) instanceof SqlIdentifier name && name.isStar() ? text("") : operands.get(0);
    operands.set(0, call("IF", call.operand(1), value, SqlLiteral.createNull(NOWHERE)));
    return aggregate.getOperator().createCall(aggregate.getFunctionQuantifier(), NOWHERE, operands);
  }

  private static boolean isCallOf(String name, SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().isName(name, false);
  }

  /** Calcite takes a list for a subquery, and loses it within an aggregate. */
  private static SqlNode listed(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList list)
        || call.operand(0).getKind() == SqlKind.ROW
        || list.stream().anyMatch(item -> item.isA(SqlKind.QUERY))) {
      return call;
    }
    SqlNode among = call("$IN", Relation.concat(List.<SqlNode>of(call.operand(0)), list));
    return call.getKind() == SqlKind.IN ? among : not(among);
  }

  private SqlNode ordered(SqlCall aggregate, SqlNodeList order) {
    String name = aggregate.getOperator().getName().toUpperCase(Locale.ROOT);
    if (!name.matches("PERCENTILE_(CONT|DISC)")
        || order.size() != 1
        || aggregate.operandCount() != 1) {
      return SqlStdOperatorTable.WITHIN_GROUP.createCall(
          NOWHERE, rewrite((SqlNode) aggregate), order);
    }
    SqlNode value = order.get(0);
    while (value.isA(DIRECTIONS)) {
      value = ((SqlCall) value).operand(0);
    }
    return ordered(
        call(name.replace("PERCENTILE", "QUANTILE"), value, aggregate.operand(0)), order);
  }

  /** {@code x::DATE} comes from the parser as {@code x[CAST(NULL AS DATE)]}. */
  private static boolean isCastMark(SqlCall call) {
    return call.getKind() == SqlKind.CAST && SqlUtil.isNullLiteral(call.operand(0), false);
  }

  private static SqlNode cast(SqlCall call, SqlNode value) {
    if (call.operandCount() != 2 || !(call.operand(1) instanceof SqlDataTypeSpec type)) {
      throw new QueryException(
          "A cast takes a plain type.", "For an interval, write n * INTERVAL '1' DAY.");
    }
    String name = type.getTypeName().toString().toUpperCase(Locale.ROOT);
    Conversion target =
        type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
            ? Conversion.named(name, basic.getPrecision(), basic.getScale())
            : Conversion.named(name, -1, -1);
    return Operators.of(new Cast(target, call.getKind() != SqlKind.CAST))
        .createCall(NOWHERE, value);
  }

  private static SqlNode cast(Conversion target, SqlNode value) {
    return Operators.of(new Cast(target, false)).createCall(NOWHERE, value);
  }

  private static SqlNode part(SqlNode unit, SqlNode time) {
    String name = unit(unit).replaceFirst("S$", "");
    if (Functions.named(name).stream().noneMatch(DatePart.class::isInstance)) {
      throw new QueryException(
          "A time has no part " + name + ".", "It has " + Arrays.toString(DatePart.values()) + ".");
    }
    return call(name, time);
  }

  private static SqlNode times(SqlNode count, SqlNode unit) {
    return call("*", count, Operators.of(Unit.named(unit(unit))).createCall(NOWHERE));
  }

  private static String unit(SqlNode unit) {
    String name =
        unit instanceof SqlIntervalQualifier word
            ? Objects.requireNonNullElseGet(word.timeFrameName, word.timeUnitRange::name)
            : unit instanceof SqlCharStringLiteral text ? text.getValueAs(String.class) : null;
    if (name == null) {
      throw new QueryException("A unit of time must be a constant.", "Write it as 'month'.");
    }
    return name.toUpperCase(Locale.ROOT);
  }

  private static SqlNode text(String text) {
    return SqlLiteral.createCharString(text, NOWHERE);
  }

  private static SqlNode not(SqlNode condition) {
    return SqlStdOperatorTable.NOT.createCall(NOWHERE, condition);
  }

  private static SqlCall quantified(String name, SqlCall call, List<SqlNode> operands) {
    return Operators.named(name)
        .createCall(call.getFunctionQuantifier(), call.getParserPosition(), operands);
  }

  private static SqlCall call(String name, SqlNode... operands) {
    return call(name, List.of(operands));
  }

  private static SqlCall call(String name, List<SqlNode> operands) {
    if (Functions.named(name).isEmpty()) {
      throw Refusals.function(name);
    }
    return Operators.named(name).createCall(NOWHERE, operands);
  }
}
