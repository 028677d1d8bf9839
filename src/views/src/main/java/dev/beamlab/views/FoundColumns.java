package dev.beamlab.views;

import static dev.beamlab.library.elements.Columns.KEY;
import static dev.beamlab.library.elements.Columns.VALUE;

import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.Declaration;
import dev.beamlab.library.elements.Fields;
import dev.beamlab.library.records.RowForm;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.MapCoder;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Finds in the data the columns that {@link Columns} declares, and those that no coder tells. */
public final class FoundColumns {
  /** A map with more keys than this is one value, and not a row. */
  private static final int MOST_KEYS = 500;

  private FoundColumns() {}

  /** Visits the columns of one element. The coder may be that of other elements. */
  public static void forEach(@Nullable Object element, Coder<?> coder, Fields.Visitor visitor) {
    Declaration declared = new Declaration(coder);
    if (element instanceof KV<?, ?> pair) {
      spread(pair.getKey(), declared.argument(0), KEY, KEY + ".", visitor);
      spread(pair.getValue(), declared.argument(1), VALUE, VALUE + ".", visitor);
    } else {
      spread(element, declared, VALUE, "", visitor);
    }
  }

  /** One element's values by column name. */
  public static Map<String, @Nullable Object> of(@Nullable Object element, Coder<?> coder) {
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    forEach(element, coder, (name, value, declared) -> columns.put(name, value));
    return columns;
  }

  private static void spread(
      @Nullable Object value,
      Declaration declared,
      String name,
      String prefix,
      Fields.Visitor visitor) {
    Fields.Visitor fields =
        (field, content, own) ->
            visitor.visit(prefix.isEmpty() ? field : prefix + field, RowForm.unwrap(content), own);
    if (value instanceof Map<?, ?> map && isRow(map, declared)) {
      map.forEach((key, each) -> fields.visit(key.toString(), each, Declaration.NONE));
    } else if (!Fields.forEach(value, declared, true, fields)) {
      visitor.visit(
          name, RowForm.unwrap(value), value instanceof Optional ? declared.argument(0) : declared);
    }
  }

  /** As a TableRow is. A map whose coder gives the types of its keys and values is one value. */
  private static boolean isRow(Map<?, ?> map, Declaration declared) {
    return !(declared.source() instanceof MapCoder)
        && !map.isEmpty()
        && map.size() <= MOST_KEYS
        && map.keySet().stream().allMatch(key -> key instanceof CharSequence);
  }
}
