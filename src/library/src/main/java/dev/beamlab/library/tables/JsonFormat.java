package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.beamlab.library.records.RowForm;
import java.io.IOException;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** One object a line, as JSON Lines or inside one array. */
final class JsonFormat<T> extends Format<T> {
  private static final long serialVersionUID = 1;

  private final boolean array;
  private transient @Nullable JsonGenerator json;

  JsonFormat(RowForm form, boolean array) {
    super(form);
    this.array = array;
  }

  @Override
  String text(Row row) throws IOException {
    if (json == null) {
      json = JsonValues.FACTORY.createGenerator(buffer()).setRootValueSeparator(null);
    }
    json.writeRaw(array ? "\n" : "");
    JsonValues.write(json, PlainValues.of(row));
    json.writeRaw(array ? "" : "\n");
    json.flush();
    return takeBuffered();
  }

  @Override
  TextSink sink() {
    return array ? new TextSink("[", ",", "\n]\n") : new TextSink("", "", "");
  }
}
