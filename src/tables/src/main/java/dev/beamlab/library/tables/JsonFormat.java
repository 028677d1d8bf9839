package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object a line, as JSON Lines or inside one array. */
final class JsonFormat<T> extends Format<T> {

  private final boolean array;

  private transient @Nullable JsonGenerator json;

  JsonFormat(Columns declared, List<Column> columns, boolean array) {
    super(declared, columns);
    this.array = array;
  }

  @Override
  String text(@Nullable Object[] row) throws IOException {
    if (json == null) {
      json = JsonValues.FACTORY.createGenerator(buffer).setRootValueSeparator(null);
    }
    json.writeRaw(array ? "\n" : "");
    json.writeStartObject();
    for (int i = 0; i < row.length; i++) {
      json.writeFieldName(columns.get(i).name());
      JsonValues.write(json, row[i]);
    }
    json.writeEndObject();
    json.writeRaw(array ? "" : "\n");
    json.flush();
    return takeBuffered();
  }

  @Override
  TextSink sink() {
    return array ? new TextSink("[", ",", "\n]\n") : new TextSink("", "", "");
  }
}
