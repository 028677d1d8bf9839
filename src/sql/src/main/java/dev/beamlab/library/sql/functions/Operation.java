package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.ValueException;
import dev.beamlab.library.sql.values.Values;
import java.io.Serializable;
import java.time.DateTimeException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out one value from others in the same row. */
public interface Operation extends Serializable {
  @Nullable Object eval(Expr.Call call, @Nullable Object[] row);

  /** One that gives null if any operand is null. */
  interface Strict extends Operation {
    @Nullable Object apply(Object[] values);

    @Override
    default @Nullable Object eval(Expr.Call call, @Nullable Object[] row) {
      Object[] values = new Object[call.operands().size()];
      for (int i = 0; i < values.length; i++) {
        Object value = call.operand(i, row);
        if (value == null) {
          return null;
        }
        values[i] = value;
      }
      try {
        Object result = apply(values);
        if (result instanceof Long whole && call.type().kind() == Kind.INTEGER) {
          var unused = Math.toIntExact(whole);
        }
        return result;
      } catch (ArithmeticException | DateTimeException e) {
        Kind kind = call.type().kind();
        Kind wider = kind == Kind.INTEGER ? Kind.BIGINT : Kind.DECIMAL;
        throw new ValueException(
            describe(values) + (kind.isNumber() ? " overflows " + kind : " is out of range"),
            kind.isWhole() ? "Cast a value to " + wider + " first." : "");
      }
    }

    /** As it would be typed with these values. */
    default String describe(Object[] values) {
      String name = this instanceof Listed listed ? listed.signatures().names().get(0) : "";
      List<String> texts = Stream.of(values).map(Values::describe).toList();
      return name.length() == 1 && values.length == 2
          ? String.join(" " + name + " ", texts)
          : name + "(" + String.join(", ", texts) + ")";
    }
  }
}
