package dev.beamlab.library.tables;

import static java.util.Objects.requireNonNull;
import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.sources.Patterns;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.fs.ResolveOptions;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;

/**
 * The files that a write makes.
 *
 * @param stem the name without its extensions, with which shards start
 */
record Target(
    ResourceId path, boolean oneFile, String stem, String extension, Compression compression)
    implements Serializable {
  private static final Pattern NAME = Pattern.compile("(?is)(.*?)(\\.\\w+?)??(\\.gz|\\.bz2)?");

  /**
   * @param oneFile decides, given whether the path has a table's extension
   */
  static Target of(String path, FileKind kind, Predicate<Boolean> oneFile) {
    ResourceId file = Patterns.resource(path.endsWith("/") ? path + "part" : path, false);
    String name = requireNonNull(file.getFilename());
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new AssertionError(name);
    }
    String given = Objects.requireNonNullElse(parts.group(2), "");
    FileKind its = FileKind.withExtension(given);
    boolean named = its != null && its.isText() == kind.isText();
    isTrue(
        named || its == null,
        "%s names %s. Use Tables.write for it.",
        path,
        its == null ? "" : its.noun);
    Compression compression = TableFile.compression(parts.group(3) == null ? "" : name);
    isTrue(
        TableFile.compression(name) == compression,
        "%s cannot be written. Text is compressed as .gz or .bz2.",
        path);
    return new Target(
        file,
        oneFile.test(named),
        named ? parts.group(1) : parts.group(1) + given,
        named ? given : kind.extension(),
        compression);
  }

  ResourceId file(int shard, int count, BoundedWindow window, PaneInfo pane) {
    return oneFile
        ? path
        : path.getCurrentDirectory()
            .resolve(
                FileIO.Write.defaultNaming(stem, extension)
                    .getFilename(window, pane, count, shard, compression),
                ResolveOptions.StandardResolveOptions.RESOLVE_FILE);
  }

  /** Whether a file in its directory, with this name, is one that it replaces or outdates. */
  boolean outdates(String name) {
    return oneFile
        ? name.equals(path.getFilename())
        : name.matches(
            Pattern.quote(stem)
                + "(-\\d{4}-\\d\\d-\\d\\dT.*|-pane-.*)?-\\d{5,}-of-\\d{5,}"
                + Pattern.quote(extension + compression.getSuggestedSuffix()));
  }

  boolean isLocal() {
    return path.getScheme().equals("file");
  }
}
