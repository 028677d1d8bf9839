package dev.beamlab.library.tables;

import dev.beamlab.library.formats.Unreadable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from a file's first bytes that it is not of the format that is asked for. */
final class Signatures {
  static final int LENGTH = 64;

  private static final String RENAME = " Give it its own extension, and use Tables.read.";

  /**
   * @param kind null if no table is read from it
   */
  private record Signature(Pattern start, @Nullable FileKind kind, String noun, String remedy) {
    Signature(String start, FileKind kind) {
      this(Pattern.compile(start), kind, kind.noun, RENAME);
    }

    Signature(String start, String noun, String remedy) {
      this(Pattern.compile(start), null, noun, remedy);
    }
  }

  private static final List<Signature> KNOWN =
      List.of(
          new Signature("(?s)PAR1.*[\\x00-\\x08\\x0e-\\x1f]", FileKind.PARQUET),
          new Signature("Obj\\x01", FileKind.AVRO),
          new Signature(
              Pattern.compile("PK\\x03\\x04"),
              FileKind.XLSX,
              "a workbook or another zip archive",
              RENAME),
          new Signature("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:", FileKind.JSON),
          new Signature(
              "(?s)PARE.*[\\x00-\\x08\\x0e-\\x1f]",
              "an encrypted Parquet file",
              " Read a copy that is not encrypted."),
          new Signature(
              "\\xd0\\xcf\\x11\\xe0",
              "an encrypted workbook, or one in the old .xls format",
              " Save it as .xlsx, with no password."),
          new Signature(
              "\\x1f\\x8b",
              "compressed with gzip",
              " Unpack it, or if it is text, end its name in .gz."),
          new Signature("%PDF-", "a PDF document, not a table", ""),
          new Signature(
              "(?i)\\s*<(\\?xml|!doctype|html)", "an HTML or XML document, not a table", ""));

  private Signatures() {}

  static void check(byte[] head, ReadSettings settings) throws Unreadable {
    String start = new String(head, StandardCharsets.ISO_8859_1);
    FileKind wanted = settings.kind;
    Signature found =
        KNOWN.stream()
            .filter(known -> known.start.matcher(start).lookingAt())
            .findFirst()
            .orElse(null);
    if (found == null && !wanted.isText()) {
      throw new Unreadable(
          head.length == 0
              ? "it is empty."
              : "it is not " + wanted.noun + ", and starts with " + Misfit.quote(start) + ".");
    }
    // Whoever says how to split it knows what it holds.
    if (found != null && found.kind != wanted && settings.separator == 0) {
      throw new Unreadable(
          "it is "
              + found.noun
              + (found.kind == null ? "" : ", not " + wanted.noun)
              + "."
              + found.remedy);
    }
  }
}
