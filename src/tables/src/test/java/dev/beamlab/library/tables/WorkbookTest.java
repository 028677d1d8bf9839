package dev.beamlab.library.tables;

import static dev.beamlab.library.tables.Reads.all;
import static dev.beamlab.library.tables.Reads.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Tables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks as spreadsheets save them, built here from their XML. */
class WorkbookTest {
  private static final String LINK = "<Relationship Id='%s' Type='relationships/%s' Target='%s'/>";

  @TempDir Path dir;

  private static String text(String cell, String text) {
    return "<c r='%s' t='inlineStr'><is><t>%s</t></is></c>".formatted(cell, text);
  }

  private static String row(int number, String... cells) {
    return "<row r='%d'>%s</row>".formatted(number, String.join("", cells));
  }

  /** Its style 1 has {@code format}. */
  private String workbook(String settings, String format, String... sheets) throws IOException {
    Map<String, String> parts = new HashMap<>();
    StringBuilder names = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 0; i < sheets.length; i++) {
      parts.put(
          "xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>");
      names.append("<sheet name='Sheet%d' r:id='s%1$d'/>".formatted(i));
      links.append(LINK.formatted("s" + i, "worksheet", "s" + i + ".xml"));
    }
    links.append(LINK.formatted("f", "styles", "/xl/styles.xml"));
    parts.put("_rels/.rels", LINK.formatted("w", "officeDocument", "xl/workbook.xml"));
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><workbookPr %s/><sheets>%s</sheets></workbook>"
            .formatted(settings, names));
    parts.put(
        "xl/styles.xml",
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs></styleSheet>"
            .formatted(format));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(dir.resolve("t.xlsx")))) {
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return dir + "/t.xlsx";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                   | d/m/yy              | 45322              | 2024-01-31
      date1904="1" | [$-409]mmm d, yyyy  | 43860              | 2024-01-31
                   | yyyy-mm-dd          | 45322.5            | 2024-01-31T12:00
                   | yyyy-mm-dd hh:mm    | 45322.999999999993 | 2024-02-01T00:00
                   | yyyy-mm-dd          | 59                 | 1900-02-28
                   | h:mm AM/PM          | 0.75               | 18:00
                   | [h]:mm              | 1.5                | PT36H
                   | 0.0 "days";[Red]0.0 | 1.1000000000000001 | 1.1
                   | 0.00E+00            | 1.5E+20            | 1.5E20
                   | 0%                  | 0.125              | 0.125
                   | 00000               | 501                | 00501
      """)
  void aNumbersFormatTellsWhatItIs(String settings, String format, String number, String expected)
      throws IOException {
    String file =
        workbook(
            Objects.toString(settings, ""),
            format,
            row(1, text("A1", "a")) + row(2, "<c r='A2' s='1'><f>B9</f><v>" + number + "</v></c>"));
    assertThat(values(Tables.read(file)).get(0).get(0)).hasToString(expected);
  }

  @Test
  void titlesAndTotalsAreFoundAsInCsv() throws IOException {
    String file =
        workbook(
            "",
            "0",
            row(1, text("A1", "Birds"))
                + row(3, text("B3", "name"), text("C3", "n"))
                + row(4, text("B4", "owl"), "<c r='C4'><v>1.234</v></c>")
                + row(6, text("B6", "wren"), text("C6", "2"))
                + row(7, text("B7", "Total"), "<c r='C7'><f>SUM(C4:C6)</f><v>3.234</v></c>"));
    assertThatThrownBy(() -> all(Tables.read(file)))
        .hasMessageContainingAll("row 7", "withoutTotalRows");
    assertThat(values(Tables.read(file).withoutTotalRows().withDecimalMark(',')))
        .containsExactly(List.of("owl", 1.234), List.of("wren", 2.0));
  }

  @Test
  void notesBelowTheTableAreSkippedAndDoubtIsAnError() throws IOException {
    String owl = text("B2", "owl") + "<c r='C2'><v>1</v></c>";
    String table = row(1, text("B1", "name"), text("C1", "n")) + row(2, owl);
    String notes = row(4, text("A4", "Source: a survey")) + row(5, text("B5", "of 2024"));
    String file = workbook("", "0", table + notes);
    assertThat(values(Tables.read(file))).containsExactly(List.of("owl", 1L));

    workbook("", "0", table + notes + row(6, owl));
    assertThatThrownBy(() -> all(Tables.read(file))).hasMessageContainingAll("row 4", "withNotes");
    assertThat(all(Tables.read(file).withoutNotes())).hasSize(2);

    workbook("", "0", table + row(4, text("B4", "wren")));
    assertThatThrownBy(() -> all(Tables.read(file))).hasMessageContainingAll("row 4", "withNotes");
    assertThat(all(Tables.read(file).withoutNotes())).hasSize(1);
    assertThat(values(Tables.read(file).withNotes())).contains(Arrays.asList("wren", null));

    workbook("", "0", table + row(3, text("B3", "Note: no empty row above")));
    assertThat(all(Tables.read(file))).hasSize(2);
  }

  @Test
  void textIsItsRunsAloneAndADateMayBeSpelt() throws IOException {
    String runs =
        "<c t='inlineStr'><is>\n <r><t>a_x000D_</t></r>\n <r><t> b</t></r><rPh><t>guide</t></rPh></is></c>";
    String file =
        workbook(
            "",
            "d/m/y",
            row(1, text("A1", "a"), text("B1", "b"))
                + row(2, runs, "<c t='d' s='1'><v>2024-01-31T00:00:00Z</v></c>"));
    assertThat(values(Tables.read(file)))
        .containsExactly(List.of("a\r b", LocalDate.of(2024, 1, 31)));
  }

  @Test
  void textAmongNumbersIsNotGuessedAt() throws IOException {
    String file =
        workbook(
            "",
            "0",
            row(1, text("A1", "a")) + row(2, "<c><v>7</v></c>") + row(3, text("A3", "1.234")));
    assertThatThrownBy(() -> all(Tables.read(file)))
        .hasMessageContainingAll("row 3", "withDecimalMark");
  }

  @Test
  void ofSeveralFilledSheetsOneMustBeNamed() throws IOException {
    String sheet = row(1, text("A1", "a")) + row(2, text("A2", "owl"));
    assertThat(values(Tables.read(workbook("", "0", "", sheet)))).containsExactly(List.of("owl"));
    String file = workbook("", "0", sheet, sheet.replace("owl", "wren"));
    assertThatThrownBy(() -> all(Tables.read(file)))
        .hasMessageContainingAll("\"Sheet0\", \"Sheet1\"", "withSheet");
    assertThatThrownBy(() -> all(Tables.read(file).withSheet("Birds")))
        .hasMessageContaining("no sheet \"Birds\"");
    assertThat(values(Tables.read(file).withSheet("sheet1"))).containsExactly(List.of("wren"));
  }

  @Test
  void aFormulaWithNoResultIsNotNull() throws IOException {
    String file = workbook("", "0", row(1, text("A1", "a")) + row(2, "<c r='A2'><f>1+1</f></c>"));
    assertThatThrownBy(() -> all(Tables.read(file)))
        .hasMessageContainingAll("t.xlsx", "cell A2", "no result");
    workbook("", "0", row(1, text("A1", "a")) + row(2, "<c r='A2'><f>1+1</f><v/></c>"));
    assertThatThrownBy(() -> all(Tables.read(file))).hasMessageContaining("no result");
    workbook(
        "/><calcPr fullCalcOnLoad='1'",
        "0",
        row(1, text("A1", "a")) + row(2, "<c r='A2'><f>1+1</f><v>0</v></c>"));
    assertThatThrownBy(() -> all(Tables.read(file))).hasMessageContaining("no result");
    workbook(
        "",
        "0",
        row(1, text("A1", "a"), text("B1", "b"))
            + row(2, "<c r='A2' t='str'><f>T(1)</f><v/></c>", text("B2", "x")));
    assertThat(values(Tables.read(file))).containsExactly(Arrays.asList(null, "x"));
  }

  @Test
  void aWorkbookPastTheLimitIsRefusedBeforeItIsUnpacked() throws IOException {
    try (var zip = new ZipArchiveOutputStream(dir.resolve("t.xlsx"))) {
      ZipArchiveEntry entry = new ZipArchiveEntry("_rels/.rels");
      entry.setMethod(ZipEntry.DEFLATED);
      entry.setSize(600 << 20);
      entry.setCompressedSize(1);
      entry.setCrc(0);
      zip.addRawArchiveEntry(entry, new ByteArrayInputStream(new byte[1]));
    }
    assertThatThrownBy(() -> all(Tables.read(dir + "/t.xlsx")))
        .hasMessageContainingAll("t.xlsx", "512 MB");
  }
}
