package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.formats.AvroFile;
import dev.beamlab.library.formats.ParquetFile;
import dev.beamlab.library.formats.TypedFile;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Part of a file that states its schema. Only the columns of the output are decoded. */
final class TypedPart implements Part {
  private final TableFile file;
  private final SeekableByteChannel channel;
  private final TypedFile typed;
  private TypedFile.@Nullable Cursor cursor;

  /** The columns that are decoded, and for each field of the output its place among them. */
  private int[] columns = {};

  private int[] places = {};
  private Converter[] converters = {};
  private boolean unchanged;
  private @Nullable Object[] row = {};

  TypedPart(Metadata metadata, ReadSettings settings) throws IOException {
    file = new TableFile(metadata, settings);
    channel = file.channel();
    try {
      typed =
          settings.kind == FileKind.PARQUET ? ParquetFile.open(channel) : AvroFile.open(channel);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      channel.close();
      throw file.unreadable(e);
    }
  }

  Schema schema() {
    return typed.schema();
  }

  /** Ties the file's columns to the plan's, and starts at the first block within a range. */
  void select(Plan plan, long from, long to) {
    try {
      int[] sources = plan.sources(schema().getFieldNames());
      int[] used = plan.positions();
      columns =
          IntStream.of(used)
              .map(field -> sources[field])
              .filter(source -> source != Plan.FILE_NAME)
              .distinct()
              .toArray();
      places =
          IntStream.of(used).map(field -> ArrayUtils.indexOf(columns, sources[field])).toArray();
      Converter[] all = new Converter[sources.length];
      Arrays.setAll(all, field -> converter(plan, field, sources[field]));
      converters = IntStream.of(used).mapToObj(field -> all[field]).toArray(Converter[]::new);
      unchanged =
          columns.length == used.length && Stream.of(converters).allMatch(Converter.SAME::equals);
      cursor = typed.rows(columns, from, to);
    } catch (Misfit e) {
      throw e.at(file.name());
    } catch (IOException | RuntimeException e) {
      throw file.unreadable(e);
    }
  }

  private Converter converter(Plan plan, int field, int source) {
    if (source == Plan.FILE_NAME) {
      String name = file.name();
      return raw -> name;
    }
    FieldType stored = schema().getField(source).getType();
    FieldType wanted = plan.schema().getField(field).getType();
    try {
      if (!plan.isDeclared(field) && !stored.equals(wanted)) {
        throw new Misfit(
            "its type is %s, but the table's is %s. Read files with different types separately or into a record, and apply the read again after a file changes."
                .formatted(Retyping.name(stored), Retyping.name(wanted)));
      }
      return new Retyping(plan.settings()).converter(stored, wanted);
    } catch (Misfit e) {
      throw e.in(schema().nameOf(source));
    }
  }

  @Override
  public boolean next() {
    try {
      @Nullable Object[] next = requireNonNull(cursor).next();
      row = next == null ? row : next;
      return next != null;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw file.unreadable(e);
    }
  }

  @Override
  public @Nullable Object[] fields() {
    if (unchanged) {
      return row;
    }
    @Nullable Object[] fields = new Object[places.length];
    for (int i = 0; i < fields.length; i++) {
      try {
        fields[i] = converters[i].convert(places[i] < 0 ? null : row[places[i]]);
      } catch (Misfit e) {
        throw e.in(schema().nameOf(columns[places[i]]));
      }
    }
    return fields;
  }

  @Override
  public BadRow refused(@Nullable String column, String reason) throws IOException {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < columns.length; i++) {
      Schema.Field field = schema().getField(columns[i]);
      values.put(field.getName(), PlainValues.of(row[i], field.getType()));
    }
    return new BadRow(
        file.name(), requireNonNull(cursor).number(), column, reason, JsonValues.text(values));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
