package dev.beamlab.library.sql.calcite;

import dev.beamlab.library.sql.functions.Cast;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Functions;
import dev.beamlab.library.sql.functions.Operation;
import dev.beamlab.library.sql.functions.Unit;
import dev.beamlab.library.sql.functions.WindowFunction;
import dev.beamlab.library.sql.values.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/**
 * Our functions as operators of Calcite's. It asks them for their types and knows nothing else of
 * them, so it cannot rewrite them by rules of its own.
 */
final class Operators {
  private Operators() {}

  static SqlOperator named(String name) {
    return Functions.named(name).get(0) instanceof Operation
        ? new Scalar(
            name,
            arguments -> Functions.resolve(name, arguments).type(),
            arguments -> Functions.call(name, arguments))
        : new Aggregate(name, false);
  }

  static SqlOperator of(Cast cast) {
    return new Scalar(
        (cast.lenient() ? "TRY_CAST AS " : "CAST AS ") + cast.target().name(),
        arguments -> cast.target().type(),
        arguments -> cast.of(arguments.get(0)));
  }

  /** An interval of one unit. */
  static SqlOperator of(Unit unit) {
    return new Scalar("INTERVAL " + unit, none -> unit.interval().type(), none -> unit.interval());
  }

  static boolean isOurs(SqlOperator operator) {
    return operator instanceof Scalar || operator instanceof Aggregate;
  }

  private static RelDataType infer(SqlOperatorBinding call, Function<List<Expr>, Type> typing) {
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < call.getOperandCount(); i++) {
      Type type = Types.from(call.getOperandType(i));
      boolean written =
          call instanceof SqlCallBinding typed
              ? typed.operand(i) instanceof SqlLiteral
              : call instanceof RexCallBinding && call.isOperandLiteral(i, false);
      arguments.add(written ? new Expr.Constant(null, type) : new Expr.Ref(i, "", type));
    }
    return ((Types) call.getTypeFactory()).of(typing.apply(arguments));
  }

  /** Calcite's own way would look the operator up by name, and coerce its operands. */
  private static RelDataType derive(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return call.getOperator().validateOperands(validator, scope, call);
  }

  static final class Scalar extends SqlFunction {
    final Function<List<Expr>, Expr> make;

    private Scalar(
        String name, Function<List<Expr>, Type> typing, Function<List<Expr>, Expr> make) {
      super(
          name,
          SqlKind.OTHER_FUNCTION,
          call -> infer(call, typing),
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.SYSTEM);
      this.make = make;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return derive(validator, scope, call);
    }
  }

  static final class Aggregate extends SqlAggFunction {
    final String function;
    final boolean ignoresNulls;

    /** IGNORE NULLS is part of it, since Calcite misses the aggregates within its own. */
    Aggregate(String name, boolean ignoresNulls) {
      super(
          ignoresNulls ? name + " IGNORE NULLS" : name,
          null,
          SqlKind.OTHER_FUNCTION,
          call -> infer(call, arguments -> Functions.resolve(name, arguments).type()),
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.SYSTEM,
          false,
          Functions.named(name).get(0) instanceof WindowFunction,
          Optionality.OPTIONAL);
      this.function = name;
      this.ignoresNulls = ignoresNulls;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return derive(validator, scope, call);
    }
  }
}
