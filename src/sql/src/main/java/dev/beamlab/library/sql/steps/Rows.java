package dev.beamlab.library.sql.steps;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.functions.Logic;
import dev.beamlab.library.sql.values.ValueException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * A relation in a pipeline. Filters and projections are not steps: they wait in {@code reader}, and
 * run inside the next step that is applied.
 *
 * @param reader gives the values of an element's row, or null if it is filtered out
 * @param columns those that the values are of, in order. Their indexes are the relation's.
 */
public record Rows(PCollection<?> elements, Reader reader, List<Ref> columns, Timing timing) {
  /** Gives an array that nobody may change. */
  public interface Reader extends Serializable {
    @Nullable Object @Nullable [] read(@Nullable Object element);
  }

  /** Makes the outputs for one row. */
  interface Emitter<T> extends Serializable {
    void emit(@Nullable Object[] row, DoFn.OutputReceiver<T> out);
  }

  public static Rows of(PCollection<?> elements, Reader reader, List<Ref> columns) {
    return new Rows(elements, reader, columns, Timing.AS_GIVEN);
  }

  static Rows of(PCollection<Tuple> tuples, List<Ref> columns, Timing timing) {
    return new Rows(tuples.setCoder(coder(columns)), Tuples.READER, columns, timing);
  }

  static TupleCoder coder(List<? extends Expr> values) {
    return new TupleCoder(
        values.stream()
            .map(
                value ->
                    Schema.Field.of(
                        value instanceof Ref ref ? ref.name() : Ref.UNNAMED, value.type().held()))
            .toList());
  }

  /** The expression over the values that are held. */
  Expr place(Expr expr) {
    return place(expr, columns);
  }

  static Expr place(Expr expr, List<Ref> columns) {
    List<Integer> indexes = columns.stream().map(Ref::index).toList();
    return expr.mapRefs(ref -> ref.at(indexes.indexOf(ref.index())));
  }

  Rows where(Expr condition) {
    Expr[] terms = place(condition).terms(Logic.AND).toArray(Expr[]::new);
    return new Rows(elements, new Where(reader, terms, List.copyOf(columns)), columns, timing);
  }

  /**
   * @param made the column that each value becomes
   */
  Rows select(List<? extends Expr> values, List<Ref> made) {
    List<Expr> placed = values.stream().map(this::place).toList();
    boolean same = placed.size() == columns.size();
    for (int i = 0; same && i < placed.size(); i++) {
      same = placed.get(i) instanceof Ref ref && ref.index() == i;
    }
    Reader next =
        same ? reader : new Select(reader, placed.toArray(Expr[]::new), List.copyOf(columns));
    return new Rows(elements, next, made, timing);
  }

  Rows only(BitSet wanted) {
    List<Ref> kept = columns.stream().filter(column -> wanted.get(column.index())).toList();
    return select(kept, kept);
  }

  Rows in(PCollection<?> other, Timing changed) {
    return new Rows(other, reader, columns, changed);
  }

  <T> PCollection<T> map(String name, Coder<T> coder, Emitter<T> emitter) {
    return elements.apply(name, ParDo.of(new Emit<>(reader, emitter))).setCoder(coder);
  }

  PCollection<Tuple> tuples(String name) {
    return map(name, coder(columns), Tuples.READER);
  }

  /** The failure, with the values of the row or group that it was on. */
  static ValueException blame(
      ValueException failure, String what, List<Ref> columns, @Nullable Object[] row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      if (!name.contains(Ref.UNNAMED) || what.equals("group")) {
        values.put(values.containsKey(name) ? name + " (" + (i + 1) + ")" : name, row[i]);
      }
    }
    return failure.in(what, values);
  }

  private enum Tuples implements Reader, Emitter<Tuple> {
    READER;

    @Override
    public @Nullable Object[] read(@Nullable Object element) {
      return ((Tuple) requireNonNull(element)).values();
    }

    @Override
    public void emit(@Nullable Object[] row, DoFn.OutputReceiver<Tuple> out) {
      out.output(new Tuple(row));
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Read for every row, and never compared.
  private record Where(Reader input, Expr[] terms, List<Ref> columns) implements Reader {
    @Override
    public @Nullable Object @Nullable [] read(@Nullable Object element) {
      @Nullable Object[] row = input.read(element);
      for (int i = 0; row != null && i < terms.length; i++) {
        try {
          if (!Boolean.TRUE.equals(terms[i].eval(row))) {
            return null;
          }
        } catch (ValueException e) {
          throw blame(e, "row", columns, row);
        }
      }
      return row;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Read for every row, and never compared.
  private record Select(Reader input, Expr[] values, List<Ref> columns) implements Reader {
    @Override
    public @Nullable Object @Nullable [] read(@Nullable Object element) {
      @Nullable Object[] row = input.read(element);
      if (row == null) {
        return null;
      }
      @Nullable Object[] made = new Object[values.length];
      try {
        for (int i = 0; i < made.length; i++) {
          made[i] = values[i].eval(row);
        }
      } catch (ValueException e) {
        throw blame(e, "row", columns, row);
      }
      return made;
    }
  }

  private static final class Emit<T> extends DoFn<Object, T> {
    private final Reader reader;
    private final Emitter<T> emitter;

    Emit(Reader reader, Emitter<T> emitter) {
      this.reader = reader;
      this.emitter = emitter;
    }

    @ProcessElement
    public void process(@Element @Nullable Object element, OutputReceiver<T> out) {
      @Nullable Object[] row = reader.read(element);
      if (row != null) {
        emitter.emit(row, out);
      }
    }
  }
}
