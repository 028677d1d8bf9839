package dev.beamlab.library.tables;

import dev.beamlab.library.sources.Patterns;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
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
  private transient boolean shardsChecked;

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
    if (getMode() == Mode.FILEPATTERN && Shards.isShard(file.resourceId())) {
      checkShards();
    }
    return new TableSource<>(file, start, end, this);
  }

  /** The pattern may match other files than when the read was applied. */
  private synchronized void checkShards() {
    try {
      if (!shardsChecked) {
        Shards.refuseMixed(Patterns.match(getFileOrPatternSpec()));
      }
      shardsChecked = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
        && plan.settings().kind != FileKind.XLSX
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
    private @Nullable Part part;
    private @Nullable T current;
    private long count;

    PartReader(TableSource<T> source) {
      super(source);
      this.source = source;
    }

    /** Beam would wrap a failure here and hide its message, so the work waits for the first row. */
    @Override
    protected void startReading(ReadableByteChannel channel) {}

    @Override
    protected boolean readNextRecord() throws IOException {
      if (part == null) {
        part = open();
      }
      if (!part.next()) {
        return false;
      }
      current = outcome(part);
      count++;
      return true;
    }

    private Part open() throws IOException {
      if (!source.plan.settings().kind.isTyped()) {
        return new TextPart(source.bind(), source.getStartOffset(), source.getEndOffset());
      }
      TypedPart typed = new TypedPart(source.getSingleFileMetadata(), source.plan.settings());
      // So that it is closed, even if its columns are refused.
      part = typed;
      typed.select(source.plan, source.getStartOffset(), source.getEndOffset());
      return typed;
    }

    private T outcome(Part part) throws IOException {
      String column = null;
      String reason;
      try {
        return source.outcomes.ofRow.apply(part.fields());
      } catch (Misfit e) {
        column = e.column;
        reason = e.reason;
      } catch (RuntimeException e) {
        // The record's own constructor refused the values.
        reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
      }
      return source.outcomes.ofFailure.apply(part.refused(column, reason));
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
        if (part != null) {
          part.close();
        }
      } finally {
        super.close();
      }
    }
  }
}
