package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import java.util.List;

/** The functions that need OVER. An aggregate may have it too. */
public enum WindowFunction implements Listed {
  ROW_NUMBER(": bigint"),
  RANK(": bigint"),
  DENSE_RANK(": bigint"),
  PERCENT_RANK(": double"),
  CUME_DIST(": double"),
  NTILE("bigint: bigint"),
  LAG("any: any?", "any bigint: any?", "any bigint any: any"),
  LEAD("any: any?", "any bigint: any?", "any bigint any: any"),
  FIRST_VALUE("any: any?"),
  LAST_VALUE("any: any?"),
  NTH_VALUE("any bigint: any?");

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  WindowFunction(String... forms) {
    signatures = Signatures.of(name(), forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  @Override
  public void check(List<Expr> arguments) {
    if (this == NTILE || this == NTH_VALUE) {
      Expr last = arguments.get(arguments.size() - 1);
      if ((Long) Listed.constant(last, "The number in " + this) < 1) {
        throw new QueryException(this + " counts from 1.", "Give it a positive number.");
      }
    }
  }
}
