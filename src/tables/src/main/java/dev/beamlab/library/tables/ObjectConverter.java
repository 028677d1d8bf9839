package dev.beamlab.library.tables;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Turns a JSON object into a Row. A missing key is null. */
final class ObjectConverter {
  private static final int UNKNOWN = -1;

  private final Schema schema;
  private final Converter[] converters;
  private final boolean inferred;
  private final ColumnNames names;
  private final int[] all;
  private final Map<String, Integer> positions = new HashMap<>();

  /** An {@code inferred} schema is meant to hold every key. A declared one picks some. */
  ObjectConverter(Schema schema, Converter[] converters, boolean inferred) {
    this.schema = schema;
    this.converters = converters;
    this.inferred = inferred;
    names = new ColumnNames(schema.getFieldNames());
    all = IntStream.range(0, converters.length).toArray();
  }

  static Map<?, ?> asObject(Object raw) {
    if (raw instanceof Map<?, ?> object) {
      return object;
    }
    throw new Misfit(Misfit.quote(raw) + " is not a JSON object.");
  }

  Row row(Object raw) {
    return Row.withSchema(schema).attachValues(Arrays.asList(fields(raw, all)));
  }

  /** The fields at these positions in the schema. */
  @Nullable Object[] fields(Object raw, int[] used) {
    Map<?, ?> object = asObject(raw);
    @Nullable Object[] values = new Object[converters.length];
    for (Map.Entry<?, ?> entry : object.entrySet()) {
      String key = (String) entry.getKey();
      int position = position(key, object);
      if (entry.getValue() == null || (position == UNKNOWN && !inferred)) {
        continue;
      }
      if (position == UNKNOWN) {
        throw new Misfit("this key is not among the columns." + Misfit.INFERRED).in(key);
      }
      if (values[position] != null) {
        throw new Misfit("the row has this key in two spellings.").in(key);
      }
      values[position] = entry.getValue();
    }
    @Nullable Object[] fields = new Object[used.length];
    for (int i = 0; i < used.length; i++) {
      try {
        fields[i] = converters[used[i]].convert(values[used[i]]);
      } catch (Misfit e) {
        throw e.in(schema.nameOf(used[i]));
      }
    }
    return fields;
  }

  private int position(String key, Map<?, ?> object) {
    Integer position = positions.get(key);
    if (position == null) {
      List<String> found = inferred ? names.spellingsOf(key) : names.closestTo(key);
      position = found.size() == 1 ? schema.indexOf(found.get(0)) : UNKNOWN;
      if (positions.size() < ColumnGuess.MAX_COLUMNS) {
        positions.put(key, position);
      }
    }
    if (position == UNKNOWN) {
      return UNKNOWN;
    }
    String name = schema.nameOf(position);
    return name.equals(key) || !object.containsKey(name) ? position : UNKNOWN;
  }
}
