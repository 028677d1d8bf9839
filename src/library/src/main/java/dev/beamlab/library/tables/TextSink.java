package dev.beamlab.library.tables;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.beam.sdk.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Joins texts into a file. Beam's own sink would end each with a line break, and nothing else. */
final class TextSink implements FileIO.Sink<String> {

  private final String head;
  private final String between;
  private final String tail;
  private transient @Nullable Writer file;
  private transient boolean empty;

  TextSink(String head, String between, String tail) {
    this.head = head;
    this.between = between;
    this.tail = tail;
  }

  @Override
  public void open(WritableByteChannel channel) throws IOException {
    file = new BufferedWriter(Channels.newWriter(channel, StandardCharsets.UTF_8));
    file.write(head);
    empty = true;
  }

  @Override
  public void write(String text) throws IOException {
    Objects.requireNonNull(file).write(empty || between.isEmpty() ? text : between + text);
    empty = false;
  }

  @Override
  public void flush() throws IOException {
    Objects.requireNonNull(file).append(tail).flush();
  }
}
