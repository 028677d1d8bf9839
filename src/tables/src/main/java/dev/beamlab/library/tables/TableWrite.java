package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.WriteFiles;
import org.apache.beam.sdk.io.WriteFilesResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * Writes any elements whose columns are known as a table, in no particular order.
 *
 * <p>A path with a table's extension, such as {@code out/scores.csv}, names one file, which gets
 * all windows of a bounded input. Any other path is the prefix of numbered shards. Shards are
 * written for each window and pane, and are the only form for an unbounded input.
 */
public final class TableWrite<T> extends PTransform<PCollection<T>, WriteFilesResult<Void>> {
  /** Values of {@code shards} that are not a number of shards. */
  private static final int BY_PATH = -1;

  private static final int ONE_FILE = -2;

  private enum Option {
    BYTE_ORDER_MARK,
    FLAT,
    VERBATIM
  }

  private final String path;
  private final FileKind kind;
  private final int shards;
  private final char separator;
  private final Set<Option> options;

  private TableWrite(String path, FileKind kind, int shards, char separator, Set<Option> options) {
    super("Tables.Write" + kind.step);
    this.path = path;
    this.kind = kind;
    this.shards = shards;
    this.separator = separator;
    this.options = options;
  }

  public static <T> TableWrite<T> csv(String path) {
    return new TableWrite<>(path, FileKind.CSV, BY_PATH, '\0', Set.of());
  }

  public static <T> TableWrite<T> json(String path) {
    return new TableWrite<>(path, FileKind.JSON, BY_PATH, '\0', Set.of());
  }

  public static <T> TableWrite<T> byExtension(String path) {
    return new TableWrite<>(path, FileKind.of(path), BY_PATH, '\0', Set.of());
  }

  /** Writes one file with exactly the name given, whatever its extension. */
  public TableWrite<T> asOneFile() {
    return new TableWrite<>(path, kind, ONE_FILE, separator, options);
  }

  /** Writes so many numbered files for each window, or with 0 as many as the runner likes. */
  public TableWrite<T> withShards(int count) {
    isTrue(count >= 0, "The number of shards cannot be " + count + ".");
    return new TableWrite<>(path, kind, count, separator, options);
  }

  /** Names the character between cells. With ';', numbers get a decimal comma. */
  public TableWrite<T> withSeparator(char separator) {
    isTrue(kind == FileKind.CSV, "withSeparator is for CSV.");
    CsvFormat.checkSeparator(separator);
    return new TableWrite<>(path, kind, shards, separator, options);
  }

  /** Starts each file with the mark by which Excel recognises UTF-8. */
  public TableWrite<T> withByteOrderMark() {
    isTrue(kind == FileKind.CSV, "withByteOrderMark is for CSV.");
    return with(Option.BYTE_ORDER_MARK);
  }

  /**
   * Writes text such as {@code =1+1} with no apostrophe, for files that no spreadsheet will open.
   */
  public TableWrite<T> verbatim() {
    isTrue(kind == FileKind.CSV, "verbatim is for CSV. Other formats never change text.");
    return with(Option.VERBATIM);
  }

  /** Gives each field of a KV's key and value a column, such as {@code value.name}. */
  public TableWrite<T> flattened() {
    return with(Option.FLAT);
  }

  private TableWrite<T> with(Option option) {
    Set<Option> more = EnumSet.of(option);
    more.addAll(options);
    return new TableWrite<>(path, kind, shards, separator, more);
  }

  @Override
  public WriteFilesResult<Void> expand(PCollection<T> input) {
    kind.require(this);
    Target target = target(input);
    Columns declared = new Columns(input.getCoder());
    boolean pairs = declared.isKv() && !options.contains(Option.FLAT) && !declared.hasOpaquePart();
    if (!pairs && !declared.gap().isEmpty()) {
      throw new IllegalArgumentException(getName() + " needs columns. " + declared.gap());
    }
    List<Column> columns = pairs ? declared.wholes() : declared.all();
    if (!kind.isText()) {
      TypedFormat<T> format = new TypedFormat<>(kind, declared, columns, path);
      return write(input, new TableSink<>(target, format::sink, format.digits(input)), target);
    }
    String extension = target.extension().toLowerCase(Locale.ROOT);
    char usual = extension.equals(".tsv") || extension.equals(".tab") ? '\t' : ',';
    Format<T> format =
        kind == FileKind.JSON
            ? new JsonFormat<>(declared, columns, extension.equals(".json"))
            : new CsvFormat<>(
                declared,
                columns,
                separator == 0 ? usual : separator,
                options.contains(Option.BYTE_ORDER_MARK),
                options.contains(Option.VERBATIM),
                path);
    Format.TextSink sink = format.sink();
    return write(
        input.apply("Format", ParDo.of(format)).setCoder(StringUtf8Coder.of()),
        new TableSink<>(target, digits -> sink.copy(), null),
        target);
  }

  private <E> WriteFilesResult<Void> write(PCollection<E> input, TableSink<E> sink, Target target) {
    boolean bounded = input.isBounded() == PCollection.IsBounded.BOUNDED;
    boolean global = input.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
    WriteFiles<E, Void, E> write =
        WriteFiles.to(sink).withNumShards(target.oneFile() ? 1 : Math.max(shards, bounded ? 0 : 1));
    // Only a write that ignores windows makes a file for an empty input.
    WriteFiles<E, Void, E> files =
        target.oneFile() || (bounded && global) ? write : write.withWindowedWrites();
    // The steps are named as under FileIO, since a running job is updated by their names.
    return input.apply(compose("Write", (PCollection<E> rows) -> rows.apply(files)));
  }

  private Target target(PCollection<?> input) {
    boolean bounded = input.isBounded() == PCollection.IsBounded.BOUNDED;
    if (shards == ONE_FILE && !bounded) {
      throw new IllegalArgumentException(
          "An unbounded collection never ends, so it cannot be written as the one file "
              + path
              + ". Window it and drop .asOneFile(), for a file per window.");
    }
    return Target.of(
        path, kind, named -> shards == ONE_FILE || (shards == BY_PATH && bounded && named));
  }

  /** Beam calls this when the pipeline is run. Until then its graph cannot be walked. */
  @Override
  public void validate(
      @Nullable PipelineOptions options,
      Map<TupleTag<?>, PCollection<?>> inputs,
      Map<TupleTag<?>, PCollection<?>> outputs) {
    inputs.values().forEach(input -> OwnInput.refuse(input, target(input)));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("path", path).withLabel("Output Path"));
  }
}
