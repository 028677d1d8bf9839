package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.SerializedCode;
import dev.beamlab.engine.runtime.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.io.fs.ResourceId;

/** Gives each file write a temporary directory of its own, and removes what a run leaves in it. */
public final class WriteDirectories extends Step implements UnaryOperator<Object> {
  private static final String PRIVATE_PREFIX = ".temp-beam-";

  private final Set<FileBasedSink.WriteOperation<?, ?>> writes =
      Collections.newSetFromMap(new IdentityHashMap<>());

  public WriteDirectories() {
    super("Remove temporary files", List.of(), Trait.INTERNAL);
  }

  /** Sees every object of a writing DoFn as it is cloned. */
  @Override
  public Object apply(Object object) {
    if (object instanceof FileBasedSink.WriteOperation<?, ?> write) {
      writes.add(write);
    }
    return withPrivateDirectory(object);
  }

  /**
   * Windowed writes share one directory with other jobs, where our files could not be told apart.
   */
  private static Object withPrivateDirectory(Object object) {
    if (object instanceof Enum<?> kind
        && kind.getDeclaringClass().getEnclosingClass() == FileBasedSink.WriteOperation.class
        && kind.name().equals("CONSISTENT")) {
      for (Enum<?> other : kind.getDeclaringClass().getEnumConstants()) {
        if (other.name().equals("UNIQUE")) {
          return other;
        }
      }
    }
    return object;
  }

  @Override
  protected void close() throws IOException {
    for (FileBasedSink.WriteOperation<?, ?> write : writes) {
      ResourceId directory =
          new SerializedCode<FileBasedSink.WriteOperation<?, ?>>(
                  write, WriteDirectories::withPrivateDirectory)
              .build()
              .getTempDirectory();
      if (directory.getScheme().equals("file")
          && String.valueOf(directory.getFilename()).startsWith(PRIVATE_PREFIX)) {
        remove(Path.of(directory.toString()));
      }
    }
  }

  private static void remove(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          Files.deleteIfExists(file);
        }
      }
      Files.deleteIfExists(directory);
    }
  }
}
