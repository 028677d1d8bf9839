package dev.beamlab.session.cache;

import dev.beamlab.engine.Replay;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.input.UnsynchronizedByteArrayInputStream;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;

/**
 * A collection's elements in one file, encoded, so that no later step can change them. The file is
 * not read through a channel, which an interrupt would close for good.
 */
public final class CacheFile<T> implements Store {
  private static final int BLOCK_BYTES = 1 << 16;

  private record Block(long offset, int length, int elements) {}

  private final Coder<WindowedValue<T>> coder;
  private final PCollection<T> collection;
  private final Path path;
  private final RandomAccessFile file;
  private final Map<Long, Part> parts = new ConcurrentSkipListMap<>();

  public CacheFile(PCollection<T> collection, Path directory) {
    this.collection = collection;
    coder =
        WindowedValues.getFullCoder(
            collection.getCoder(), collection.getWindowingStrategy().getWindowFn().windowCoder());
    try {
      path = Files.createTempFile(directory, "cache", ".bin");
      file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes one part's elements. Different parts may be written at once. */
  public Consumer<WindowedValue<T>> part(long number) {
    return parts.computeIfAbsent(number, unused -> new Part());
  }

  @Override
  public void seal() {
    parts.values().forEach(Part::flush);
  }

  public long elements() {
    return blocks().mapToLong(Block::elements).sum();
  }

  public long bytes() {
    return blocks().mapToLong(Block::length).sum();
  }

  /** The elements in their order, in pieces that can be read at once. */
  @Override
  public Replay<T> replay() {
    List<Block> blocks = blocks().toList();
    int each = Math.max(1, blocks.size() / (4 * Runtime.getRuntime().availableProcessors()));
    List<Iterable<WindowedValue<T>>> pieces = new ArrayList<>();
    for (int start = 0; start < blocks.size(); start += each) {
      List<Block> piece = blocks.subList(start, Math.min(blocks.size(), start + each));
      pieces.add(() -> new Reader(piece.iterator()));
    }
    return Replay.of(pieces, collection.getCoder(), collection.getWindowingStrategy());
  }

  @Override
  public void close() {
    try {
      file.close();
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Coders write a byte at a time, and the JDK's buffer would lock for each. */
  private static UnsynchronizedByteArrayOutputStream newBuffer() {
    return UnsynchronizedByteArrayOutputStream.builder().get();
  }

  private Stream<Block> blocks() {
    return parts.values().stream().flatMap(part -> part.blocks.stream());
  }

  private synchronized long append(byte[] bytes) throws IOException {
    long offset = file.length();
    file.seek(offset);
    file.write(bytes);
    return offset;
  }

  private synchronized byte[] load(Block block) throws IOException {
    byte[] bytes = new byte[block.length()];
    file.seek(block.offset());
    file.readFully(bytes);
    return bytes;
  }

  private final class Part implements Consumer<WindowedValue<T>> {
    private final List<Block> blocks = new ArrayList<>();
    private UnsynchronizedByteArrayOutputStream buffer = newBuffer();
    private int buffered;

    @Override
    public void accept(WindowedValue<T> element) {
      try {
        coder.encode(element, buffer);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      buffered++;
      if (buffer.size() >= BLOCK_BYTES) {
        flush();
      }
    }

    void flush() {
      if (buffered > 0) {
        try {
          blocks.add(new Block(append(buffer.toByteArray()), buffer.size(), buffered));
        } catch (IOException e) {
          throw new UncheckedIOException("Cannot write the cache to " + path, e);
        }
        buffer = newBuffer();
        buffered = 0;
      }
    }
  }

  private final class Reader implements Iterator<WindowedValue<T>> {
    private final Iterator<Block> blocks;
    private InputStream block = InputStream.nullInputStream();
    private int left;

    Reader(Iterator<Block> blocks) {
      this.blocks = blocks;
    }

    @Override
    public boolean hasNext() {
      return left > 0 || blocks.hasNext();
    }

    @Override
    public WindowedValue<T> next() {
      try {
        if (left == 0) {
          Block next = blocks.next();
          block = UnsynchronizedByteArrayInputStream.builder().setByteArray(load(next)).get();
          left = next.elements();
        }
        left--;
        return coder.decode(block);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
