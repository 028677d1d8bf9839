package dev.beamlab.engine.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run's memory allowance, and the private directory that takes whatever exceeds it. */
public final class Scratch {
  private static final long REPORT_BYTES = 32 << 10;

  private final long allowance;
  private final long leastWorthSpilling;
  private final AtomicLong used = new AtomicLong();
  // Weak, so that an endless run gives back the disk space of files that nothing reads any more.
  private final Set<FileChannel> files = Collections.newSetFromMap(new WeakHashMap<>());
  private @Nullable Path directory;
  private boolean keepOpen;
  private boolean closed;

  public Scratch(long allowance, int workers) {
    this.allowance = allowance;
    this.leastWorthSpilling = allowance / (8L * workers);
  }

  /** One thread's share of the allowance. */
  public final class Lease {
    private long reported;
    private long unreported;

    /** Counts more bytes as held, or fewer, and tells whether the holder should now spill. */
    public boolean grow(long bytes) {
      unreported += bytes;
      if (Math.abs(unreported) < REPORT_BYTES) {
        return false;
      }
      long total = used.addAndGet(unreported);
      reported += unreported;
      unreported = 0;
      return bytes > 0 && total > allowance && reported >= leastWorthSpilling;
    }

    public void release() {
      used.addAndGet(-reported);
      reported = 0;
      unreported = 0;
    }
  }

  public Lease lease() {
    return new Lease();
  }

  public long allowance() {
    return allowance;
  }

  public boolean isExhausted() {
    return used.get() > allowance;
  }

  /**
   * Where the system allows, the file has no name from the moment it is opened, so not even a
   * killed process leaves its contents behind.
   */
  synchronized FileChannel openFile() throws IOException {
    if (closed) {
      throw new IOException("The run has ended");
    }
    try {
      if (directory == null) {
        directory = Files.createTempDirectory(root(), "beamlab-spill-");
      }
      FileChannel file =
          FileChannel.open(
              Files.createTempFile(directory, "", ".bin"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      files.add(file);
      return file;
    } catch (IOException e) {
      throw cannotSpill(e);
    }
  }

  private static Path root() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  static IOException cannotSpill(IOException cause) {
    return new IOException(
        "The data does not fit in memory, and writing it to "
            + root()
            + " failed ("
            + cause.getMessage()
            + "). Free some disk space there, or start Java with -Djava.io.tmpdir=DIRECTORY on a"
            + " larger disk.",
        cause);
  }

  /** Leaves the nameless files to the garbage collector, for a value that outlives the run. */
  public synchronized void keepOpen() {
    keepOpen = true;
  }

  public synchronized void close() throws IOException {
    closed = true;
    if (!keepOpen) {
      for (FileChannel file : files) {
        file.close();
      }
    }
    if (directory != null) {
      Files.deleteIfExists(directory);
    }
  }
}
