package dev.beamlab.export.check;

import dev.beamlab.export.rewrite.JobOptions;
import dev.beamlab.export.rewrite.PathLiterals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/**
 * The test's own copies of the job's input files: whole if they are small, and otherwise their
 * first records.
 *
 * @param options the value of each input option, from the project's directory
 * @param files their contents, by their paths in the project
 */
public record TestInputs(Map<String, String> options, Map<String, byte[]> files, boolean cut) {
  static final TestInputs NONE = new TestInputs(Map.of(), Map.of(), false);

  private static final int MOST_BYTES = 100_000;
  private static final int MOST_FILES = 20;

  /** {@code large} says that what cannot be cut is too much to copy. */
  static TestInputs sample(JobOptions job, boolean large) throws IOException {
    return of(job, MOST_FILES, MOST_BYTES, large);
  }

  static TestInputs whole(JobOptions job) throws IOException {
    return of(job, Integer.MAX_VALUE, Integer.MAX_VALUE, false);
  }

  private static TestInputs of(JobOptions job, int mostFiles, int mostBytes, boolean large)
      throws IOException {
    Map<String, String> options = new LinkedHashMap<>();
    Map<String, byte[]> files = new LinkedHashMap<>();
    boolean cut = false;
    for (JobOptions.Option option : job.all()) {
      String pattern = PathLiterals.absolute(option.typed().toString());
      List<Path> all =
          option.role() == PathLiterals.Role.INPUT ? PathLiterals.files(pattern) : List.of();
      List<Path> matches = all.stream().limit(mostFiles).toList();
      String root = pattern.replaceFirst("[^/]*([*?\\[].*)?$", "");
      String folder = "src/test/resources/" + option.name() + "/";
      Map<String, byte[]> copies = new LinkedHashMap<>();
      boolean less = matches.size() < all.size();
      for (Path file : matches) {
        int share = mostBytes / matches.size();
        boolean small = Files.size(file) <= share;
        Optional<byte[]> start = small ? Optional.empty() : FileStarts.of(file, share);
        if (start.isPresent() || small || !large) {
          Path relative = Path.of(root).normalize().relativize(file.normalize());
          copies.put(folder + relative, start.isPresent() ? start.get() : Files.readAllBytes(file));
          less |= start.isPresent();
        }
      }
      if (!copies.isEmpty() && copies.size() == matches.size()) {
        files.putAll(copies);
        options.put(option.name(), folder + pattern.substring(root.length()));
        cut |= less;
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
}
