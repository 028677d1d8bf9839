package dev.beamlab.library.sql.values;

import dev.beamlab.library.sql.QueryException;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A value that an operator has no right answer for. */
public final class ValueException extends IllegalArgumentException {
  private static final int MOST_COLUMNS = 12;

  private final String problem;
  private final String advice;

  /**
   * @param problem with no full stop
   */
  public ValueException(String problem, String advice) {
    super((problem + ". " + advice).strip());
    this.problem = problem;
    this.advice = advice;
  }

  public String problem() {
    return problem;
  }

  /** The same, saying which row or group it was. */
  public ValueException in(String what, Map<String, @Nullable Object> columns) {
    StringJoiner where =
        new StringJoiner(", ", ", in the " + what + " where ", "").setEmptyValue("");
    columns.entrySet().stream()
        .limit(MOST_COLUMNS)
        .forEach(column -> where.add(column.getKey() + " = " + Values.describe(column.getValue())));
    return new ValueException(problem + where, advice);
  }

  /** The same, for a value that is written in the query. */
  public QueryException inQuery() {
    return new QueryException(problem + ".", advice);
  }
}
