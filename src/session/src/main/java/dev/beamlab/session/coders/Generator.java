package dev.beamlab.session.coders;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes Java source for the types in some schema files. */
public interface Generator {
  /**
   * Writes the source files.
   *
   * @param scratch a directory for any other files
   * @param packages gives the package to use for the one that a schema names, which may be empty
   * @throws IllegalArgumentException if a schema is wrong
   */
  void generate(Path sources, Path scratch, UnaryOperator<String> packages) throws IOException;

  /** The schema files that the user named. */
  List<Path> files();

  /** A class from the jar that the source compiles against. */
  Class<?> runtime();

  /** Whether a generated class stands for a type in the schema, unlike a builder. */
  boolean isSchemaType(Class<?> generated);
}
