package dev.beamlab.library.sql.steps;

import static java.util.Objects.requireNonNull;

import dev.beamlab.library.records.Tuple;
import dev.beamlab.library.records.TupleCoder;
import dev.beamlab.library.sql.values.ValueException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists of rows in a private temporary file, which is made only if there is one. */
final class RowFile implements AutoCloseable {
  /** Enough for the current row and both edges of many frames. */
  static final int PAGES_FOR_FRAMES = 128;

  private static final int PAGE_BYTES = 8 << 10;

  private record Page(long offset, int length, int rows) {}

  private final TupleCoder coder;
  private @Nullable FileChannel channel;

  RowFile(TupleCoder coder) {
    this.coder = coder;
  }

  /**
   * Writes the rows, and gives a list that reads them back.
   *
   * @param cached how many pages that list keeps in memory
   */
  List<Tuple> append(Iterator<Tuple> rows, int cached) {
    NavigableMap<Integer, Page> pages = new TreeMap<>();
    int size = 0;
    try {
      if (channel == null) {
        channel =
            FileChannel.open(
                Files.createTempFile("beamlab-sql", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      ByteArrayOutputStream page = new ByteArrayOutputStream();
      while (rows.hasNext()) {
        int count = 0;
        for (page.reset(); rows.hasNext() && page.size() < PAGE_BYTES; count++) {
          coder.encode(rows.next(), page);
        }
        pages.put(size, new Page(channel.position(), page.size(), count));
        page.writeTo(Channels.newOutputStream(channel));
        if ((size += count) < 0) {
          throw new ValueException(
              "One sort cannot take over 2 billion rows", "Use LIMIT or PARTITION BY.");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("A sort cannot write to java.io.tmpdir: " + e.getMessage(), e);
    }
    return new Stored(pages, size, cached);
  }

  private List<Tuple> read(Page page) {
    try {
      ByteBuffer bytes = ByteBuffer.allocate(page.length);
      while (bytes.hasRemaining()) {
        if (requireNonNull(channel).read(bytes, page.offset + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
      InputStream in = new ByteArrayInputStream(bytes.array());
      List<Tuple> rows = new ArrayList<>(page.rows);
      while (rows.size() < page.rows) {
        rows.add(coder.decode(in));
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Stored extends AbstractList<Tuple> {
    private final NavigableMap<Integer, Page> pages;
    private final int size;
    private final int cached;
    private final Map<Integer, List<Tuple>> recent = new LinkedHashMap<>(16, 0.75f, true);
    private List<Tuple> latest = List.of();
    private int first;

    Stored(NavigableMap<Integer, Page> pages, int size, int cached) {
      this.pages = pages;
      this.size = size;
      this.cached = cached;
    }

    @Override
    public Tuple get(int index) {
      if (index < first || index - first >= latest.size()) {
        Map.Entry<Integer, Page> page = requireNonNull(pages.floorEntry(index));
        first = page.getKey();
        latest = recent.computeIfAbsent(first, unused -> read(page.getValue()));
        if (recent.size() > cached) {
          recent.remove(recent.keySet().iterator().next());
        }
      }
      return latest.get(index - first);
    }

    @Override
    public int size() {
      return size;
    }
  }
}
