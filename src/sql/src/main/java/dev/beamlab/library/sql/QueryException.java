package dev.beamlab.library.sql;

import org.jspecify.annotations.Nullable;

/** What is wrong with a query, in a line, and what to do. */
public final class QueryException extends IllegalArgumentException {

  private final String problem;
  private final String advice;

  public QueryException(String problem, String advice) {
    this(problem, advice, null);
  }

  public QueryException(String problem, String advice, @Nullable Throwable cause) {
    super((problem + "\n" + advice).strip(), cause);
    this.problem = problem;
    this.advice = advice;
  }

  public String problem() {
    return problem;
  }

  public String advice() {
    return advice;
  }
}
