package dev.beamlab.library.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** What a workbook's sheets share: their list, their text and their number formats. */
final class XlsxBook {
  /** A sheet is streamed, and the other parts are held in memory. */
  private static final long MAX_SHEET = 4L << 30;

  private static final long MAX_HELD = 512 << 20;

  private record Link(String id, String type, String target) {}

  private record Sheet(String name, String part, boolean visible) {}

  private final ZipFile zip;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<XlsxFormat> styles = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private @Nullable XlsxPart unreadTexts;
  boolean from1904;

  /** Whether its writer left the formulas for a spreadsheet to compute. */
  boolean uncomputed;

  XlsxBook(ZipFile zip) throws IOException, XMLStreamException {
    this.zip = zip;
    String main =
        links("").stream()
            .filter(link -> link.type.endsWith("/officeDocument"))
            .map(Link::target)
            .findFirst()
            .orElse("");
    if (!main.endsWith(".xml")) {
      throw new Unreadable("it is a zip archive, but not an xlsx workbook.");
    }
    List<Link> links = links(main);
    readSheets(new XlsxPart(zip, main, MAX_HELD), links);
    for (Link link : links) {
      // Some writers link to parts that they leave out.
      boolean present =
          Collections.list(zip.getEntries()).stream()
              .anyMatch(entry -> entry.getName().equalsIgnoreCase(link.target));
      if (present && link.type.endsWith("/styles")) {
        readStyles(new XlsxPart(zip, link.target, MAX_HELD));
      } else if (present && link.type.endsWith("/sharedStrings")) {
        unreadTexts = new XlsxPart(zip, link.target, MAX_HELD);
      }
    }
  }

  private List<Link> links(String from) throws IOException, XMLStreamException {
    String directory = FilenameUtils.getPath(from);
    XlsxPart part =
        new XlsxPart(zip, directory + "_rels/" + FilenameUtils.getName(from) + ".rels", MAX_HELD);
    List<Link> links = new ArrayList<>();
    while (part.find("Relationship", "")) {
      String target = part.attribute("Target");
      String path = target.startsWith("/") ? target.substring(1) : directory + target;
      links.add(
          new Link(
              part.attribute("Id"),
              part.attribute("Type"),
              Objects.toString(FilenameUtils.normalize(path, true), path)));
    }
    part.verify();
    return links;
  }

  private void readSheets(XlsxPart part, List<Link> links) throws IOException, XMLStreamException {
    for (String element = part.next(""); element != null; element = part.next("")) {
      switch (element) {
        case "workbookPr" -> from1904 |= isOn(part.attribute("date1904"));
        case "calcPr" -> uncomputed = isOn(part.attribute("fullCalcOnLoad"));
        case "sheet" -> {
          String name = part.attribute("name");
          Link link =
              links.stream()
                  .filter(each -> each.id.equals(part.attribute("id")))
                  .findFirst()
                  .orElseThrow(() -> Unreadable.damaged("the sheet \"" + name + "\" is missing"));
          if (link.type.endsWith("/worksheet")) {
            sheets.add(
                new Sheet(
                    name, link.target, Set.of("", "visible").contains(part.attribute("state"))));
          }
        }
        default -> {}
      }
    }
    part.verify();
  }

  private static boolean isOn(String attribute) {
    return attribute.equals("1") || attribute.equals("true");
  }

  private void readStyles(XlsxPart part) throws IOException, XMLStreamException {
    Map<String, XlsxFormat> formats = new HashMap<>();
    for (String element = part.next(""); element != null; element = part.next("")) {
      while (element.equals("numFmts") && part.find("numFmt", element)) {
        formats.put(part.attribute("numFmtId"), XlsxFormat.of(part.attribute("formatCode")));
      }
      while (element.equals("cellXfs") && part.find("xf", element)) {
        styles.add(formats.computeIfAbsent(part.attribute("numFmtId"), XlsxFormat::builtIn));
      }
    }
    part.verify();
  }

  XlsxFormat format(int style) {
    return style < styles.size() ? styles.get(style) : XlsxFormat.NUMBER;
  }

  /** Text is read only as far as it is used, which the first rows do little of. */
  String text(int index) throws IOException, XMLStreamException {
    while (index >= texts.size()) {
      if (unreadTexts == null || !unreadTexts.find("si", "")) {
        throw Unreadable.damaged("a cell's text is missing");
      }
      texts.add(unreadTexts.richText());
    }
    return texts.get(index);
  }

  void verify() throws IOException {
    if (unreadTexts != null) {
      unreadTexts.verify();
    }
  }

  /**
   * @param name null for the only sheet that is visible and not empty
   */
  XlsxPart sheet(@Nullable String name) throws IOException, XMLStreamException {
    List<Sheet> found = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (name != null
          ? sheet.name.equalsIgnoreCase(name)
          : sheets.size() == 1 || (sheet.visible && isFilled(sheet))) {
        found.add(sheet);
      }
    }
    if (found.size() == 1) {
      return new XlsxPart(zip, found.get(0).part, MAX_SHEET);
    } else if (sheets.isEmpty()) {
      throw new Unreadable("it has no sheet.");
    }
    List<String> names = sheets.stream().map(sheet -> '"' + sheet.name + '"').toList();
    throw new Unreadable(
        (name == null ? "it" : "there is no sheet \"" + name + "\". It")
            + " has the sheets %s. Name one, as in .withSheet(%s)."
                .formatted(String.join(", ", names), names.get(0)));
  }

  private boolean isFilled(Sheet sheet) throws IOException, XMLStreamException {
    XlsxPart part = new XlsxPart(zip, sheet.part, MAX_SHEET);
    for (String element = part.next("sheetData");
        element != null;
        element = part.next("sheetData")) {
      if (Set.of("v", "is", "f").contains(element)) {
        return true;
      }
    }
    return false;
  }
}
