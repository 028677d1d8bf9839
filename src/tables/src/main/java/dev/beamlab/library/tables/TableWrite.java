package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.sources.Patterns;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.WriteFilesResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.values.PCollection;

/**
 * Writes any elements whose columns are known as a table, in no particular order.
 *
 * <p>A path with a table's extension, such as {@code out/scores.csv}, names one file, which gets
 * all windows of a bounded input. Any other path is the prefix of numbered shards. Shards are
 * written for each window and pane, and are the only form for an unbounded input.
 */
public final class TableWrite<T> extends PTransform<PCollection<T>, WriteFilesResult<Void>> {
  private static final Pattern FILE_NAME =
      Pattern.compile("(?is)(.*?)(\\.(?:csv|tsv|tab|txt|json|jsonl|ndjson))?(\\.gz|\\.bz2)?");

  /** Values of {@code shards} that are not a number of shards. */
  private static final int BY_PATH = -1;

  private static final int ONE_FILE = -2;

  private final String path;
  private final boolean json;
  private final int shards;
  private final char separator;
  private final boolean byteOrderMark;
  private final boolean flat;

  private TableWrite(
      String path, boolean json, int shards, char separator, boolean byteOrderMark, boolean flat) {
    super(json ? "Tables.WriteJson" : "Tables.WriteCsv");
    this.path = path;
    this.json = json;
    this.shards = shards;
    this.separator = separator;
    this.byteOrderMark = byteOrderMark;
    this.flat = flat;
  }

  public static <T> TableWrite<T> csv(String path) {
    return new TableWrite<>(path, false, BY_PATH, '\0', false, false);
  }

  public static <T> TableWrite<T> json(String path) {
    return new TableWrite<>(path, true, BY_PATH, '\0', false, false);
  }

  /** Writes one file with exactly the name given, whatever its extension. */
  public TableWrite<T> asOneFile() {
    return new TableWrite<>(path, json, ONE_FILE, separator, byteOrderMark, flat);
  }

  /** Writes so many numbered files for each window, or with 0 as many as the runner likes. */
  public TableWrite<T> withShards(int count) {
    isTrue(count >= 0, "The number of shards cannot be " + count + ".");
    return new TableWrite<>(path, json, count, separator, byteOrderMark, flat);
  }

  /** Names the character between cells. With ';', numbers get a decimal comma. */
  public TableWrite<T> withSeparator(char separator) {
    isTrue(!json, "withSeparator is for writeCsv.");
    CsvFormat.checkSeparator(separator);
    return new TableWrite<>(path, json, shards, separator, byteOrderMark, flat);
  }

  /** Starts each file with the mark by which Excel recognises UTF-8. */
  public TableWrite<T> withByteOrderMark() {
    isTrue(!json, "withByteOrderMark is for writeCsv.");
    return new TableWrite<>(path, json, shards, separator, true, flat);
  }

  /** Gives each field of a KV's key and value a column, such as {@code value.name}. */
  public TableWrite<T> flattened() {
    return new TableWrite<>(path, json, shards, separator, byteOrderMark, true);
  }

  @Override
  @SuppressWarnings("deprecation") // Only withIgnoreWindowing writes a file for an empty input.
  public WriteFilesResult<Void> expand(PCollection<T> input) {
    boolean directory = path.endsWith("/");
    ResourceId target = Patterns.resource(directory ? path + "part" : path, false);
    String name = Objects.requireNonNull(target.getFilename());
    Matcher parts = FILE_NAME.matcher(name);
    if (!parts.matches()) {
      throw new AssertionError(name);
    }
    String extension = Objects.requireNonNullElse(parts.group(2), json ? ".jsonl" : ".csv");
    boolean bounded = input.isBounded() == PCollection.IsBounded.BOUNDED;
    boolean oneFile =
        shards == ONE_FILE || (shards == BY_PATH && bounded && parts.group(2) != null);
    if (oneFile && !bounded) {
      throw new IllegalArgumentException(
          "An unbounded collection never ends, so it cannot be written as the one file "
              + path
              + ". Window it and drop .asOneFile(), for a file per window.");
    }
    Compression compression = TableFile.compression(parts.group(3) == null ? "" : name);
    Format<T> format = format(input, extension.toLowerCase(Locale.ROOT));
    FileIO.Write<Void, String> write =
        FileIO.<String>write()
            .via(format.sink())
            .to(target.getCurrentDirectory().toString())
            .withCompression(compression)
            .withNumShards(oneFile ? 1 : Math.max(shards, bounded ? 0 : 1))
            .withNaming(
                oneFile ? named(name) : FileIO.Write.defaultNaming(parts.group(1), extension));
    boolean global = input.getWindowingStrategy().getWindowFn() instanceof GlobalWindows;
    return input
        .apply("Format", ParDo.of(format))
        .setCoder(StringUtf8Coder.of())
        .apply("Write", oneFile || (bounded && global) ? write.withIgnoreWindowing() : write);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("path", path).withLabel("Output Path"));
  }

  private static FileIO.Write.FileNaming named(String name) {
    return (window, pane, count, index, compression) -> name;
  }

  private Format<T> format(PCollection<T> input, String extension) {
    Columns declared = new Columns(input.getCoder());
    boolean pairs = declared.isKv() && !flat && !declared.hasOpaquePart();
    if (!pairs && !declared.gap().isEmpty()) {
      throw new IllegalArgumentException(getName() + " needs columns. " + declared.gap());
    }
    List<Column> columns = pairs ? declared.wholes() : declared.all();
    if (json) {
      return new JsonFormat<>(declared, columns, extension.equals(".json"));
    }
    char usual = extension.equals(".tsv") || extension.equals(".tab") ? '\t' : ',';
    return new CsvFormat<>(declared, columns, separator == 0 ? usual : separator, byteOrderMark);
  }
}
