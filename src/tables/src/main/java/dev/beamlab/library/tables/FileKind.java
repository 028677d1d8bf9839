package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.sources.Patterns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The formats of tables, and the extensions that name them. */
enum FileKind {
  CSV("Csv", "CSV", null, ".csv .tsv .tab .txt"),
  JSON("Json", "JSON", null, ".jsonl .json .ndjson"),
  PARQUET("Parquet", "a Parquet file", OptionalJar.PARQUET, ".parquet .parq"),
  AVRO("Avro", "an Avro file", OptionalJar.AVRO, ".avro"),
  XLSX("Xlsx", "an xlsx workbook", OptionalJar.EXCEL, ".xlsx .xlsm");

  /** What a step's name ends in. */
  final String step;

  final String noun;
  private final @Nullable OptionalJar jar;
  private final String extensions;

  FileKind(String step, String noun, @Nullable OptionalJar jar, String extensions) {
    this.step = step;
    this.noun = noun;
    this.jar = jar;
    this.extensions = extensions;
  }

  /** The kind that has this extension, in any case. */
  static @Nullable FileKind withExtension(String extension) {
    return Stream.of(values())
        .filter(
            kind ->
                List.of(kind.extensions.split(" ", -1))
                    .contains(extension.toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable FileKind named(String path) {
    Compression compression = TableFile.compression(path);
    String name =
        compression == Compression.UNCOMPRESSED ? path : FilenameUtils.removeExtension(path);
    FileKind kind = withExtension(name.substring(Math.max(0, name.lastIndexOf('.'))));
    return kind != null && (kind.isText() || compression == Compression.UNCOMPRESSED) ? kind : null;
  }

  static FileKind of(String path) {
    FileKind kind = named(path);
    if (kind == null) {
      throw new IllegalArgumentException(
          path
              + " does not end in .csv, .tsv, .json, .jsonl, .parquet, .avro or .xlsx, so its format is not known."
              + " For CSV or JSON under any name, use readCsv, readJson, writeCsv or writeJson.");
    }
    return kind;
  }

  /** The kind that a pattern names, or else the one that all its files do. */
  static FileKind toRead(String pattern) {
    FileKind named = named(pattern);
    if (named != null) {
      return named;
    }
    try {
      List<Metadata> files = Patterns.matchSome(pattern);
      ResourceId first = files.get(0).resourceId();
      isTrue(
          !first.isDirectory(), "%s is a directory. Use a pattern, such as %1$s*.parquet.", first);
      FileKind kind = of(first.toString());
      for (Metadata file : files) {
        isTrue(
            of(file.resourceId().toString()) == kind,
            "%s and %s are of different formats. End the pattern in one extension.",
            first,
            file.resourceId());
      }
      return kind;
    } catch (IOException e) {
      throw new UncheckedIOException(pattern + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** The extension of shards whose path has none. */
  String extension() {
    return extensions.split(" ", -1)[0];
  }

  boolean isText() {
    return this == CSV || this == JSON;
  }

  /** Whether a file states its schema. */
  boolean isTyped() {
    return this == PARQUET || this == AVRO;
  }

  /** What messages count in such a file. */
  String unit() {
    return isText() ? "line" : "row";
  }

  String place(String file, long number) {
    return file + ", " + unit() + " " + number;
  }

  /** Must come before such a file is written, or a typed one is read. */
  void require(PTransform<?, ?> expanding) {
    if (jar != null) {
      jar.require(expanding);
    }
  }
}
