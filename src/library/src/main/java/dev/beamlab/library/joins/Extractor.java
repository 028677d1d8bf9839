package dev.beamlab.library.joins;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.joins.Casts.Cast;
import dev.beamlab.library.records.RowForm;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.util.CoderUtils;
import org.jspecify.annotations.Nullable;

/** Takes from each element of one side its key, and its cargo: what the result needs of it. */
final class Extractor<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /** What to carry, given the element and its form in a Row. */
  private interface Loader<T> extends Serializable {
    Tuple load(T element, @Nullable Object row) throws IOException;
  }

  /** What a side carries to the match. */
  record Cargo<T>(TupleCoder coder, Loader<T> loader) implements Serializable {
    static <T> Cargo<T> columns(List<Column> carried) {
      Column[] columns = carried.toArray(new Column[0]);
      return new Cargo<>(
          new TupleCoder(carried.stream().map(c -> Field.of(c.name(), c.type())).toList()),
          (element, row) -> {
            @Nullable Object[] values = new Object[columns.length];
            for (int i = 0; i < values.length; i++) {
              values[i] = columns[i].in(row);
            }
            return new Tuple(values);
          });
    }

    /** The whole element, as one column of bytes. */
    static <T> Cargo<T> encoded(Coder<T> coder) {
      return new Cargo<>(
          new TupleCoder(List.of(Field.of("element", FieldType.BYTES))),
          (element, row) -> new Tuple(new Object[] {CoderUtils.encodeToByteArray(coder, element)}));
    }
  }

  /** An element's key and cargo. */
  record Extract(Tuple key, Tuple cargo) {}

  private final RowForm form;
  private final Column[] keyColumns;
  private final Cast[] casts;
  private final Cast[] canonical;
  private final boolean keepsUnmatched;
  private final Cargo<T> cargo;

  Extractor(
      Side side,
      List<JoinKey> keys,
      Function<JoinKey, Column> ownColumn,
      boolean keepsUnmatched,
      Cargo<T> cargo) {
    this.form = side.form();
    this.keyColumns = keys.stream().map(ownColumn).toArray(Column[]::new);
    this.casts =
        keys.stream()
            .map(key -> requireNonNull(Casts.between(ownColumn.apply(key).type(), key.type())))
            .toArray(Cast[]::new);
    this.canonical = keys.stream().map(key -> Casts.canonical(key.type())).toArray(Cast[]::new);
    this.keepsUnmatched = keepsUnmatched;
    this.cargo = cargo;
  }

  TupleCoder cargoCoder() {
    return cargo.coder();
  }

  /** Gives null for an element that a null in its key keeps out of the result. */
  @Nullable Extract apply(T element) throws IOException {
    Object row = form.apply(element);
    @Nullable Object[] key = new Object[keyColumns.length];
    for (int i = 0; i < key.length; i++) {
      Object value = keyColumns[i].in(row);
      if (value != null) {
        key[i] = canonical[i].apply(casts[i].apply(value));
      } else if (!keepsUnmatched) {
        return null;
      }
    }
    return new Extract(new Tuple(key), cargo.loader().load(element, row));
  }
}
