package dev.beamlab.library.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.UUID;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MoveOptions.StandardMoveOptions;
import org.apache.beam.sdk.io.fs.ResolveOptions.StandardResolveOptions;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.util.MimeTypes;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Processes each file under one directory into the same place under another, and gives the new
 * path. The result appears whole or not at all, so a retry is harmless.
 */
final class Stage extends DoFn<String, String> {
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);

  private final String from;
  private final String to;
  private final FileFunction function;

  /** Both directories are as {@link Patterns#directory} gives them. */
  Stage(String from, String to, FileFunction function) {
    this.from = from;
    this.to = to;
    this.function = function;
  }

  static FileFunction eachLine(SerializableFunction<String, @Nullable String> function) {
    return (in, out) -> {
      InputStream unmarked = BOMInputStream.builder().setInputStream(in).get();
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(unmarked, UTF_8.newDecoder()));
      Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));

      for (String line; (line = lines.readLine()) != null; ) {
        String result = function.apply(line);
        if (result != null) {
          text.append(result).append('\n');
        }
      }
      text.flush();
    };
  }

  @ProcessElement
  public void process(@Element String path, OutputReceiver<String> out) throws IOException {
    if (!path.startsWith(from)) {
      return;
    }
    ResourceId source = Patterns.resource(path, false);
    ResourceId target = Patterns.resource(to + path.substring(from.length()), false);
    ResourceId unfinished =
        Patterns.resource(to, true)
            .resolve(".temp-" + UUID.randomUUID(), StandardResolveOptions.RESOLVE_FILE);
    try {
      transform(source, unfinished);
      FileSystems.rename(List.of(unfinished), List.of(target));
    } catch (Exception e) {
      FileSystems.delete(List.of(unfinished), StandardMoveOptions.IGNORE_MISSING_FILES);
      if (isGone(e, source)) {
        LOG.warn("{} was removed before it could be processed.", path);
        return;
      }
      throw new IOException(path + " could not be processed: " + e, e);
    }
    out.output(target.toString());
  }

  private void transform(ResourceId source, ResourceId target) throws Exception {
    Compression compression = Compression.detect(source.toString());
    boolean rewritable = compression == Compression.GZIP || compression == Compression.BZIP2;
    Compression codec = rewritable ? compression : Compression.UNCOMPRESSED;
    try (ReadableByteChannel raw = FileSystems.open(source);
        InputStream in =
            new BufferedInputStream(Channels.newInputStream(codec.readDecompressed(raw)));
        WritableByteChannel created = FileSystems.create(target, MimeTypes.BINARY);
        OutputStream out =
            new BufferedOutputStream(Channels.newOutputStream(codec.writeCompressed(created)))) {
      function.process(in, out);
    }
  }

  /** The function may itself miss some other file, so the file system has the last word. */
  private static boolean isGone(Exception e, ResourceId source) throws IOException {
    return e instanceof FileNotFoundException && Patterns.match(source.toString()).isEmpty();
  }
}
