package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Comparisons, and the operators that have their own rule for null. */
public enum Logic implements Listed, Operation {
  EQUAL("=", "any any: boolean"),
  UNEQUAL("<>", "any any: boolean"),
  LESS("<", "any any: boolean"),
  AT_MOST("<=", "any any: boolean"),
  GREATER(">", "any any: boolean"),
  AT_LEAST(">=", "any any: boolean"),
  /** IS NOT DISTINCT FROM. */
  SAME("$SAME", "any any: boolean"),
  IN("$IN", "any any...: boolean"),
  AND("AND", "boolean...: boolean"),
  OR("OR", "boolean...: boolean"),
  NOT("NOT", "boolean: boolean"),
  IS_NULL("$IS_NULL", "any: boolean"),
  IF("IF", "boolean any any: any"),
  COALESCE("COALESCE IFNULL NVL", "any...: any"),
  NULLIF("NULLIF", "any any: any?"),
  GREATEST("GREATEST", "any...: any"),
  LEAST("LEAST", "any...: any");

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  Logic(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  public Expr of(Expr... operands) {
    return of(List.of(operands));
  }

  public Expr of(List<Expr> operands) {
    if ((this == AND || this == OR) && operands.size() <= 1) {
      return operands.isEmpty()
          ? (this == AND ? Expr.Constant.TRUE : Expr.Constant.FALSE)
          : operands.get(0);
    }
    return Functions.call(signatures.names().get(0), operands);
  }

  Type typeOf(Functions.Bound call) {
    List<Boolean> nullable = call.arguments().stream().map(a -> a.type().nullable()).toList();
    return switch (this) {
      case SAME, IS_NULL -> Type.BOOLEAN;
      case IF -> call.type().withNullable(nullable.get(1) || nullable.get(2));
      case COALESCE, GREATEST, LEAST -> call.type().withNullable(!nullable.contains(false));
      default -> call.type();
    };
  }

  @Override
  public void check(List<Expr> arguments) {
    if (this != IS_NULL && this != IF && this != COALESCE) {
      arguments.forEach(Logic::checkComparable);
    }
  }

  public static void checkComparable(Expr value) {
    if (!value.type().isComparable()) {
      throw new QueryException(
          "Maps cannot be compared, grouped or sorted.",
          "Use one of their values, as in m['key'].");
    }
  }

  @Override
  public @Nullable Object eval(Expr.Call call, @Nullable Object[] row) {
    Object first = call.operand(0, row);
    return switch (this) {
      case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> {
        Object second = first == null ? null : call.operand(1, row);
        yield second == null ? null : (Object) holds(Values.compare(first, second));
      }
      case SAME -> Values.compare(first, call.operand(1, row)) == 0;
      case IN -> first == null ? null : among(first, call, row);
      case AND, OR -> junction(first, call, row);
      case NOT -> first == null ? null : (Object) !(Boolean) first;
      case IS_NULL -> first == null;
      case IF -> call.operand(Boolean.TRUE.equals(first) ? 1 : 2, row);
      case NULLIF -> Values.compare(first, call.operand(1, row)) == 0 ? null : first;
      case COALESCE, GREATEST, LEAST -> choice(first, call, row);
    };
  }

  private boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case UNEQUAL -> order != 0;
      case LESS, LEAST -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER, GREATEST -> order > 0;
      default -> order >= 0;
    };
  }

  private static @Nullable Object among(Object value, Expr.Call call, @Nullable Object[] row) {
    boolean doubt = false;
    for (int i = 1; i < call.operands().size(); i++) {
      Object item = call.operand(i, row);
      if (Values.compare(value, item) == 0) {
        return true;
      }
      doubt |= item == null;
    }
    return doubt ? null : (Object) false;
  }

  private @Nullable Object junction(
      @Nullable Object first, Expr.Call call, @Nullable Object[] row) {
    Boolean decisive = this == OR;
    Object result = first;
    for (int i = 1; i < call.operands().size() && !decisive.equals(result); i++) {
      Object next = call.operand(i, row);
      result = result == null && !decisive.equals(next) ? null : next;
    }
    return result;
  }

  private @Nullable Object choice(@Nullable Object first, Expr.Call call, @Nullable Object[] row) {
    Object best = first;
    for (int i = 1; i < call.operands().size() && (best == null || this != COALESCE); i++) {
      Object next = call.operand(i, row);
      if (best == null || (next != null && holds(Values.compare(next, best)))) {
        best = next;
      }
    }
    return best;
  }
}
