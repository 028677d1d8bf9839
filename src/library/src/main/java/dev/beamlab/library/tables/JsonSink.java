package dev.beamlab.library.tables;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Writes one object a line, as JSON Lines or inside one array. */
final class JsonSink<T> implements FileIO.Sink<T> {
  private static final long serialVersionUID = 1;

  private final SerializableFunction<T, Row> toRow;
  private final boolean array;
  private transient @Nullable JsonGenerator json;
  private transient boolean empty;

  JsonSink(SerializableFunction<T, Row> toRow, boolean array) {
    this.toRow = toRow;
    this.array = array;
  }

  @Override
  public void open(WritableByteChannel channel) throws IOException {
    json = JsonValues.FACTORY.createGenerator(Channels.newWriter(channel, StandardCharsets.UTF_8));
    json.setRootValueSeparator(null);
    json.writeRaw(array ? "[" : "");
    empty = true;
  }

  @Override
  public void write(T element) throws IOException {
    JsonGenerator out = Objects.requireNonNull(json);
    out.writeRaw(!array ? "" : empty ? "\n" : ",\n");
    JsonValues.write(out, PlainValues.of(toRow.apply(element)));
    out.writeRaw(array ? "" : "\n");
    empty = false;
  }

  @Override
  public void flush() throws IOException {
    JsonGenerator out = Objects.requireNonNull(json);
    out.writeRaw(array ? "\n]\n" : "");
    out.flush();
  }
}
