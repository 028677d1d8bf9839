package dev.beamlab.library.formats;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a column that is not nested, many values at a time. Most columns are such, and Parquet's
 * record reader takes several calls for each of their values.
 */
final class ParquetColumn {
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final ParquetScalars.Leaf converter;
  private final int[] levels;
  private final int[] ids;

  /** Of the page: its rows not yet read, which of them have values, and either ids or values. */
  private int left;

  private @Nullable ParquetRuns present;
  private @Nullable ParquetRuns keys;
  private @Nullable ValuesReader values;
  private @Nullable Object last;

  ParquetColumn(ColumnDescriptor column, PageReader pages, int batch) throws IOException {
    this.column = column;
    this.pages = pages;
    levels = new int[batch];
    ids = new int[batch];
    converter =
        (ParquetScalars.Leaf)
            ParquetScalars.of(column.getPrimitiveType()).converter().apply(value -> last = value);
    DictionaryPage dictionary = pages.readDictionaryPage();
    if (dictionary != null) {
      converter.setDictionary(dictionary.getEncoding().initDictionary(column, dictionary));
    }
  }

  /** Older writers' levels and differences of bytes have quirks, which Parquet's reader knows. */
  static boolean reads(ColumnDescriptor column, ColumnChunkMetaData chunk) {
    return column.getMaxRepetitionLevel() == 0
        && (column.getMaxDefinitionLevel() == 0 || chunk.getEncodings().contains(Encoding.RLE))
        && !chunk.getEncodings().contains(Encoding.DELTA_BYTE_ARRAY);
  }

  /** Puts the next value at {@code place} in each of the rows. */
  void fill(@Nullable Object[][] rows, int place) throws IOException {
    for (int done = 0; done < rows.length; ) {
      if (left == 0) {
        turnPage();
      }
      int count = Math.min(left, rows.length - done);
      int filled = count;
      if (present != null) {
        present.read(levels, count);
        for (int i = 0; i < count; i++) {
          filled -= 1 - levels[i];
        }
      }
      if (keys != null) {
        keys.read(ids, filled);
      }
      for (int i = 0, id = 0; i < count; i++) {
        if (filled == count || levels[i] != 0) {
          rows[done + i][place] =
              values == null ? converter.inDictionary(ids[id++]) : readValue(values);
        }
      }
      done += count;
      left -= count;
    }
  }

  private @Nullable Object readValue(ValuesReader in) {
    switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> converter.addBoolean(in.readBoolean());
      case INT32 -> converter.addInt(in.readInteger());
      case INT64 -> converter.addLong(in.readLong());
      case FLOAT -> converter.addFloat(in.readFloat());
      case DOUBLE -> converter.addDouble(in.readDouble());
      default -> converter.addBinary(in.readBytes());
    }
    return last;
  }

  private void turnPage() throws IOException {
    DataPage page = pages.readPage();
    boolean optional = column.getMaxDefinitionLevel() > 0;
    if (page instanceof DataPageV1 first && (!optional || first.getDlEncoding() == Encoding.RLE)) {
      ByteBufferInputStream in = first.getBytes().toInputStream();
      present = optional ? new ParquetRuns(in.slice(BytesUtils.readIntLittleEndian(in)), 1) : null;
      start(page, first.getValueEncoding(), in);
    } else if (page instanceof DataPageV2 second) {
      ByteBufferInputStream in = second.getDefinitionLevels().toInputStream();
      present = optional ? new ParquetRuns(in.slice(in.available()), 1) : null;
      start(page, second.getDataEncoding(), second.getData().toInputStream());
    } else {
      throw Unreadable.damaged(
          "column \"" + column.getPath()[0] + "\" does not have the pages that it should");
    }
  }

  private void start(DataPage page, Encoding encoding, ByteBufferInputStream in)
      throws IOException {
    left = page.getValueCount();
    keys = null;
    values = null;
    if (!encoding.usesDictionary()) {
      values = encoding.getValuesReader(column, ValuesType.VALUES);
      values.initFromPage(left, in);
    } else {
      // A page of nothing but nulls may have no bytes.
      int width = in.available() == 0 ? 0 : in.read();
      keys =
          new ParquetRuns(
              in.available() == 0 ? ByteBuffer.allocate(0) : in.slice(in.available()), width);
    }
  }
}
