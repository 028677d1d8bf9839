package dev.beamlab.library.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Writes Parquet with Snappy and checksums, from the parts of Parquet's writer that need no Hadoop.
 */
public final class ParquetSink implements RowSink {
  /** A row group is held in memory until it is full, and is what one worker reads. */
  private static final int GROUP_ROWS = 1 << 18;

  private static final long GROUP_BYTES = 64 << 20;
  private static final int ROWS_BETWEEN_CHECKS = 16;

  private final ParquetProperties properties =
      ParquetProperties.builder().withPageWriteChecksumEnabled(true).build();
  private final List<ParquetFields> fields;
  private final MessageType type;
  private final ParquetFileWriter file;
  private @Nullable Group group;
  private int rows;

  private record Group(
      ColumnChunkPageWriteStore pages, ColumnWriteStore columns, RecordConsumer out) {}

  private ParquetSink(OutputStream out, List<Stored> columns, Digits digits) throws IOException {
    fields = columns.stream().map(column -> ParquetFields.of(column, digits)).toList();
    type = new MessageType("schema", ParquetFields.types(fields));
    file =
        new ParquetFileWriter(
            new Output(out), type, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
    file.start();
  }

  public static RowSink open(OutputStream out, List<Stored> columns, Digits digits)
      throws IOException {
    return new ParquetSink(out, columns, digits);
  }

  @Override
  public void write(@Nullable Object[] row) throws IOException {
    if (group == null) {
      var pages =
          new ColumnChunkPageWriteStore(
              new Compressor(),
              type,
              properties.getAllocator(),
              properties.getColumnIndexTruncateLength(),
              true);
      ColumnWriteStore columns = properties.newColumnWriteStore(type, pages);
      group =
          new Group(
              pages, columns, new ColumnIOFactory().getColumnIO(type).getRecordWriter(columns));
    }
    group.out.startMessage();
    ParquetFields.write(group.out, fields, Arrays.asList(row));
    group.out.endMessage();
    if (++rows == GROUP_ROWS
        || (rows % ROWS_BETWEEN_CHECKS == 0 && group.columns.getBufferedSize() > GROUP_BYTES)) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    if (group != null) {
      group.out.flush();
      file.startBlock(rows);
      group.columns.flush();
      group.pages.flushToFileWriter(file);
      file.endBlock();
      group = null;
      rows = 0;
    }
  }

  @Override
  public void finish() throws IOException {
    endGroup();
    file.end(Map.of());
  }

  private static final class Compressor implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(Snappy.compress(page.toInputStream().readAllBytes()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
  }

  private static final class Output extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Output(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
