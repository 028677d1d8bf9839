package dev.beamlab.library.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.SourceTestUtils;
import org.apache.beam.sdk.values.Row;

/** Reads a table through its source, in file order and with no runner. */
final class Reads {
  private static final PipelineOptions OPTIONS = PipelineOptionsFactory.create();

  private Reads() {}

  static String file(Path dir, String name, String text) {
    try {
      return Files.writeString(dir.resolve(name), text).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> List<T> all(TableRead<T> read) throws IOException {
    return SourceTestUtils.readFromSource(read.source(), OPTIONS);
  }

  /** The values of each row. */
  static List<List<Object>> values(TableRead<Row> read) throws IOException {
    return all(read).stream().map(Row::getValues).toList();
  }

  /** Rows and failures, from parts of the file that start at the given offsets. */
  static List<Object> inParts(TableRead<Row> read, Metadata file, List<Long> cuts)
      throws IOException {
    var both = new TableSource.Outcomes<Object>(null, Arrays::asList, failure -> failure);
    TableSource<Object> source = new TableSource<>(read.pattern, read.plan(), both);
    List<Object> found = new ArrayList<>();
    for (int i = 0; i < cuts.size(); i++) {
      long end = i + 1 < cuts.size() ? cuts.get(i + 1) : file.sizeBytes();
      found.addAll(
          SourceTestUtils.readFromSource(
              source.createForSubrangeOfFile(file, cuts.get(i), end), OPTIONS));
    }
    return found;
  }

  /** The schema as in {@code name STRING, born date}. */
  static String columns(TableRead<Row> read) {
    return columns(read.plan().schema());
  }

  private static String columns(Schema schema) {
    return schema.getFields().stream()
        .map(field -> field.getName() + " " + type(field.getType()))
        .collect(Collectors.joining(", "));
  }

  private static String type(Schema.FieldType type) {
    return switch (type.getTypeName()) {
      case ROW -> "{" + columns(type.getRowSchema()) + "}";
      case ARRAY -> "[" + type(type.getCollectionElementType()) + "]";
      case LOGICAL_TYPE -> type.getLogicalType().getClass().getSimpleName();
      default -> type.getTypeName().name();
    };
  }
}
