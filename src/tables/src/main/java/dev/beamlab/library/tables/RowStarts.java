package dev.beamlab.library.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds where lines and rows start in a file's bytes, so that it can be read in parts.
 *
 * <p>A line in the middle of a CSV file starts either a row or the rest of a quoted cell. Both
 * readings are followed until one breaks the grammar or the two agree, from further back if need
 * be. The answer is not taken on trust: the part before it ends at the same offset, and its parser
 * fails if a quote is open there.
 */
final class RowStarts implements Closeable {
  /** A reading that stays inside one quoted cell for this many bytes is taken to be wrong. */
  static final int MAX_CELL = 1 << 20;

  private static final long IMPOSSIBLE = -1;
  private static final int FIRST_LOOK_BACK = 4096;
  private static final int REMEMBERED_FILES = 64;

  private enum State {
    CELL_START,
    UNQUOTED,
    QUOTED,
    AFTER_QUOTE,
    AFTER_CELL
  }

  private record Version(String name, long size, long modified) {}

  /** Lines before some offsets, so that bad rows in every part do not each count from the top. */
  private static final Map<Version, NavigableMap<Long, Long>> LINES = new LinkedHashMap<>();

  private final TableFile file;
  private final long size;
  private final SeekableByteChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);
  private long bufferStart;
  private @Nullable String bufferText;

  RowStarts(TableFile file) throws IOException {
    this.file = file;
    size = file.metadata.sizeBytes();
    channel = file.channel();
  }

  /** The offset of {@code line}, counted from 1. */
  long ofLine(long line) throws IOException {
    long offset = file.textStart;
    for (long at = 1; at < line && offset < size; at++) {
      offset = lineAtOrAfter(offset + 1);
    }
    return offset;
  }

  /** The first start of a line, or the end of the file, at or after a positive offset. */
  long lineAtOrAfter(long offset) throws IOException {
    long at = Math.min(offset, size);
    while (at < size && !endsLine(at - 1)) {
      at++;
    }
    return at;
  }

  /**
   * The first byte at or after an offset that a row of empty cells cannot have, or else the end.
   */
  long filledAtOrAfter(long offset, char separator) throws IOException {
    String blanks = " \t\r\n\"\u00c2\u00a0" + separator;
    long at = offset;
    while (at < size && blanks.indexOf(byteAt(at)) >= 0) {
      at++;
    }
    return at;
  }

  /** As {@link #lineAtOrAfter} for CSV rows, the first of which is at {@code firstRow}. */
  long rowAtOrAfter(long offset, long firstRow, char separator) throws IOException {
    for (long back = 0; offset - back > firstRow; back = Math.max(FIRST_LOOK_BACK, back * 8)) {
      long line = lineAtOrAfter(offset - back);
      long outside = follow(line, State.CELL_START, offset, separator, MAX_CELL);
      long inside = follow(line, State.QUOTED, offset, separator, MAX_CELL);
      if (outside == inside || outside == IMPOSSIBLE || inside == IMPOSSIBLE) {
        return orNextLine(Math.max(outside, inside), offset);
      }
    }
    return orNextLine(follow(firstRow, State.CELL_START, offset, separator, size), offset);
  }

  /** Where no reading is possible the file is malformed, which the parser will report. */
  private long orNextLine(long row, long offset) throws IOException {
    return row == IMPOSSIBLE ? lineAtOrAfter(offset) : row;
  }

  /** The first row at or after {@code offset}, if the line at {@code line} starts in a state. */
  private long follow(long line, State initial, long offset, char separator, long maxCell)
      throws IOException {
    if (initial == State.CELL_START && line >= offset) {
      return line;
    }
    State state = initial;
    long cellStart = line;
    for (long at = line; at < size; at++) {
      at = state == State.QUOTED ? skipToQuote(at) : at;
      int c = byteAt(at);
      if (state == State.QUOTED) {
        state = c == '"' ? State.AFTER_QUOTE : state;
        if (at - cellStart > maxCell) {
          return IMPOSSIBLE;
        }
      } else if (c == separator || c == '\n' || c == '\r') {
        if (at + 1 >= offset && endsLine(at)) {
          return at + 1;
        }
        state = State.CELL_START;
        cellStart = at;
      } else if (state == State.CELL_START) {
        state = c == '"' ? State.QUOTED : c > ' ' ? State.UNQUOTED : state;
      } else if (state == State.AFTER_QUOTE && c == '"') {
        state = State.QUOTED;
      } else if (state != State.UNQUOTED) {
        if (c > ' ') {
          return IMPOSSIBLE;
        }
        state = State.AFTER_CELL;
      }
    }
    return state == State.QUOTED ? IMPOSSIBLE : size;
  }

  /** The next quote among the bytes that are buffered with this one, or else the last of them. */
  private long skipToQuote(long from) throws IOException {
    byteAt(from);
    if (bufferText == null) {
      // Only a String is searched many bytes at a time.
      bufferText = new String(buffer.array(), 0, buffer.limit(), ISO_8859_1);
    }
    int last = (int) Math.min(buffer.limit(), size - bufferStart) - 1;
    int quote = bufferText.indexOf('"', (int) (from - bufferStart));
    return bufferStart + (quote < 0 ? last : Math.min(quote, last));
  }

  /** How many lines end before {@code offset}. */
  long linesBefore(long offset) throws IOException {
    NavigableMap<Long, Long> known = knownLines();
    Map.Entry<Long, Long> nearest = known.floorEntry(offset);
    long lines = nearest == null ? 0 : nearest.getValue();
    for (long at = nearest == null ? 0 : nearest.getKey(); at < offset; at++) {
      if (at % MAX_CELL == 0) {
        known.put(at, lines);
      }
      lines += endsLine(at) ? 1 : 0;
    }
    return lines;
  }

  private NavigableMap<Long, Long> knownLines() {
    Version version = new Version(file.name(), size, file.metadata.lastModifiedMillis());
    if (version.modified == 0) {
      return new ConcurrentSkipListMap<>();
    }
    synchronized (LINES) {
      if (LINES.size() >= REMEMBERED_FILES) {
        LINES.remove(LINES.keySet().iterator().next());
      }
      return LINES.computeIfAbsent(version, key -> new ConcurrentSkipListMap<>());
    }
  }

  private boolean endsLine(long at) throws IOException {
    int c = byteAt(at);
    return c == '\n' || (c == '\r' && (at + 1 == size || byteAt(at + 1) != '\n'));
  }

  private int byteAt(long at) throws IOException {
    if (at < bufferStart || at >= bufferStart + buffer.limit()) {
      channel.position(at);
      buffer.clear();
      while (buffer.position() == 0) {
        if (channel.read(buffer) < 0) {
          throw new IOException("it became shorter while it was being read");
        }
      }
      buffer.flip();
      bufferStart = at;
      bufferText = null;
    }
    return buffer.get((int) (at - bufferStart)) & 0xff;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
