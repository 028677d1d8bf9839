package dev.beamlab.library.tables;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.io.IOException;
import java.util.List;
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
  private transient @Nullable StringBuilderWriter buffer;

  Format(Columns declared, List<Column> columns) {
    this.declared = declared;
    this.columns = columns;
  }

  /** The text, with its line break, of a row of {@link PlainValues}. */
  abstract String text(@Nullable Object[] row) throws IOException;

  /** What makes a file of such texts. */
  abstract TextSink sink();

  /** For a library to write a row into. */
  final StringBuilderWriter buffer() {
    if (buffer == null) {
      buffer = new StringBuilderWriter();
    }
    return buffer;
  }

  final String takeBuffered() {
    String text = buffer().toString();
    buffer().getBuilder().setLength(0);
    return text;
  }

  @ProcessElement
  public void process(@Element T element, OutputReceiver<String> out) throws IOException {
    Columns.Cells cells = declared.cells(element);
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = PlainValues.of(cells.get(columns.get(i)), columns.get(i).type());
    }
    out.output(text(row));
  }
}
