package dev.beamlab.session.coders;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes Java source for the types in some schema files. */
public abstract class Generator {
  /** The schema files that the user named. */
  final List<Path> files;

  /** A class from the jar that the source compiles against. */
  final Class<?> runtime;

  /** {@code example} is a call to suggest if a file is missing. */
  Generator(List<Path> named, Class<?> runtime, String example) {
    this.runtime = runtime;
    files = named.stream().map(file -> file.toAbsolutePath().normalize()).distinct().toList();
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        throw new IllegalArgumentException(
            "There is no file %s. Give the path of a schema file, as in %s."
                .formatted(file, example));
      }
    }
  }

  /**
   * Writes the source files.
   *
   * @param scratch a directory for any other files
   * @param packages gives the package to use for the one that a schema names, which may be empty
   * @throws IllegalArgumentException if a schema is wrong
   */
  abstract void generate(Path sources, Path scratch, UnaryOperator<String> packages)
      throws IOException;

  /** Whether a generated class stands for a type in the schema, unlike a builder. */
  abstract boolean isSchemaType(Class<?> generated);
}
