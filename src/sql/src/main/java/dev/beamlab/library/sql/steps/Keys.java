package dev.beamlab.library.sql.steps;

import dev.beamlab.library.joins.Casts;
import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.functions.Expr;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Makes the key under which a row is grouped, in a form that is the same for equal values. */
final class Keys implements Serializable {
  final TupleCoder coder;
  private final Expr[] values;
  private final FieldType[] types;

  /**
   * @param values over the values that are held
   */
  Keys(List<Expr> values) {
    this.coder = Rows.coder(values);
    this.values = values.toArray(Expr[]::new);
    this.types = values.stream().map(value -> value.type().held()).toArray(FieldType[]::new);
  }

  Tuple of(@Nullable Object[] row) {
    @Nullable Object[] key = new Object[values.length];
    for (int i = 0; i < key.length; i++) {
      key[i] = Casts.canonical(values[i].eval(row), types[i]);
    }
    return new Tuple(key);
  }

  /** Emits a row under each of some keys, which have one coder. */
  record Each(List<Keys> keys) implements Rows.Emitter<KV<Tuple, Tuple>> {
    @Override
    public void emit(@Nullable Object[] row, DoFn.OutputReceiver<KV<Tuple, Tuple>> out) {
      Tuple value = new Tuple(row);
      for (int i = 0; i < keys.size(); i++) {
        out.output(KV.of(keys.get(i).of(row), value));
      }
    }
  }
}
