package dev.beamlab.library.tables;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/**
 * Turns each element into its text in a table's file. This comes before the shuffle that gathers a
 * file's rows, so it runs on every worker, and text is cheaper to shuffle than Rows.
 */
abstract class Format<T> extends DoFn<T, String> {

  private final Columns declared;
  final List<Column> columns;
  final StringBuilderWriter buffer = new StringBuilderWriter();

  Format(Columns declared, List<Column> columns) {
    this.declared = declared;
    this.columns = columns;
  }

  /** The text, with its line break, of a row of {@link PlainValues}. */
  abstract String text(@Nullable Object[] row) throws IOException;

  /** What makes a file of such texts. */
  abstract TextSink sink();

  String takeBuffered() {
    String text = buffer.toString();
    buffer.getBuilder().setLength(0);
    return text;
  }

  @ProcessElement
  public void process(@Element T element, OutputReceiver<String> out) throws IOException {
    out.output(text(PlainValues.all(values(declared, columns, element), columns, false)));
  }

  /** An element's values, as a Row holds them. */
  static @Nullable Object[] values(
      Columns declared, List<Column> columns, @Nullable Object element) {
    Columns.Cells cells = declared.cells(element);
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = cells.get(columns.get(i));
    }
    return row;
  }

  /**
   * Joins texts into a file. Beam's own sink would end each with a line break, and nothing else.
   */
  static final class TextSink implements FileIO.Sink<String> {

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

    TextSink copy() {
      return new TextSink(head, between, tail);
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
}
