package dev.beamlab.library.sql.functions;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.sql.values.Values;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One key of an ORDER BY. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) implements Serializable {
  public SortKey {
    Logic.checkComparable(value);
  }

  public static SortKey ascending(Expr value) {
    return new SortKey(value, false, false);
  }

  public SortKey map(UnaryOperator<Expr> change) {
    return new SortKey(change.apply(value), descending, nullsFirst);
  }

  public int compare(@Nullable Object a, @Nullable Object b) {
    boolean reversed = (a == null || b == null) ? nullsFirst : descending;
    return reversed ? Values.compare(b, a) : Values.compare(a, b);
  }

  /** Orders rows by several keys. */
  public record Order(List<SortKey> keys) implements Comparator<Tuple>, Serializable {
    @Override
    public int compare(Tuple a, Tuple b) {
      for (int i = 0; i < keys.size(); i++) {
        SortKey key = keys.get(i);
        int order = key.compare(key.value.eval(a.values()), key.value.eval(b.values()));
        if (order != 0) {
          return order;
        }
      }
      return 0;
    }
  }
}
