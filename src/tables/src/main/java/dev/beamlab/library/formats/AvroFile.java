package dev.beamlab.library.formats;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.OptionalJar;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** An Avro container file. If its values are not records, they are the one column {@code value}. */
public final class AvroFile implements TypedFile {
  private final SeekableByteChannel channel;
  private final org.apache.avro.Schema stored;
  private final long size;
  private final boolean records;
  private final Schema schema;

  private AvroFile(SeekableByteChannel channel) throws IOException {
    this.channel = channel;
    size = channel.size();
    DataFileReader<Object> head = reader(new GenericDatumReader<>());
    // Avro's reader takes the end of a file inside a block for the end of the rows.
    if (!markerBefore(head.previousSync()).equals(markerBefore(size))) {
      throw Unreadable.damaged("it ends inside a block of rows");
    }
    String codec = head.getMetaString(DataFileConstants.CODEC);
    if (DataFileConstants.XZ_CODEC.equals(codec)
        || DataFileConstants.ZSTANDARD_CODEC.equals(codec)) {
      OptionalJar.AVRO_CODECS.require();
    }
    stored = head.getSchema();
    records = stored.getType() == org.apache.avro.Schema.Type.RECORD;
    FieldType type = AvroValues.of(stored).type();
    schema =
        records
            ? requireNonNull(type.getRowSchema())
            : Schema.builder().addNullableField(Columns.VALUE, type).build();
  }

  public static TypedFile open(SeekableByteChannel channel) throws IOException {
    return new AvroFile(channel);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Cursor rows(int[] columns, long from, long to) throws IOException {
    IOFunction<Decoder, @Nullable Object[]> row =
        records ? AvroValues.fields(stored, columns) : alone(columns.length);
    DataFileReader<@Nullable Object[]> reader =
        reader(
            new DatumReader<>() {
              @Override
              public void setSchema(org.apache.avro.Schema schema) {}

              @Override
              public @Nullable Object[] read(@Nullable Object[] reused, Decoder in)
                  throws IOException {
                return row.apply(in);
              }
            });
    if (from > 0) {
      reader.sync(from);
    }
    long start = reader.previousSync();
    return new Cursor() {
      private long before = -1;
      private long count;

      @Override
      public @Nullable Object @Nullable [] next() throws IOException {

        while (!reader.pastSync(to)) {
          if (reader.hasNext()) {
            count++;
            return reader.next(null);
          }
          if (reader.getBlockCount() != 0) {
            throw Unreadable.damaged("a block of rows is longer than the file");
          }
          // Avro's reader also stops at a block of no rows.
          reader.sync(reader.previousSync());
        }
        return null;
      }

      @Override
      public long number() throws IOException {
        if (before < 0) {
          before = rowsBefore(start);
        }
        return before + count;
      }
    };
  }

  private IOFunction<Decoder, @Nullable Object[]> alone(int columns) {
    AvroValues value = AvroValues.of(stored);
    return in -> Arrays.copyOf(new @Nullable Object[] {value.reader().apply(in)}, columns);
  }

  private long rowsBefore(long offset) throws IOException {
    DataFileReader<Object> blocks = reader(new GenericDatumReader<>());
    long rows = 0;
    while (blocks.previousSync() < offset && blocks.hasNext()) {
      rows += blocks.getBlockCount();
      blocks.nextBlock();
    }
    return rows;
  }

  private ByteBuffer markerBefore(long offset) throws IOException {
    ByteBuffer marker = ByteBuffer.allocate(DataFileConstants.SYNC_SIZE);
    IOUtils.readFully(channel.position(offset - marker.capacity()), marker);
    return marker.flip();
  }

  /** Each has a position of its own in the channel. */
  private <D> DataFileReader<D> reader(DatumReader<D> values) throws IOException {
    SeekableInput input =
        new SeekableInput() {
          private long at;

          @Override
          public void seek(long position) {
            at = position;
          }

          @Override
          public long tell() {
            return at;
          }

          @Override
          public long length() {
            return size;
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = channel.position(at).read(ByteBuffer.wrap(bytes, offset, length));
            at += Math.max(0, read);
            return read;
          }

          @Override
          public void close() {}
        };
    return new DataFileReader<>(input, values);
  }
}
