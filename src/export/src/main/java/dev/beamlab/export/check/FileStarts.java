package dev.beamlab.export.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.apache.beam.sdk.io.Compression;
import org.apache.commons.lang3.ArrayUtils;

/** The first records of a file of text, as a file of the same format. */
final class FileStarts {
  private static final String TEXT =
      "([^.]*|.*\\.(csv|tsv|txt|log|json|jsonl|ndjson))(\\.gz|\\.bz2)?";

  private FileStarts() {}

  /** Empty if the file cannot be cut, or its first record is longer than {@code bytes}. */
  static Optional<byte[]> of(Path file, int bytes) throws IOException {
    String name = file.toFile().getName().toLowerCase(Locale.ROOT);
    if (!name.matches(TEXT)) {
      return Optional.empty();
    }
    Compression compression = Compression.detect(name);
    byte[] start;
    try (InputStream in =
        Channels.newInputStream(compression.readDecompressed(Files.newByteChannel(file)))) {
      start = in.readNBytes(bytes);
    }
    int array = name.matches(".*\\.json(\\.\\w+)?") ? endOfElements(start) : -1;
    int end = array >= 0 ? array : ArrayUtils.lastIndexOf(start, (byte) '\n') + 1;
    ByteArrayOutputStream cut = new ByteArrayOutputStream();
    try (OutputStream out =
        Channels.newOutputStream(compression.writeCompressed(Channels.newChannel(cut)))) {
      out.write(start, 0, end);
      out.write((array >= 0 ? "\n]\n" : "").getBytes(UTF_8));
    }
    return end == 0 ? Optional.empty() : Optional.of(cut.toByteArray());
  }

  /** Where the last whole object of a JSON array's start ends; negative if it is no array. */
  private static int endOfElements(byte[] start) throws IOException {
    int end = -1;
    try (JsonParser json = new JsonFactory().createParser(start)) {
      if (json.nextToken() == JsonToken.START_ARRAY) {
        for (end = 0; json.nextToken().isStructStart(); ) {
          end = (int) json.skipChildren().currentLocation().getByteOffset();
        }
      }
    } catch (JsonProcessingException cutHere) {
      // The start ends within an element.
    }
    return end;
  }
}
