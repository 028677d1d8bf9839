package dev.beamlab.library.tables;

import dev.beamlab.library.formats.Unreadable;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.beam.sdk.io.Compression;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** One file of a table. As text, bytes that are not valid in its encoding are an error. */
final class TableFile {
  private static final int LONGEST_CAUSE = 200;

  final Metadata metadata;
  final FileKind kind;
  final Charset charset;

  /** The offset of the first character, after any byte-order mark. */
  final int textStart;

  TableFile(Metadata metadata, ReadSettings settings) {
    this.metadata = metadata;
    kind = settings.kind;
    if (metadata.resourceId().isDirectory()) {
      throw new IllegalArgumentException(
          String.format(
              "%s is a directory. Use a pattern, such as %1$s*%s.",
              name(), kind.isText() ? "" : kind.extension()));
    }
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(open())
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      charset = Charset.forName(in.hasBOM() ? in.getBOMCharsetName() : settings.charset);
      textStart = in.hasBOM() ? in.getBOM().length() : 0;
      Signatures.check(in.readNBytes(Signatures.LENGTH), settings);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static Compression compression(String name) {
    return Compression.detect(name.toLowerCase(Locale.ROOT));
  }

  String name() {
    return metadata.resourceId().toString();
  }

  /** Whether line breaks and quotes can be found in its bytes, from any offset. */
  boolean isSeekable() {
    return metadata.isReadSeekEfficient()
        && compression(name()) == Compression.UNCOMPRESSED
        && (charset.equals(StandardCharsets.UTF_8)
            || charset.name().startsWith("ISO-8859-")
            || charset.name().startsWith("windows-125"));
  }

  /** The text from the start of {@code line}, counted from 1, to the end. */
  BufferedReader fromLine(long line) throws IOException {
    InputStream in = open();
    try {
      in.readNBytes(textStart);
      BufferedReader text = new BufferedReader(decode(in));
      for (long at = 1; at < line && text.readLine() != null; ) {
        at++;
      }
      return text;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The text between two offsets of a seekable file. */
  @SuppressWarnings("deprecation") // Flink's runner brings a commons-io that has no builder for it.
  Reader between(long start, long end) throws IOException {
    InputStream in = Channels.newInputStream(channel().position(start));
    return decode(new BoundedInputStream(in, end - start));
  }

  SeekableByteChannel channel() throws IOException {
    SeekableByteChannel channel = (SeekableByteChannel) FileSystems.open(metadata.resourceId());
    // Text is cut only where it has offsets, and the other formats cannot be read without them.
    if (!kind.isText() && channel.size() != metadata.sizeBytes()) {
      channel.close();
      throw unreadable(
          new Unreadable(
              "it is not of the size that is listed. It is being written, or is stored with Content-Encoding: gzip, which this format cannot be read through."));
    }
    return channel;
  }

  private InputStream open() throws IOException {
    return Channels.newInputStream(
        compression(name()).readDecompressed(FileSystems.open(metadata.resourceId())));
  }

  private Reader decode(InputStream in) {
    return new InputStreamReader(in, charset.newDecoder());
  }

  /**
   * What to tell the user when the file could not be read. A format's library may throw anything.
   */
  IllegalArgumentException unreadable(Throwable e) {
    Unreadable known = ExceptionUtils.throwableOfType(e, Unreadable.class);
    if (known != null) {
      return new Misfit(String.valueOf(known.getMessage())).at(name());
    } else if (e instanceof CharacterCodingException) {
      return new IllegalArgumentException(
          String.format(
              "%s is not %s text. Save it as UTF-8, or name its encoding, as in"
                  + " .withCharset(\"windows-1252\").",
              name(), charset),
          e);
    }
    boolean unreached =
        e instanceof FileNotFoundException
            || (kind.isText() && compression(name()) == Compression.UNCOMPRESSED);
    String cause =
        StringUtils.abbreviate(
            ExceptionUtils.getRootCauseMessage(e).replaceAll("\\s+|\\p{Cntrl}", " "),
            LONGEST_CAUSE);
    var error =
        new IllegalArgumentException(
            name()
                + (unreached
                    ? " cannot be read: "
                    : " cannot be read, and may be damaged or cut short: ")
                + cause);
    error.addSuppressed(e);
    return error;
  }
}
