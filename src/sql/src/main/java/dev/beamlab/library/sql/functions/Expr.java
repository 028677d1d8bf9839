package dev.beamlab.library.sql.functions;

import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import dev.beamlab.library.sql.values.ValueException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression over the columns of one row. It is interpreted, so no code is generated. */
public sealed interface Expr extends Serializable {

  Type type();

  @Nullable Object eval(@Nullable Object[] row);

  /** A column of the row. */
  record Ref(int index, String name, Type type) implements Expr {
    /** In the name of each column that the query did not name, as in Calcite's. */
    public static final String UNNAMED = "$";

    @Override
    public @Nullable Object eval(@Nullable Object[] row) {
      return row[index];
    }

    public Ref nullable() {
      return new Ref(index, name, type.withNullable(true));
    }

    public Ref at(int other) {
      return new Ref(other, name, type);
    }
  }

  /** A column of an enclosing query's row. None is left in a finished plan. */
  record Outer(int query, Ref column) implements Expr {
    @Override
    public Type type() {
      return column.type();
    }

    @Override
    public Object eval(@Nullable Object[] row) {
      throw new IllegalStateException(column.name() + " is not bound");
    }
  }

  record Constant(@Nullable Object value, Type type) implements Expr {
    public static final Expr TRUE = new Constant(true, Type.BOOLEAN);
    public static final Expr FALSE = new Constant(false, Type.BOOLEAN);

    public static Constant of(long whole) {
      return new Constant(whole, Type.of(Kind.INTEGER));
    }

    @Override
    public @Nullable Object eval(@Nullable Object[] row) {
      return value;
    }
  }

  /** Made by {@link Functions}, which gives the operands the kinds that the operation takes. */
  record Call(Operation operation, List<Expr> operands, Type type) implements Expr {
    @Override
    public @Nullable Object eval(@Nullable Object[] row) {
      return operation.eval(this, row);
    }

    @Nullable Object operand(int index, @Nullable Object[] row) {
      return operands.get(index).eval(row);
    }
  }

  /** Its value, if it reads no column. One that fails is left for the run, which may pass it by. */
  default Expr folded() {
    try {
      return this instanceof Call call
              && call.operands.stream().allMatch(Constant.class::isInstance)
          ? new Constant(eval(new Object[0]), type())
          : this;
    } catch (ValueException e) {
      return this;
    }
  }

  /** With each part that is not a call changed. */
  default Expr mapLeaves(UnaryOperator<Expr> change) {
    return this instanceof Call call
        ? new Call(
            call.operation,
            call.operands.stream().map(operand -> operand.mapLeaves(change)).toList(),
            call.type)
        : change.apply(this);
  }

  default Expr mapRefs(Function<Ref, Expr> change) {
    return mapLeaves(leaf -> leaf instanceof Ref ref ? change.apply(ref) : leaf);
  }

  /** With each column replaced by the expression at its position. */
  default Expr over(List<? extends Expr> columns) {
    return mapRefs(ref -> columns.get(ref.index));
  }

  default Expr shifted(int by) {
    return mapRefs(ref -> ref.at(ref.index + by));
  }

  default <T extends Expr> Stream<T> leaves(Class<T> kind) {
    return this instanceof Call call
        ? call.operands.stream().flatMap(operand -> operand.leaves(kind))
        : Stream.of(this).filter(kind::isInstance).map(kind::cast);
  }

  /** The positions of the columns that it reads. */
  default BitSet columns() {
    BitSet columns = new BitSet();
    leaves(Ref.class).forEach(ref -> columns.set(ref.index));
    return columns;
  }

  /** What it joins with AND or with OR, or else itself. */
  default List<Expr> terms(Logic joiner) {
    return this instanceof Call call && call.operation == joiner
        ? call.operands.stream().flatMap(operand -> operand.terms(joiner).stream()).toList()
        : equals(joiner == Logic.AND ? Constant.TRUE : Constant.FALSE) ? List.of() : List.of(this);
  }
}
