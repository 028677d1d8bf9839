package dev.beamlab.code;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * Tells the temporary directories of live processes from those of killed ones, by a lock that the
 * system lets go of. A process id would not do: containers can share a temporary directory.
 */
final class DirectoryLocks {
  private static final String LOCK = "session.lock";

  /** These are never opened again, since closing any channel of a file lets go of its lock. */
  private static final Map<Path, FileLock> HELD = new HashMap<>();

  private DirectoryLocks() {}

  /** Holds a directory while this JVM lives, and removes its owner's forsaken ones beside it. */
  static synchronized void holdAndSweep(Path own, String prefix) {
    try (DirectoryStream<Path> all = Files.newDirectoryStream(own.getParent(), prefix + "*")) {
      if (!HELD.containsKey(own)) {
        // It gets its name once it is locked, so nobody finds it free.
        Path part = own.resolve(LOCK + ".part");
        HELD.put(own, FileChannel.open(part, CREATE_NEW, WRITE).lock());
        Files.move(part, own.resolve(LOCK));
      }
      for (Path other : all) {
        if (!HELD.containsKey(other) && isForsaken(other, own)) {
          FileUtils.deleteQuietly(other.toFile());
        }
      }
    } catch (IOException noLocksHere) {
      // A directory without a lock is never removed, which is safe.
    }
  }

  private static boolean isForsaken(Path directory, Path own) {
    try {
      if (!Files.isDirectory(directory, NOFOLLOW_LINKS)
          || !Files.getOwner(directory, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel lock = FileChannel.open(directory.resolve(LOCK), WRITE)) {
        return lock.tryLock() != null;
      }
    } catch (IOException startingOrGone) {
      return false;
    }
  }
}
