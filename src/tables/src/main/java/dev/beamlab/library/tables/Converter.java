package dev.beamlab.library.tables;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a cell's text, or a value as {@link JsonValues} gives it, into a value for a Row. */
interface Converter {
  Converter SAME = raw -> raw;

  /** Throws {@link Misfit} if the value does not fit. */
  @Nullable Object convert(@Nullable Object raw);

  /** Converts any value but null, and gives null for a spelling of the missing value. */
  interface Present {
    @Nullable Object apply(Object raw);
  }

  static Converter of(Present present, boolean nullable) {
    return raw -> {
      Object value = raw == null ? null : present.apply(raw);
      if (value == null && !nullable) {
        throw new Misfit(
            (raw == null ? "the value is missing" : Misfit.quote(raw) + " stands for null")
                + ", and its field cannot be null. Use a boxed type, such as Integer, or an"
                + " Optional.");
      }
      return value;
    };
  }

  static Present array(Converter elements) {
    return raw -> {
      if (!(raw instanceof List<?> array)) {
        throw new Misfit(Misfit.quote(raw) + " is not a JSON array.");
      }
      List<@Nullable Object> values = new ArrayList<>(array.size());
      array.forEach(element -> values.add(elements.convert(element)));
      return values;
    };
  }

  static Present map(Converter keys, Converter values) {
    return raw -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      ObjectConverter.asObject(raw)
          .forEach((key, value) -> map.put(keys.convert(key), values.convert(value)));
      return map;
    };
  }
}
