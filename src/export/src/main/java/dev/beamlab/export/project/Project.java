package dev.beamlab.export.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.google.googlejavaformat.java.Formatter;
import com.google.googlejavaformat.java.FormatterException;
import dev.beamlab.export.select.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a project, held back until all are ready. */
public final class Project {
  private final Path directory;
  private final Map<String, byte[]> files = new TreeMap<>();

  /** Refuses a directory that has anything in it but Git's. */
  public Project(Path directory) throws IOException {
    this.directory = directory.toAbsolutePath().normalize();
    if (Files.exists(this.directory, NOFOLLOW_LINKS) && !isEmpty(this.directory)) {
      throw Refusal.of(
          this.directory + " already exists and is not an empty directory.",
          "export never overwrites. Name a new directory, or remove this one.");
    }
  }

  Path directory() {
    return directory;
  }

  public String name() {
    return String.valueOf(directory.getFileName());
  }

  void add(String path, String text) {
    add(path, text.getBytes(UTF_8));
  }

  void add(String path, byte[] bytes) {
    files.put(path, bytes);
  }

  /** Formats a class's source. */
  void addJava(String path, String source) {
    try {
      add(path + ".java", new Formatter().formatSource(source));
    } catch (FormatterException e) {
      throw new IllegalStateException(e.getMessage() + "\n" + source, e);
    }
  }

  /** Writes all, or leaves none. */
  void write() throws IOException {
    List<Path> made = new ArrayList<>();
    try {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path path = directory.resolve(file.getKey());
        makeParents(path, made);
        made.add(0, Files.write(path, file.getValue(), CREATE_NEW));
      }
    } catch (IOException e) {
      made.forEach(path -> path.toFile().delete());
      throw e;
    }
  }

  private static void makeParents(Path path, List<Path> made) throws IOException {
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      makeParents(parent, made);
      made.add(0, Files.createDirectory(parent));
    }
  }

  private static boolean isEmpty(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.allMatch(entry -> entry.endsWith(".git"));
    }
  }
}
