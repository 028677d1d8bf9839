package dev.beamlab.library.tables;

import dev.beamlab.library.sources.Patterns;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.ReadableByteChannel;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.FileBasedSource;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.ValueProvider.StaticValueProvider;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that match a pattern, each in as many parts as the runner asks for. A part holds
 * the rows that start within its range of bytes.
 */
final class TableSource<T> extends FileBasedSource<T> {
  /** Each part has to look at the head of its file, which smaller parts would not repay. */
  static final long MIN_PART = 1 << 20;

  /**
   * What the source emits for each row.
   *
   * @param ofRow may throw, to refuse the row
   * @param ofFailure may throw, to stop the read
   */
  record Outcomes<T>(
      Coder<T> coder,
      SerializableFunction<@Nullable Object[], T> ofRow,
      SerializableFunction<BadRow, T> ofFailure)
      implements Serializable {}

  private final Plan plan;
  private final Outcomes<T> outcomes;

  /** The source of the whole file, which surveys it once for the parts that stay in this JVM. */
  private final transient @Nullable TableSource<T> whole;

  private transient @Nullable Survey survey;

  TableSource(String pattern, Plan plan, Outcomes<T> outcomes) {
    super(StaticValueProvider.of(pattern), MIN_PART);
    this.plan = plan;
    this.outcomes = outcomes;
    this.whole = null;
  }

  private TableSource(Metadata file, long start, long end, TableSource<T> parent) {
    super(file, MIN_PART, start, end);
    this.plan = parent.plan;
    this.outcomes = parent.outcomes;
    this.whole = parent.getMode() == Mode.FILEPATTERN ? null : parent;
  }

  @Override
  protected TableSource<T> createForSubrangeOfFile(Metadata file, long start, long end) {
    return new TableSource<>(file, start, end, this);
  }

  /** A file in one part keeps no survey, since there may be thousands of such files. */
  private Binding bind() throws IOException {
    boolean isPart = getStartOffset() > 0 || getEndOffset() < getSingleFileMetadata().sizeBytes();
    return whole != null && isPart
        ? new Binding(plan, whole.sharedSurvey())
        : plan.bind(getSingleFileMetadata());
  }

  private synchronized Survey sharedSurvey() throws IOException {
    if (survey == null) {
      survey = plan.bind(getSingleFileMetadata()).survey;
    }
    return survey;
  }

  @Override
  protected FileBasedReader<T> createSingleFileReader(PipelineOptions options) {
    return new PartReader<>(this);
  }

  @Override
  protected boolean isSplittable() throws Exception {
    return plan.settings().splitting
        && super.isSplittable()
        && (getMode() == Mode.FILEPATTERN
            || (TableFile.compression(getSingleFileMetadata().resourceId().toString())
                    == Compression.UNCOMPRESSED
                && Patterns.hasOffsets(getSingleFileMetadata())));
  }

  @Override
  public Coder<T> getOutputCoder() {
    return outcomes.coder();
  }

  private static final class PartReader<T> extends FileBasedReader<T> {
    private final TableSource<T> source;
    private @Nullable Binding binding;
    private @Nullable RawRows rows;
    private @Nullable T current;
    private long count;
    private boolean mayHoldTotals;
    private boolean endsFile = true;

    /** The offset at which the rows start, and the lines before it, or -1 until they are needed. */
    private long start;

    private long linesBefore = -1;

    PartReader(TableSource<T> source) {
      super(source);
      this.source = source;
    }

    /** Beam would wrap a failure here and hide its message, so the work waits for the first row. */
    @Override
    protected void startReading(ReadableByteChannel channel) {}

    @Override
    protected boolean readNextRecord() throws IOException {
      if (binding == null) {
        binding = source.bind();
      }
      TableFile file = binding.survey.file();
      try {
        if (rows == null) {
          rows = binding.survey.layout().rows(open(file, binding.survey.layout()));
        }
        if (!advance(rows, file)) {
          if (mayHoldTotals && endsFile && !binding.survey.complete()) {
            // Only the sums of the whole file can tell.
            binding.survey.refuseTotals(Long.MAX_VALUE);
          }
          return false;
        }
        mayHoldTotals = rows.mayHoldTotals();
        current = outcome(rows, binding);
        count++;
        return true;
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }

    private java.io.Reader open(TableFile file, Layout layout) throws IOException {
      long from = source.getStartOffset();
      long to = source.getEndOffset();
      boolean whole = from == 0 && to >= file.metadata.sizeBytes();
      if (whole || !layout.isSplittable() || !file.isSeekable()) {
        linesBefore = layout.firstLine() - 1;
        return from == 0 ? file.fromLine(layout.firstLine()) : java.io.Reader.nullReader();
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
        return file.between(start, end);
      }
    }

    private boolean advance(RawRows rows, TableFile file) throws IOException {
      try {
        return rows.next();
      } catch (Misfit e) {
        throw e.at(file.name(), line(rows, file));
      }
    }

    private T outcome(RawRows rows, Binding binding) throws IOException {
      String column = null;
      String reason;
      try {
        return source.outcomes.ofRow.apply(binding.fields.apply(rows.value()));
      } catch (Misfit e) {
        column = e.column;
        reason = e.reason;
      } catch (RuntimeException e) {
        // The record's own constructor refused the values.
        reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
      }
      TableFile file = binding.survey.file();
      return source.outcomes.ofFailure.apply(
          new BadRow(file.name(), line(rows, file), column, reason, rows.text()));
    }

    private long line(RawRows rows, TableFile file) throws IOException {
      if (linesBefore < 0) {
        try (RowStarts starts = new RowStarts(file)) {
          linesBefore = starts.linesBefore(start);
        }
      }
      return linesBefore + rows.line();
    }

    @Override
    public T getCurrent() {
      if (current == null) {
        throw new NoSuchElementException();
      }
      return current;
    }

    /** The parser does not tell where a row starts, so a part is one block to Beam. */
    @Override
    protected long getCurrentOffset() {
      return source.getStartOffset();
    }

    @Override
    protected boolean isAtSplitPoint() {
      return count == 1;
    }

    @Override
    public boolean allowsDynamicSplitting() {
      return false;
    }

    @Override
    public void close() throws IOException {
      try {
        if (rows != null) {
          rows.close();
        }
      } finally {
        super.close();
      }
    }
  }
}
