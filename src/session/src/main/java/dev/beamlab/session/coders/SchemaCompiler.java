package dev.beamlab.session.coders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.commons.io.FileUtils;

/**
 * Compiles generated source into a directory that is on the session's class path.
 *
 * <p>A JVM cannot change the shape of a loaded class. So when a schema has changed, its classes go
 * to the first of the subpackages v2, v3 and so on in which they clash with nothing.
 *
 * @param loader must see the directory
 */
public record SchemaCompiler(Path classes, ClassLoader loader) {
  /** Marks the copy of its source that is kept beside a class. As .java, javac would find it. */
  private static final String KEPT = ".source";

  /** Marks the directory beside a class that holds the schema files that it was made from. */
  private static final String SCHEMAS = ".schemas";

  public GeneratedClasses load(Generator generator) throws IOException {
    for (int version = 1; ; version++) {
      Path scratch = Files.createTempDirectory("beamlab-schema");
      try {
        Path sources = Files.createDirectory(scratch.resolve("sources"));
        generator.generate(sources, scratch, packagesOf(version));
        List<String> names = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        for (Path file : filesUnder(sources)) {
          String name =
              file.toString().replace(File.separatorChar, '/').replaceFirst("\\.java$", "");
          names.add(name);
          Path kept = classes.resolve(name + KEPT);
          if (!Files.exists(kept) || Files.mismatch(kept, sources.resolve(file)) >= 0) {
            missing.add(name);
          }
        }
        if (missing.stream().allMatch(name -> loader.getResource(name + ".class") == null)) {
          compile(missing, sources, scratch.resolve("classes"), generator.runtime);
          keepSchemas(missing, generator.files);
          return new GeneratedClasses(typesIn(names, generator), version > 1);
        }
      } finally {
        FileUtils.deleteQuietly(scratch.toFile());
      }
    }
  }

  /** The source of every class that was generated into a directory, by the class's name. */
  public static Map<String, String> sources(Path classes) throws IOException {
    Map<String, String> sources = new TreeMap<>();
    for (Path file : filesUnder(classes)) {
      String path = file.toString();
      if (path.endsWith(KEPT)) {
        String name = path.substring(0, path.length() - KEPT.length());
        sources.put(name.replace(File.separatorChar, '.'), Files.readString(classes.resolve(file)));
      }
    }
    return sources;
  }

  /** The files that one of those classes was made from, as they were then. */
  public static List<Path> schemaFiles(Path classes, String className) throws IOException {
    Path kept = classes.resolve(className.replace('.', '/') + SCHEMAS);
    return filesUnder(kept).stream().map(kept::resolve).toList();
  }

  private void keepSchemas(List<String> names, List<Path> files) throws IOException {
    for (String name : names) {
      Path kept = Files.createDirectories(classes.resolve(name + SCHEMAS));
      for (Path file : files) {
        Files.copy(file, kept.resolve(file.getFileName()), REPLACE_EXISTING);
      }
    }
  }

  /** Session code cannot see the unnamed package, so types with no package join its own. */
  private static UnaryOperator<String> packagesOf(int version) {
    return name -> {
      if (version == 1) {
        return name.isEmpty() ? GeneratedClasses.SESSION_PACKAGE : name;
      }
      return (name.isEmpty() ? "" : name + ".") + "v" + version;
    };
  }

  private void compile(List<String> names, Path sources, Path output, Class<?> runtime)
      throws IOException {
    if (names.isEmpty()) {
      return;
    }
    // The classes may be sent to workers, which can run an older Java than the session.
    List<String> arguments = new ArrayList<>(List.of("--release", "17"));
    arguments.addAll(List.of("-proc:none", "-nowarn", "-encoding", "UTF-8", "-Xmaxerrs", "3"));
    arguments.addAll(List.of("-d", output.toString()));
    arguments.addAll(List.of("-cp", classes + File.pathSeparator + jarOf(runtime)));
    names.forEach(name -> arguments.add(sources.resolve(name + ".java").toString()));
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new))
        != 0) {
      throw new IllegalArgumentException(
          "The Java code for this schema does not compile. Rename the type or field at fault.\n"
              + messages.toString(UTF_8).replace(sources + File.separator, "").strip());
    }
    FileUtils.copyDirectory(output.toFile(), classes.toFile(), false);
    for (String name : names) {
      Files.copy(sources.resolve(name + ".java"), classes.resolve(name + KEPT), REPLACE_EXISTING);
    }
  }

  /** The schema's top-level types, which protoc may have put inside a class for the whole file. */
  private List<Class<?>> typesIn(List<String> names, Generator generator) {
    List<Class<?>> types = new ArrayList<>();
    for (String name : names) {
      try {
        Class<?> outer = Class.forName(name.replace('/', '.'), false, loader);
        if (generator.isSchemaType(outer)) {
          types.add(outer);
        } else {
          Stream.of(outer.getDeclaredClasses()).filter(generator::isSchemaType).forEach(types::add);
        }
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException(classes + " is not on the session's class path.", e);
      }
    }
    if (types.isEmpty()) {
      throw new IllegalArgumentException("The schema defines no record, message or enum.");
    }
    types.sort(Comparator.comparing(Class::getName));
    return types;
  }

  private static List<Path> filesUnder(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).map(directory::relativize).toList();
    }
  }

  static Path jarOf(Class<?> type) {
    return FileUtils.toFile(type.getProtectionDomain().getCodeSource().getLocation()).toPath();
  }
}
