package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.Values;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Arrays, maps and nested rows. */
public enum ArrayFunction implements Listed, Operation.Strict {
  ARRAY("ARRAY", "any...: any[]"),
  CARDINALITY("CARDINALITY ARRAY_LENGTH", "array: integer", "map: integer");

  @SuppressWarnings("ImmutableEnumChecker") // Its lists cannot be changed.
  private final Signatures signatures;

  ArrayFunction(String names, String... forms) {
    signatures = Signatures.of(names, forms);
  }

  @Override
  public Signatures signatures() {
    return signatures;
  }

  @Override
  public @Nullable Object eval(Expr.Call call, @Nullable Object[] row) {
    return this == ARRAY
        ? call.operands().stream().map(item -> item.eval(row)).toList()
        : Operation.Strict.super.eval(call, row);
  }

  @Override
  public Object apply(Object[] values) {
    return (long) (values[0] instanceof Map<?, ?> map ? map.size() : ((List<?>) values[0]).size());
  }

  /** An array of one value of any kind, for use as a key. */
  public static Expr holding(Expr value) {
    return new Expr.Call(
        ARRAY, List.of(value), new Type(Kind.ARRAY, FieldType.array(value.type().held())));
  }

  public static Expr field(Expr row, int index) {
    Type type = row.type().parts().get(index);
    return new Expr.Call(
        Part.OF,
        List.of(row, Expr.Constant.of(index)),
        type.withNullable(type.nullable() || row.type().nullable()));
  }

  /** {@code whole[index]}, which is null if there is no such item or key. */
  public static Expr item(Expr whole, Expr index) {
    Kind kind = whole.type().kind();
    List<Type> parts = whole.type().parts();
    Kind key = kind == Kind.MAP ? parts.get(0).kind() : Kind.BIGINT;
    if ((kind != Kind.ARRAY && kind != Kind.MAP) || !index.type().kind().widensTo(key)) {
      throw new QueryException(
          "Cannot apply [" + index.type() + "] to " + whole.type() + ".",
          "An array takes a position, counted from 1, and a map takes a key.");
    }
    Type type = parts.get(parts.size() - 1).withNullable(true);
    return new Expr.Call(Part.OF, List.of(whole, Cast.widen(index, key)), type);
  }

  private enum Part implements Operation.Strict {
    OF;

    @Override
    public @Nullable Object apply(Object[] values) {
      if (values[0] instanceof Map<?, ?> map) {
        return map.entrySet().stream()
            .filter(entry -> Values.compare(entry.getKey(), values[1]) == 0)
            .findFirst()
            .map(Map.Entry::getValue)
            .orElse(null);
      }
      long index = (Long) values[1];
      if (values[0] instanceof List<?> items) {
        return index >= 1 && index <= items.size() ? items.get((int) index - 1) : null;
      }
      return ((Row) values[0]).getValue((int) index);
    }
  }
}
