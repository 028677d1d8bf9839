package dev.beamlab.pubsub;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports changes to a directory with the attributes of Cloud Storage's notifications. */
final class LocalBucket implements Runnable {
  private record Version(FileTime modified, long size, @Nullable Object identity) {}

  private final Path root;
  private final Consumer<Map<String, String>> publisher;
  private final Map<Path, Version> reported;
  private Map<Path, Version> previous;
  private long generation;

  /** As with a real bucket, files that are there already are not reported. */
  LocalBucket(Path root, Consumer<Map<String, String>> publisher) {
    this.root = root;
    this.publisher = publisher;
    previous = list();
    reported = new HashMap<>(previous);
  }

  /** Looks once. A file counts as finished when two looks in a row find it the same. */
  @Override
  public void run() {
    Map<Path, Version> current = list();
    current.forEach(
        (file, version) -> {
          if (version.equals(previous.get(file)) && !version.equals(reported.put(file, version))) {
            report("OBJECT_FINALIZE", file);
          }
        });
    for (Path file : reported.keySet().stream().filter(f -> !current.containsKey(f)).toList()) {
      reported.remove(file);
      report("OBJECT_DELETE", file);
    }
    previous = current;
  }

  private void report(String event, Path file) {
    Instant now = Instant.now();
    generation = Math.max(generation + 1, now.toEpochMilli() * 1000);
    publisher.accept(
        Map.of(
            "eventType", event,
            "eventTime", now.toString(),
            "payloadFormat", "NONE",
            "bucketId", root.toString(),
            "objectId", root.relativize(file).toString().replace(File.separatorChar, '/'),
            "objectGeneration", Long.toString(generation)));
  }

  private Map<Path, Version> list() {
    Map<Path, Version> files = new TreeMap<>();
    try {
      // The trailing dot makes the walk enter a root that is a symbolic link.
      Files.walkFileTree(
          root.resolve("."),
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes is) {
              if (is.isRegularFile()) {
                files.put(
                    file.normalize(), new Version(is.lastModifiedTime(), is.size(), is.fileKey()));
              }
              return FileVisitResult.CONTINUE;
            }

            /** A file may go between the listing and the look at it. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
