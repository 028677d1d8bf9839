package dev.beamlab.library.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A Parquet file, whose blocks are its row groups. */
public final class ParquetFile implements TypedFile {
  /** The footer's length, and the format's mark. */
  private static final int TAIL = 8;

  private static final int BATCH = 256;

  private final SeekableByteChannel channel;
  private final ParquetMetadata footer;
  private final MessageType type;
  private final Schema schema;

  private ParquetFile(SeekableByteChannel channel) throws IOException {
    this.channel = channel;
    ByteBuffer tail = ByteBuffer.allocate(TAIL).order(ByteOrder.LITTLE_ENDIAN);
    IOUtils.readFully(channel.position(Math.max(0, channel.size() - TAIL)), tail);
    long start = channel.size() - TAIL - Integer.toUnsignedLong(tail.getInt(0));
    if (!new String(tail.array(), Integer.BYTES, Integer.BYTES, UTF_8)
            .equals(ParquetFileWriter.MAGIC_STR)
        || start < 0) {
      throw Unreadable.damaged("it does not end in a Parquet footer");
    }
    var stored = Util.readFileMetaData(new BufferedInputStream(ParquetPages.from(channel, start)));
    if (stored.isSetEncryption_algorithm()) {
      throw new Unreadable("it is encrypted. Read a copy that is not.");
    }
    // The converter fails on a logical type that is newer than itself.
    stored.getSchema().stream()
        .filter(field -> field.isSetLogicalType() && !field.getLogicalType().isSet())
        .forEach(SchemaElement::unsetLogicalType);
    footer = new ParquetMetadataConverter().fromParquetMetadata(stored);
    type = footer.getFileMetaData().getSchema();
    schema = ParquetValues.schema(type);
  }

  public static TypedFile open(SeekableByteChannel channel) throws IOException {
    return new ParquetFile(channel);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Cursor rows(int[] columns, long from, long to) {
    List<Type> fields = IntStream.of(columns).mapToObj(type::getType).toList();
    MessageType wanted = new MessageType(type.getName(), fields);
    Iterator<BlockMetaData> groups = footer.getBlocks().iterator();
    return new Cursor() {
      private IOSupplier<@Nullable Object[]> reader = () -> new Object[0];
      private long number;
      private long left;

      @Override
      public @Nullable Object @Nullable [] next() throws IOException {
        while (left == 0) {
          if (!groups.hasNext()) {
            return null;
          }
          enter(groups.next());
        }
        left--;
        number++;
        return reader.get();
      }

      private void enter(BlockMetaData group) throws IOException {
        long start =
            group.getRowCount() == 0
                ? -1
                : Math.max(0, Math.min(group.getStartingPos(), channel.size() - 1));
        if (start < from || start >= to) {
          number += group.getRowCount();
          return;
        }
        left = group.getRowCount();
        reader = reader(wanted, group);
      }

      @Override
      public long number() {
        return number;
      }
    };
  }

  private IOSupplier<@Nullable Object[]> reader(MessageType wanted, BlockMetaData group)
      throws IOException {
    Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    group.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
    Function<ColumnDescriptor, ColumnChunkMetaData> chunk =
        column ->
            requireNonNull(chunks.get(ColumnPath.get(column.getPath())), "a column is missing");
    PageReadStore pages =
        new PageReadStore() {
          @Override
          public PageReader getPageReader(ColumnDescriptor column) {
            return new ParquetPages(channel, chunk.apply(column));
          }

          @Override
          public long getRowCount() {
            return group.getRowCount();
          }
        };
    if (wanted.getFields().stream().anyMatch(field -> !field.isPrimitive())
        || !wanted.getColumns().stream()
            .allMatch(column -> ParquetColumn.reads(column, chunk.apply(column)))) {
      return new ColumnIOFactory(footer.getFileMetaData().getCreatedBy())
              .getColumnIO(wanted)
              .getRecordReader(pages, ParquetValues.rows(wanted))
          ::read;
    }
    List<ParquetColumn> columns = new ArrayList<>();
    for (ColumnDescriptor column : wanted.getColumns()) {
      columns.add(new ParquetColumn(column, pages.getPageReader(column), BATCH));
    }
    return new IOSupplier<>() {
      private @Nullable Object[][] rows = {};
      private int given;
      private long unread = group.getRowCount();

      @Override
      public @Nullable Object[] get() throws IOException {
        if (given == rows.length) {
          rows = new Object[(int) Math.min(BATCH, unread)][];
          Arrays.setAll(rows, row -> new Object[columns.size()]);
          for (int i = 0; i < columns.size(); i++) {
            columns.get(i).fill(rows, i);
          }
          unread -= rows.length;
          given = 0;
        }
        return rows[given++];
      }
    };
  }
}
