package dev.beamlab.kernel.notebook;

import dev.beamlab.library.elements.Secrets;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Why a cell stopped.
 *
 * @param kind one word, such as {@code CompileError} or the name of an exception
 * @param text the whole message
 * @param exit the status, if the cell called {@code System.exit}
 */
public record CellError(String kind, String text, OptionalInt exit) {
  /** It may quote the source, and is saved with the notebook. */
  public CellError {
    text = Secrets.mask(text);
  }

  public CellError(String kind, String text) {
    this(kind, text, OptionalInt.empty());
  }

  /** As Jupyter has an error. */
  public Map<String, Object> fields() {
    return Map.of("ename", kind, "evalue", text, "traceback", text.lines().toList());
  }

  /** The same with {@code key} set to "error", in a map to which more can be put. */
  public Map<String, Object> fields(String key) {
    Map<String, Object> fields = new HashMap<>(fields());
    fields.put(key, "error");
    return fields;
  }
}
