package dev.beamlab.library.formats;

import java.io.IOException;
import java.util.Collections;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A cursor over one XML document in a workbook's archive. Namespaces are ignored. */
final class XlsxPart {
  /** Thirty times what a spreadsheet allows. */
  private static final int MAX_CHARS = 1 << 20;

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final ZipArchiveEntry entry;
  private final CheckedInputStream bytes;
  private final XMLStreamReader xml;

  /** Refuses a part of more than {@code limit} bytes before it is unpacked. */
  @SuppressWarnings("deprecation") // Flink's runner brings a commons-io that has no builder for it.
  XlsxPart(ZipFile zip, String name, long limit) throws IOException, XMLStreamException {
    entry =
        Collections.list(zip.getEntries()).stream()
            .filter(each -> each.getName().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new Unreadable(
                        "it is a zip archive, but not a whole xlsx workbook: it has no "
                            + name
                            + "."));
    if (entry.getSize() > limit) {
      throw new Unreadable(
          "its %s unpacks to more than %d MB. Save the sheet as CSV.".formatted(name, limit >> 20));
    }
    bytes =
        new CheckedInputStream(
            new BoundedInputStream(zip.getInputStream(entry), entry.getSize()), new CRC32());
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    // With no DTD these count only the likes of &amp;, of which a large sheet has any number.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    xml = factory.createXMLStreamReader(CloseShieldInputStream.wrap(bytes));
  }

  /** The name of the next element that starts before {@code parent} ends, at any depth, or null. */
  @Nullable String next(String parent) throws XMLStreamException {
    while (xml.hasNext()) {
      int event = xml.next();
      if (event == XMLStreamReader.START_ELEMENT) {
        return xml.getLocalName();
      } else if (event == XMLStreamReader.END_ELEMENT && xml.getLocalName().equals(parent)) {
        break;
      }
    }
    return null;
  }

  /** Moves to the next element of this name, unless {@code parent} ends first. */
  boolean find(String name, String parent) throws XMLStreamException {
    String found;
    do {
      found = next(parent);
    } while (found != null && !found.equals(name));
    return found != null;
  }

  /** Empty if the element lacks it. */
  String attribute(String name) {
    return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
  }

  /** The text of an element that has no others in it. */
  String text() throws XMLStreamException, Unreadable {
    StringBuilder text = new StringBuilder();
    while (xml.next() != XMLStreamReader.END_ELEMENT) {
      if (xml.isCharacters()) {
        checked(text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength()));
      }
    }
    return text.indexOf("_x") < 0
        ? text.toString()
        : ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        String.valueOf((char) Integer.parseInt(code.group(1), 16))));
  }

  /** The text of all the runs in this element, without the guides to pronunciation. */
  String richText() throws XMLStreamException, Unreadable {
    String self = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    for (String name = next(self); name != null; name = next(self)) {
      if (name.equals("t")) {
        checked(text.append(text()));
      } else if (name.equals("rPh")) {
        find("", name);
      }
    }
    return text.toString();
  }

  private static void checked(StringBuilder text) throws Unreadable {
    if (text.length() > MAX_CHARS) {
      throw new Unreadable("a cell has more than " + MAX_CHARS + " characters.");
    }
  }

  /** Reads to the end, and throws if the part is not as it was written. */
  void verify() throws IOException {
    IOUtils.consume(bytes);
    if (bytes.getChecksum().getValue() != entry.getCrc()) {
      throw Unreadable.damaged(entry.getName() + " does not match its checksum");
    }
  }
}
