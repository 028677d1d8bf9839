package dev.beamlab.library.joins;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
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

  /** Gives one field of the payload, from the element or its columns. */
  private interface Loader<T> extends Serializable {
    @Nullable Object load(T element, Columns.Cells row, int field) throws IOException;
  }

  /** What a side carries to the match. */
  record Payload<T>(TupleCoder coder, Loader<T> loader) implements Serializable {
    static <T> Payload<T> columns(Side side, List<Column> carried) {

      Column[] columns = carried.toArray(new Column[0]);
      return new Payload<>(
          new TupleCoder(carried.stream().map(c -> Field.of(c.name(), c.type())).toList()),
          (element, row, field) -> row.get(columns[field]));
    }

    /** The whole element, as one column of bytes. */
    static <T> Payload<T> encoded(Coder<T> coder) {
      return new Payload<>(
          new TupleCoder(List.of(Field.of("element", FieldType.BYTES))),
          (element, row, field) -> CoderUtils.encodeToByteArray(coder, element));
    }
  }

  private final Columns columns;
  private final Column[] keyColumns;
  private final Cast[] casts;
  private final FieldType[] types;
  final boolean keepsUnmatched;
  private final Payload<T> payload;

  Extractor(
      Side side,
      List<JoinKey> keys,
      Function<JoinKey, Column> ownColumn,
      boolean keepsUnmatched,
      Payload<T> payload) {
    this.columns = side.declared();
    this.keyColumns = keys.stream().map(ownColumn).toArray(Column[]::new);
    this.casts =
        keys.stream()
            .map(key -> Casts.between(ownColumn.apply(key).type(), key.type()))
            .toArray(Cast[]::new);
    this.types = keys.stream().map(JoinKey::type).toArray(FieldType[]::new);
    this.keepsUnmatched = keepsUnmatched;
    this.payload = payload;
  }

  TupleCoder payloadCoder() {
    return payload.coder();
  }

  /** The element in the form that the other methods take. */
  Columns.Cells rowOf(T element) {
    return columns.cells(element);
  }

  Tuple key(Columns.Cells row) {
    @Nullable Object[] key = new Object[keyColumns.length];
    for (int i = 0; i < key.length; i++) {
      key[i] = keyField(row, i);
    }
    return new Tuple(key);
  }

  /** Adds the key's bytes. If the key has a null, adds none and returns false. */
  boolean writeKey(Columns.Cells row, TupleCoder keyCoder, ByteWriter out) throws IOException {
    int start = out.size();
    for (int i = 0; i < keyColumns.length; i++) {
      Object value = keyField(row, i);
      if (value == null) {
        out.cutTo(start);
        return false;
      }
      keyCoder.writeField(i, value, out);
    }
    return true;
  }

  private @Nullable Object keyField(Columns.Cells row, int field) {
    return Casts.canonical(casts[field].apply(row.get(keyColumns[field])), types[field]);
  }

  Tuple payload(T element, Columns.Cells row) throws IOException {
    @Nullable Object[] values = new Object[payload.coder().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = payload.loader().load(element, row, i);
    }
    return new Tuple(values);
  }

  void writePayload(T element, Columns.Cells row, ByteWriter out) throws IOException {
    for (int i = 0; i < payload.coder().size(); i++) {
      payload.coder().writeField(i, payload.loader().load(element, row, i), out);
    }
  }
}
