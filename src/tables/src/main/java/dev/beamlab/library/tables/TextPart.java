package dev.beamlab.library.tables;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Part of a file whose rows have to be parsed: CSV, JSON, or a sheet, which is always one part. */
final class TextPart implements Part {
  private static final Logger LOG = LoggerFactory.getLogger(TextPart.class);

  private final Binding binding;
  private final TableFile file;
  private final RawRows rows;
  private boolean mayHoldTotals;
  private boolean endsFile = true;

  /** The offset at which the rows start, and the lines before it, or -1 until they are needed. */
  private long start;

  private long linesBefore = -1;

  TextPart(Binding binding, long from, long to) {
    this.binding = binding;
    file = binding.survey.file();
    try {
      rows = open(binding.survey.layout(), from, to);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private RawRows open(Layout layout, long from, long to) throws IOException {
    boolean whole = from == 0 && to >= file.metadata.sizeBytes();
    if (whole || !layout.isSplittable() || !file.isSeekable()) {
      linesBefore = layout.firstLine() - 1;
      return from == 0 ? layout.rows(file) : layout.rows(Reader.nullReader());
    }
    try (RowStarts starts = new RowStarts(file)) {
      long firstRow = starts.ofLine(layout.firstLine());
      start = from <= firstRow ? firstRow : layout.rowAtOrAfter(starts, from, firstRow);
      long end = to <= firstRow ? firstRow : layout.rowAtOrAfter(starts, to, firstRow);
      if (start > end) {
        throw new Misfit(
                "its quotes do not show where its rows start. Add .withoutSplitting() to read it"
                    + " from the top.")
            .at(file.name());
      }
      endsFile = end >= file.metadata.sizeBytes();
      return layout.rows(file.between(start, end));
    }
  }

  @Override
  public boolean next() {
    try {
      if (advance()) {
        mayHoldTotals = rows.mayHoldTotals();
        return true;
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    if (rows.skippedAtEnd() != null) {
      LOG.warn("{}: skipped {}.", file.name(), rows.skippedAtEnd());
    }
    if (mayHoldTotals && endsFile && !binding.survey.complete()) {
      // Only the sums of the whole file can tell.
      binding.survey.refuseTotals(Long.MAX_VALUE);
    }
    return false;
  }

  private boolean advance() throws IOException {
    try {
      return rows.next();
    } catch (Misfit e) {
      throw e.at(file, line());
    }
  }

  @Override
  public @Nullable Object[] fields() {
    return binding.fields.apply(rows.value());
  }

  @Override
  public BadRow refused(@Nullable String column, String reason) throws IOException {
    return new BadRow(file.name(), line(), column, reason, rows.text());
  }

  private long line() throws IOException {
    if (linesBefore < 0) {
      try (RowStarts starts = new RowStarts(file)) {
        linesBefore = starts.linesBefore(start);
      }
    }
    return linesBefore + rows.line();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
