package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.joins.Casts.Cast;
import dev.beamlab.library.records.RowForm;
import dev.beamlab.library.records.Tuple;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Pairs each element's key with what the match needs of the element. */
final class Prepare<T, V> extends DoFn<T, KV<Tuple, V>> {
  private static final long serialVersionUID = 1;

  /** What to carry, given the element and its form in a Row. */
  interface Payload<T, V> extends Serializable {
    V of(T element, @Nullable Object row);
  }

  private final RowForm form;
  private final Column[] keyColumns;
  private final Cast[] casts;
  private final Cast[] canonical;
  private final boolean keepsUnmatched;
  private final Payload<T, V> payload;

  Prepare(
      Side side,
      List<JoinKey> keys,
      Function<JoinKey, Column> ownColumn,
      boolean keepsUnmatched,
      Payload<T, V> payload) {
    this.form = side.form();
    this.keyColumns = keys.stream().map(ownColumn).toArray(Column[]::new);
    this.casts =
        keys.stream()
            .map(key -> requireNonNull(Casts.between(ownColumn.apply(key).type(), key.type())))
            .toArray(Cast[]::new);
    this.canonical = keys.stream().map(key -> Casts.canonical(key.type())).toArray(Cast[]::new);
    this.keepsUnmatched = keepsUnmatched;
    this.payload = payload;
  }

  static <T> Payload<T, Tuple> columns(List<Column> carried) {
    Column[] columns = carried.toArray(new Column[0]);
    return (element, row) -> {
      @Nullable Object[] values = new Object[columns.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = columns[i].in(row);
      }
      return new Tuple(values);
    };
  }

  @ProcessElement
  public void process(@Element T element, OutputReceiver<KV<Tuple, V>> out) {
    Object row = form.apply(element);
    @Nullable Object[] key = new Object[keyColumns.length];
    for (int i = 0; i < key.length; i++) {
      Object value = keyColumns[i].in(row);
      if (value != null) {
        key[i] = canonical[i].apply(casts[i].apply(value));
      } else if (!keepsUnmatched) {
        return;
      }
    }
    out.output(KV.of(new Tuple(key), payload.of(element, row)));
  }
}
