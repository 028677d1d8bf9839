package dev.beamlab.library.formats;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * The pages of one column in a row group, each fetched when its values are reached. Parquet's own
 * file reader needs Hadoop, and loads a whole row group before it gives the first row.
 */
final class ParquetPages implements PageReader {
  private static final int MOST_BUFFERED = 1 << 20;

  private final ColumnChunkMetaData chunk;
  private final DataInputStream in;
  private @Nullable PageHeader ahead;
  private long valuesRead;

  ParquetPages(SeekableByteChannel channel, ColumnChunkMetaData chunk) {
    this.chunk = chunk;
    int buffered = (int) Math.min(MOST_BUFFERED, chunk.getTotalSize() + 1);
    in =
        new DataInputStream(
            new BufferedInputStream(from(channel, chunk.getStartingPos()), buffered));
  }

  /** The bytes from an offset on, of a channel that others move too. */
  static InputStream from(SeekableByteChannel channel, long start) {
    return new InputStream() {
      private long at = start;

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = channel.position(at).read(ByteBuffer.wrap(bytes, offset, length));
        at += Math.max(0, read);
        return read;
      }

      @Override
      public int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : one[0] & 0xff;
      }
    };
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = Util.readPageHeader(in);
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        ahead = header;
        return null;
      }
      var page = header.getDictionary_page_header();
      return new DictionaryPage(
          unpacked(header, body(header), 0), page.getNum_values(), encoding(page.getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable DataPage readPage() {
    try {
      while (valuesRead < chunk.getValueCount()) {
        PageHeader header = ahead == null ? Util.readPageHeader(in) : ahead;
        ahead = null;
        byte[] body = body(header);
        DataPage page =
            switch (header.getType()) {
              case DATA_PAGE -> page(header, header.getData_page_header(), body);
              case DATA_PAGE_V2 -> page(header, header.getData_page_header_v2(), body);
              default -> null;
            };
        if (page != null && page.getValueCount() > 0) {
          valuesRead += page.getValueCount();
          return page;
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage page(PageHeader header, DataPageHeader page, byte[] body) throws IOException {
    return new DataPageV1(
        unpacked(header, body, 0),
        page.getNum_values(),
        header.getUncompressed_page_size(),
        null,
        encoding(page.getRepetition_level_encoding()),
        encoding(page.getDefinition_level_encoding()),
        encoding(page.getEncoding()));
  }

  /** Here the levels come before the values, and are never compressed. */
  private DataPage page(PageHeader header, DataPageHeaderV2 page, byte[] body) throws IOException {
    int repetitions = page.getRepetition_levels_byte_length();
    int levels = repetitions + page.getDefinition_levels_byte_length();
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, levels - repetitions),
        encoding(page.getEncoding()),
        page.isIs_compressed()
            ? unpacked(header, body, levels)
            : BytesInput.from(body, levels, body.length - levels),
        null);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private byte[] body(PageHeader header) throws IOException {
    if (header.getCompressed_page_size() > chunk.getTotalSize()) {
      throw damaged("is larger than the column");
    }
    byte[] body = new byte[header.getCompressed_page_size()];
    in.readFully(body);
    if (header.isSetCrc()) {
      CRC32 sum = new CRC32();
      sum.update(body);
      if ((int) sum.getValue() != header.getCrc()) {
        throw damaged("does not match its checksum");
      }
    }
    return body;
  }

  private BytesInput unpacked(PageHeader header, byte[] body, int start) throws IOException {
    int length = body.length - start;
    if (chunk.getCodec() == CompressionCodecName.UNCOMPRESSED || length == 0) {
      return BytesInput.from(body, start, length);
    }
    byte[] out = new byte[header.getUncompressed_page_size() - start];
    InputStream packed = new ByteArrayInputStream(body, start, length);
    long size =
        switch (chunk.getCodec()) {
          // Snappy's native code does not mind the end of the array.
          case SNAPPY ->
              Snappy.uncompressedLength(body, start, length) == out.length
                  ? Snappy.uncompress(body, start, length, out, 0)
                  : -1;
          case ZSTD -> Zstd.decompressByteArray(out, 0, out.length, body, start, length);
          case GZIP -> fill(out, new GZIPInputStream(packed));
          case BROTLI -> fill(out, new BrotliCompressorInputStream(packed));
          case LZ4, LZ4_RAW ->
              chunk.getCodec() == CompressionCodecName.LZ4 && isHadoops(body, start)
                  ? fill(out, new Lz4HadoopStreams().createInputStream(packed))
                  : new Lz4Decompressor().decompress(body, start, length, out, 0, out.length);
          default ->
              throw new Unreadable(
                  "it is compressed with "
                      + chunk.getCodec()
                      + ". Write it with Snappy or Zstandard.");
        };
    if (size != out.length) {
      throw damaged("does not have its stated size");
    }
    return BytesInput.from(out);
  }

  /** How many bytes a stream has, or one more than fit. A checksum is compared only at its end. */
  private static int fill(byte[] out, InputStream stream) throws IOException {
    try (stream) {
      return stream.readNBytes(out, 0, out.length) + stream.readNBytes(1).length;
    }
  }

  /** Writers gave one name to two codecs. Hadoop's starts with a length, which is below 256 MB. */
  private static boolean isHadoops(byte[] body, int start) {
    return (body[start] & 0xf0) == 0;
  }

  private Unreadable damaged(String fault) {
    return Unreadable.damaged(
        "a page of column \"" + chunk.getPath().toDotString() + "\" " + fault);
  }
}
