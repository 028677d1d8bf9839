package dev.beamlab.library.sources;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.CompressedSource;
import org.apache.beam.sdk.io.FileBasedSource;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.ReadAllViaFileBasedSourceWithFilename;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.TextSource;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.ValueProvider.StaticValueProvider;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.Distinct;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ProcessFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;

/**
 * The lines of many files, as one bounded collection. The patterns are matched when the job runs,
 * and one that matches nothing is an error.
 */
public final class FileLines extends PTransform<PBegin, PCollection<String>> {
  private static final long PART_BYTES = 64 << 20;

  private final List<String> patterns;

  public FileLines(List<String> patterns) {
    super("Sources.Lines");
    if (patterns.isEmpty()) {
      throw new IllegalArgumentException("Sources.lines needs at least one file or pattern.");
    }
    this.patterns = List.copyOf(patterns);
  }

  /** Gives each line as the value of a KV, whose key is the full path of its file. */
  public PTransform<PBegin, PCollection<KV<String, String>>> withFileNames() {
    var read =
        new ReadAllViaFileBasedSourceWithFilename<>(
            PART_BYTES,
            file ->
                new TextSource(StaticValueProvider.of(file), EmptyMatchTreatment.DISALLOW, null),
            KvCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of()));
    return compose(getName(), (PBegin input) -> files(input).apply("Read", read));
  }

  @Override
  public PCollection<String> expand(PBegin input) {
    return patterns.size() == 1
        ? input.apply("Read", read(patterns.get(0)))
        : files(input).apply("Read", TextIO.readFiles());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("filePatterns", String.join(", ", patterns)));
  }

  static PTransform<PBegin, PCollection<String>> read(String pattern) {
    Patterns.requireFileSystem(pattern);
    return pattern.startsWith("gs://")
        ? Read.from(CompressedSource.from(new StoredText(pattern)))
        : TextIO.read().from(pattern);
  }

  /** Beam reads a file to its real end only if it is told that the file has no offsets. */
  private static Metadata asServed(Metadata file) throws IOException {
    return Metadata.builder()
        .setResourceId(file.resourceId())
        .setSizeBytes(file.sizeBytes())
        .setLastModifiedMillis(file.lastModifiedMillis())
        .setIsReadSeekEfficient(Patterns.hasOffsets(file))
        .build();
  }

  private PCollection<FileIO.ReadableFile> files(PBegin input) {
    patterns.forEach(Patterns::requireFileSystem);
    return input
        .apply("Patterns", Create.of(patterns))
        .apply("Match", FileIO.matchAll().withEmptyMatchTreatment(EmptyMatchTreatment.DISALLOW))
        .apply(
            "DropRepeats",
            Distinct.<Metadata, String>withRepresentativeValueFn(
                    file -> file.resourceId().toString())
                .withRepresentativeType(TypeDescriptors.strings()))
        .apply(
            "Measure",
            MapElements.into(TypeDescriptor.of(Metadata.class))
                .via((ProcessFunction<Metadata, Metadata>) FileLines::asServed))
        .apply(
            "Open",
            FileIO.readMatches()
                .withDirectoryTreatment(FileIO.ReadMatches.DirectoryTreatment.PROHIBIT));
  }

  /** TextIO's source for a pattern, which does not cut an object short at its listed size. */
  private static final class StoredText extends TextSource {
    private static final long serialVersionUID = 1;

    StoredText(String pattern) {
      super(StaticValueProvider.of(pattern), EmptyMatchTreatment.DISALLOW, null);
    }

    @Override
    protected FileBasedSource<String> createForSubrangeOfFile(Metadata file, long start, long end) {
      try {
        return super.createForSubrangeOfFile(asServed(file), start, end);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
