package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Conversion;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.ValueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CAST, or TRY_CAST if it is lenient. */
public record Cast(Conversion target, boolean lenient) implements Operation {
  public Expr of(Expr value) {
    Type from = value.type();
    if (!target.accepts(from.kind())) {
      boolean timed = from.kind().widensTo(Kind.INTERVAL) || from.kind().widensTo(Kind.TIMESTAMP);
      throw new QueryException(
          "There is no cast from " + from + " to " + target.name() + ".",
          timed ? "EPOCH(x) gives its seconds." : "Use CASE, or map the rows with Java.");
    }
    return new Expr.Call(
            this, List.of(value), target.type().withNullable(lenient || from.nullable()))
        .folded();
  }

  /**
   * Text that is written where a value of another kind is needed, as in {@code day > '2024-01-31'}.
   */
  public static Expr read(Expr.Constant text, Kind kind) {
    if (kind.compareTo(Kind.TIMESTAMP) > 0 || kind == Kind.VARBINARY) {
      throw new QueryException(
          "Text cannot stand for " + Type.of(kind) + ".",
          "Write INTERVAL '1' DAY, X'00' or ARRAY[1, 2].");
    }
    try {
      Object value = text.value() == null ? null : Conversion.to(kind).apply(text.value());
      return new Expr.Constant(value, Type.of(kind).withNullable(value == null));
    } catch (ValueException e) {
      throw new QueryException(
          e.problem() + ".",
          kind.compareTo(Kind.DATE) >= 0 ? "Write it as in '2024-01-31 10:05:00'." : "");
    }
  }

  /** The value as the other kind, which the caller knows to be possible. */
  public static Expr widen(Expr value, Kind kind) {
    Kind from = value.type().kind();
    boolean heldAlike =
        from == kind
            || from == Kind.NULL
            || from == Kind.DAYS
            || (from.isWhole() && kind.isWhole());
    return heldAlike ? value : new Cast(Conversion.to(kind), false).of(value);
  }

  @Override
  public @Nullable Object eval(Expr.Call call, @Nullable Object[] row) {
    Object value = call.operand(0, row);
    return value == null ? null : lenient ? target.attempt(value) : target.apply(value);
  }
}
