package dev.beamlab.export.check;

import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.PathLiterals;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * The test's own copies of the job's input files: whole if they are small, and otherwise their
 * first lines.
 *
 * @param options the value of each input option, from the project's directory
 * @param files their contents, by their paths in the project
 */
public record TestInputs(Map<String, String> options, Map<String, byte[]> files, boolean cut) {
  static final TestInputs NONE = new TestInputs(Map.of(), Map.of(), false);

  private static final int MOST_BYTES = 100_000;
  private static final int MOST_FILES = 20;

  static TestInputs of(JobOptions job) throws IOException {
    Map<String, String> options = new LinkedHashMap<>();
    Map<String, byte[]> files = new LinkedHashMap<>();
    boolean cut = false;
    for (JobOptions.Option option : job.all()) {
      String pattern = PathLiterals.absolute(option.typed().toString());
      List<Path> matches =
          option.role() == PathLiterals.Role.INPUT ? PathLiterals.files(pattern) : List.of();
      if (matches.isEmpty() || matches.size() > MOST_FILES) {
        continue;
      }
      String root = pattern.replaceFirst("[^/]*([*?\\[].*)?$", "");
      String folder = "src/test/resources/" + option.name() + "/";
      Map<String, byte[]> copies = new LinkedHashMap<>();
      int share = MOST_BYTES / matches.size();
      for (Path file : matches) {
        boolean whole = Files.size(file) <= share;
        if (whole
            || file.toFile().getName().matches("(?i)[^.]*|.*\\.(csv|tsv|txt|log|jsonl|ndjson)")) {
          Path relative = Path.of(root).normalize().relativize(file.normalize());
          copies.put(folder + relative, whole ? Files.readAllBytes(file) : head(file, share));
          cut |= !whole;
        }
      }
      if (copies.size() == matches.size()) {
        files.putAll(copies);
        options.put(option.name(), folder + pattern.substring(root.length()));
      }
    }
    return new TestInputs(options, files, cut);
  }

  /** The options, for copies under this directory. */
  Map<String, String> optionsUnder(Path directory) {
    Map<String, String> under = new LinkedHashMap<>();
    options.forEach((name, path) -> under.put(name, directory + "/" + path));
    return under;
  }

  void writeUnder(Path directory) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      FileUtils.writeByteArrayToFile(directory.resolve(file.getKey()).toFile(), file.getValue());
    }
  }

  private static byte[] head(Path file, int bytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = in.readNBytes(bytes);
      int end = start.length;
      while (end > 0 && start[end - 1] != '\n') {
        end--;
      }
      return Arrays.copyOf(start, end);
    }
  }
}
