package dev.beamlab.library.tables;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.jspecify.annotations.Nullable;

/** What the user said about a read. Null or zero means that the file decides. */
final class ReadSettings implements Serializable, Cloneable {
  /** How much text is surveyed to infer a schema, over all files. */
  static final long DEFAULT_SAMPLE = 4 << 20;

  final FileKind kind;
  String charset = "UTF-8";
  long sampleSize = DEFAULT_SAMPLE;
  boolean splitting = true;
  Map<String, FieldType> columnTypes = Map.of();
  @Nullable String fileColumn;

  /** The spellings of null that R and SQL exports use. They hold in columns that are not text. */
  Set<String> nullValues = Set.of("NA", "NULL", "null");

  /** The user's own spellings of null, which hold in every column. */
  Set<String> declaredNulls = Set.of();

  int decimalMark;
  int dateOrder;
  @Nullable String dateFormat;
  @Nullable ZoneId zone;

  char separator;
  boolean quotes = true;
  char quote;
  boolean backslashEscapes;
  char comment;
  boolean verbatim;
  boolean keepEmptyRows = true;
  @Nullable String sheet;
  int headerLine;
  boolean unitsRow;
  @Nullable List<String> columnNames;
  @Nullable Boolean keepTotals;
  @Nullable Boolean keepNotes;

  @Nullable String rowsAt;

  ReadSettings(FileKind kind) {
    this.kind = kind;
  }

  char quoteMark() {
    return quote == 0 ? '"' : quote;
  }

  boolean isJson() {
    return kind == FileKind.JSON;
  }

  /** A changed copy. Settings are never changed once a transform holds them. */
  ReadSettings with(Consumer<ReadSettings> change) {
    try {
      ReadSettings copy = (ReadSettings) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Whether {@code text} stands for a missing number, date or truth value. */
  boolean isNull(String text) {
    // Hashing each number and date to look it up would cost as much as parsing it.
    return text.isEmpty()
        || (text.charAt(0) > '9' && nullValues.contains(text))
        || declaredNulls.contains(text);
  }
}
