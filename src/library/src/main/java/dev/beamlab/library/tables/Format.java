package dev.beamlab.library.tables;

import dev.beamlab.library.records.RowForm;
import java.io.IOException;
import java.util.Objects;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.Row;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/**
 * Turns each element into its text in a table's file. This comes before the shuffle that gathers a
 * file's rows, so it runs on every worker, and text is cheaper to shuffle than Rows.
 */
abstract class Format<T> extends DoFn<T, String> {
  private static final long serialVersionUID = 1;

  private final RowForm form;
  private transient @Nullable StringBuilderWriter buffer;

  Format(RowForm form) {
    this.form = form;
  }

  /** A row's text, with its line break. */
  abstract String text(Row row) throws IOException;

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
    out.output(text((Row) Objects.requireNonNull(form.apply(element))));
  }
}
