package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.Columns.Cells;
import dev.beamlab.library.joins.Casts.Cast;
import dev.beamlab.library.records.ByteWriter;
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

/** Takes from each element of one side its key, and its payload: what the result needs of it. */
final class Extractor<T> implements Serializable {

  private record KeyField(Column column, Cast cast, FieldType type) implements Serializable {
    @Nullable Object of(Cells row) {
      return Casts.canonical(cast.apply(row.get(column)), type);
    }
  }

  final Columns columns;
  final TupleCoder payloadCoder;
  private final KeyField[] key;
  private final Column[] carried;
  private final @Nullable Coder<T> whole;

  /** The payload is the carried columns or, given a coder, the whole element as one of bytes. */
  Extractor(
      Columns columns,
      List<JoinKey> keys,
      Function<JoinKey, Column> own,
      List<Column> carried,
      @Nullable Coder<T> whole) {
    this.columns = columns;
    this.key = new KeyField[keys.size()];
    for (int i = 0; i < key.length; i++) {
      Column column = own.apply(keys.get(i));
      FieldType type = keys.get(i).type();
      key[i] = new KeyField(column, Casts.between(column.type(), type), type);
    }
    this.carried = carried.toArray(new Column[0]);
    this.whole = whole;
    this.payloadCoder =
        new TupleCoder(
            whole != null
                ? List.of(Field.of("element", FieldType.BYTES))
                : carried.stream().map(c -> Field.of(c.name(), c.type())).toList());
  }

  Tuple key(Cells row) {
    @Nullable Object[] values = new Object[key.length];
    for (int i = 0; i < key.length; i++) {
      values[i] = key[i].of(row);
    }
    return new Tuple(values);
  }

  /** Adds the key's bytes. If the key has a null, adds none and returns false. */
  boolean writeKey(Cells row, TupleCoder keyCoder, ByteWriter out) throws IOException {
    int start = out.size();
    for (int i = 0; i < key.length; i++) {
      Object value = key[i].of(row);
      if (value == null) {
        out.cutTo(start);
        return false;
      }
      keyCoder.writeField(i, value, out);
    }
    return true;
  }

  Tuple payload(T element, Cells row) throws IOException {
    @Nullable Object[] values = new Object[payloadCoder.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = load(element, row, i);
    }
    return new Tuple(values);
  }

  void writePayload(T element, Cells row, ByteWriter out) throws IOException {
    for (int i = 0; i < payloadCoder.size(); i++) {
      payloadCoder.writeField(i, load(element, row, i), out);
    }
  }

  private @Nullable Object load(T element, Cells row, int field) throws IOException {
    return whole == null ? row.get(carried[field]) : CoderUtils.encodeToByteArray(whole, element);
  }
}
