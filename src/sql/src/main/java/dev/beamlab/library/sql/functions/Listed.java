package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import java.io.Serializable;
import java.util.List;

/** An operator, function or aggregate that a query can name. */
public interface Listed extends Serializable {
  Signatures signatures();

  /** Refuses arguments that have the right kinds and are still no good. */
  default void check(List<Expr> arguments) {}

  /** The value of an argument that must be written in the query. */
  static Object constant(Expr argument, String what) {
    if (argument instanceof Expr.Constant constant && constant.value() != null) {
      return constant.value();
    }
    throw new QueryException(what + " must be a constant.", "Write its value in the query.");
  }
}
