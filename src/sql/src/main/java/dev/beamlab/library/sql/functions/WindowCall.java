package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.Type;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call with OVER.
 *
 * @param function a {@link WindowFunction} or an {@link AggregateFunction}
 * @param inRows whether the edges of its frame count rows, and not values
 */
public record WindowCall(
    Listed function,
    List<Expr> arguments,
    Type type,
    boolean distinct,
    boolean ignoresNulls,
    boolean inRows,
    Edge start,
    Edge end,
    Exclusion exclusion)
    implements Serializable {
  /**
   * Where a frame starts or ends.
   *
   * @param rows how far after the current row, or in a RANGE after its peers
   * @param target in a RANGE with a distance, the value that {@code key} has there
   */
  public record Edge(long rows, @Nullable Expr target, @Nullable SortKey key)
      implements Serializable {
    /** Further than any partition is long. */
    public static final long UNBOUNDED = 1L << 40;

    public Edge(long rows) {
      this(rows, null, null);
    }

    Edge map(UnaryOperator<Expr> change) {
      return target == null || key == null
          ? this
          : new Edge(rows, change.apply(target), key.map(change));
    }
  }

  /** What EXCLUDE leaves out of a frame. */
  public enum Exclusion {
    NOTHING,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  public static WindowCall rowNumber() {
    Edge here = new Edge(0);
    return new WindowCall(
        WindowFunction.ROW_NUMBER,
        List.of(),
        Type.BIGINT,
        false,
        false,
        true,
        here,
        here,
        Exclusion.NOTHING);
  }

  public String name() {
    return function.signatures().names().get(0);
  }

  public Aggregator aggregator() {
    return Aggregator.of(
        new Functions.Bound(function, arguments, type), distinct, Expr.Constant.TRUE, List.of());
  }

  public WindowCall map(UnaryOperator<Expr> change) {
    return new WindowCall(
        function,
        arguments.stream().map(change).toList(),
        type,
        distinct,
        ignoresNulls,
        inRows,
        start.map(change),
        end.map(change),
        exclusion);
  }
}
