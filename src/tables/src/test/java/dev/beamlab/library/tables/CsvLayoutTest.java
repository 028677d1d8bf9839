package dev.beamlab.library.tables;

import static dev.beamlab.library.Tables.readCsv;
import static dev.beamlab.library.tables.Reads.all;
import static dev.beamlab.library.tables.Reads.columns;
import static dev.beamlab.library.tables.Reads.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest {
  record Sale(String city, double price, LocalDate soldOn) {}

  private static final String CLEAN =
      "city,price,sold_on\nKöln,12.5,2024-01-31\n\"Ayr, UK\",1200,2024-02-01\n";
  private static final List<Sale> SALES =
      List.of(
          new Sale("Köln", 12.5, LocalDate.of(2024, 1, 31)),
          new Sale("Ayr, UK", 1200, LocalDate.of(2024, 2, 1)));

  @TempDir Path dir;

  private String csv(String text) {
    return Reads.file(dir, "t.csv", text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\ufeff" + CLEAN,
        "Sales in 2024\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN + ",,\n,,\n",
        "Sales, all regions\nExported,2024-03-01\n\n" + CLEAN,
        "# made by hand, with care\n" + CLEAN,
        "Where,What,\n" + CLEAN,
        "city,price,sold_on\r\nKöln,12.5,2024-01-31\r\n\r\n  \r\n\"Ayr, UK\",1200,2024-02-01",
        "city,price,sold_on\rKöln,12.5,2024-01-31\r\"Ayr, UK\",1200,2024-02-01\r",
        "CITY ,Price,Sold On\nKöln,12.5,2024/01/31\n\"Ayr, UK\",1.2E3,2024/2/1\n",
        "city;price;sold_on\nKöln;12,5;31.01.2024\nAyr, UK;1.200;01.02.2024\n",
        "sep=;\ncity;price;sold_on\nKöln;12.5;31/01/2024\nAyr, UK;1,200;01/02/2024\n",
        "city\tprice\tsold_on\nKöln\t12.5\t1/31/2024\nAyr, UK\t1200\t2/1/2024\n",
        "city|price|sold_on\nKöln|12.5|31-Jan-2024\nAyr, UK|1200|February 1st, 2024\n",
        "city, price, sold_on,\nKöln, 12.5, Jan 31 2024,\n \"Ayr, UK\" , \"1,200\", 1 Feb 2024,\n",
        """
        "city","price","sold_on"
        "Köln","12,5","2024-01-31"

        "Ayr, UK","1\u00a0200","2024-02-01"
        """,
      })
  void filesAsPeopleSaveThemReadLikeTheCleanOne(String text) throws IOException {
    assertThat(all(readCsv(csv(text), Sale.class))).isEqualTo(SALES);
    assertThat(values(readCsv(csv(text))))
        .isEqualTo(SALES.stream().map(s -> List.of(s.city(), s.price(), s.soldOn())).toList());
  }

  @Test
  void aRowOfEmptyCellsIsARowOfNullsUnlessItEndsTheFile() throws IOException {
    String file = csv("a,b\n1,2\n,\n\n3,4\n,\n,\n");
    assertThat(values(readCsv(file)))
        .containsExactly(List.of(1L, 2L), Arrays.asList(null, null), List.of(3L, 4L));
    assertThat(all(readCsv(file).withoutEmptyRows())).hasSize(2);
    assertThatThrownBy(() -> all(readCsv(csv(CLEAN.replace("Köln", ",,\nKöln")), Sale.class)))
        .hasMessageContainingAll("line 2", "withoutEmptyRows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Sales\n\n", "Sales, all regions\n\n"})
  void singleQuotesAroundTheHeaderAreTheFilesQuotes(String title) throws IOException {
    String text = title + "'a','b, c'\n'O''Hara, \"J\"','-3'\n'x\ny',4\n";
    var rows = List.of(List.<Object>of("O'Hara, \"J\"", -3L), List.<Object>of("x\ny", 4L));
    assertThat(columns(readCsv(csv(text)))).isEqualTo("a STRING, b, c INT64");
    assertThat(values(readCsv(csv(text)))).isEqualTo(rows);
  }

  @Test
  void otherApostrophesAreText() throws IOException {
    assertThat(values(readCsv(csv("'=a,'=b'\n'x','=1+1\n'y','z'\n"))))
        .containsExactly(List.of("'x'", "=1+1"), List.of("'y'", "'z'"));
    assertThat(columns(readCsv(csv("\"'a'\"\n1\n")))).isEqualTo("'a' INT64");
    assertThat(CsvFormat.needsQuotes("'a'")).isTrue();
    assertThat(columns(readCsv(csv("'a'\n1\n")).withQuote('"'))).isEqualTo("'a' INT64");
    assertThat(values(readCsv(csv("a\n'x'\n")).withQuote('\''))).containsExactly(List.of("x"));
    assertThat(values(readCsv(csv("'x';'-1'\n'y';'2'\n")).withoutHeader("a", "b")))
        .containsExactly(List.of("x", -1L), List.of("y", 2L));
    assertThatThrownBy(() -> all(readCsv(csv("'a'\t'b'\n'O'Hara'\t'1'\n"))))
        .hasMessageContainingAll("line 2", "closing quote");
  }

  @Test
  void aHeaderAboveRowsOfWordsIsNotSkipped() throws IOException {
    assertThat(values(readCsv(csv("tags\nred;blue\ngreen;pink\nblack;white\n"))))
        .hasSize(3)
        .contains(List.of("red;blue"));
    String blanks = csv("name,,\nann,paris,fr\nbob,rome,it\ncy,oslo,no\n");
    assertThat(columns(readCsv(blanks))).isEqualTo("name STRING, column_2 STRING, column_3 STRING");
    assertThat(all(readCsv(blanks))).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    Our tags/red;blue/green;pink/black;white | line 1 | could be a title
    Name,,/ann,paris,fr/bob,rome,it          | line 1 | could be a title
    a,b/1,2/3,4//x,y,z/5,6,7/8,9,0/1,2,3     | line 2 | could be a title
    17,north,2026-03-01                      | line 1 | looks like data
    17,oak/18,elm/X19,ash                    | line 1 | looks like data
    true,oak/false,elm                       | line 1 | looks like data
    12:30,oak/13:05,elm                      | line 1 | looks like data
    ann,paris/bob,paris/cy,paris             | line 1 | looks like data
    '# birds/name/owl/wren'                  | line 1 | could be a comment
    '# made by me, today/1,2/3,4'            | line 1 | could be a comment
    """)
  void whereTheHeaderIsUnclearTheUserIsAsked(String lines, String line, String doubt) {
    assertThatThrownBy(() -> all(readCsv(csv(lines.replace('/', '\n') + "\n"))))
        .hasMessageContainingAll(line, doubt, "withHeaderLine");
  }

  @Test
  void commentsAmongTheRowsGetAMessageAndAnOption() throws IOException {
    String file =
        csv("# plot survey\n# by the north team\nplot;trees\n# \"first\n1;30\n2;41\n# end\n");
    assertThatThrownBy(() -> all(readCsv(file)))
        .hasMessageContainingAll("line 4", "withComments('#')");
    assertThat(values(readCsv(file).withComments('#')))
        .containsExactly(List.of(1L, 30L), List.of(2L, 41L));
    assertThat(columns(readCsv(csv("#id,name\n1,owl\n2,wren\n"))))
        .isEqualTo("#id INT64, name STRING");
  }

  @Test
  void backslashEscapesGetAMessageAndAnOption() throws IOException {
    String rows = "\"a\\nb\",c\n\"say \\\"hi\\\"\",x\\,y\nC:\\\\new,one\\\ntwo\n\\N,\\t\n";
    assertThatThrownBy(() -> all(readCsv(csv(rows)))).hasMessageContaining("withBackslashEscapes");
    assertThat(values(readCsv(csv(rows)).withBackslashEscapes()))
        .containsExactly(
            List.of("say \"hi\"", "x,y"),
            List.of("C:\\new", "one\ntwo"),
            Arrays.asList(null, "\t"));
    assertThatThrownBy(() -> all(readCsv(csv(rows + "short\n")).withBackslashEscapes()))
        .hasMessageContaining("line 6");
  }

  @Test
  void readsGzipAndUtf16() throws IOException {
    Path gzipped = dir.resolve("T.CSV.GZ");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzipped))) {
      out.write(("\ufeff" + CLEAN).getBytes(UTF_8));
    }
    Path wide = Files.writeString(dir.resolve("wide.txt"), "\ufeff" + CLEAN, UTF_16LE);
    assertThat(all(readCsv(gzipped.toString(), Sale.class))).isEqualTo(SALES);
    assertThat(all(readCsv(wide.toString(), Sale.class))).isEqualTo(SALES);
  }

  @Test
  void anotherEncodingIsRefusedUntilNamed() throws IOException {
    String file = Files.writeString(dir.resolve("t.csv"), CLEAN, ISO_8859_1).toString();
    assertThatThrownBy(() -> all(readCsv(file)))
        .hasMessageContainingAll("not UTF-8", "withCharset");
    assertThat(all(readCsv(file, Sale.class).withCharset("windows-1252"))).isEqualTo(SALES);
  }

  @Test
  void quotesKeepLineBreaksSpacesAndEmptyText() throws IOException {
    assertThat(values(readCsv(csv("\"a\nb\",c\n\"x\r\n\"\"y\"\"\",\" z\"\n\"\",\n"))))
        .containsExactly(List.of("x\r\n\"y\"", " z"), Arrays.asList("", null));
  }

  @Test
  void blankAndRepeatedNamesAreMadeUnique() {
    assertThat(columns(readCsv(csv(",a,a,a_2\n0,x,y,z\n1,x,y,z\n"))))
        .isEqualTo("column_1 INT64, a STRING, a_3 STRING, a_2 STRING");
  }

  @Test
  void yearsCanBeHeadings() {
    assertThat(columns(readCsv(csv("country,2019,2020\nPeru,1.5,2\nChad,2.5,3\n"))))
        .isEqualTo("country STRING, 2019 DOUBLE, 2020 INT64");
  }

  @Test
  void aFirstRowOfDataIsNotTakenForTheHeader() throws IOException {
    String file = csv("owl,1990\nfinch,1985\n");
    assertThatThrownBy(() -> all(readCsv(file))).hasMessageContainingAll("line 1", "withoutHeader");
    assertThat(values(readCsv(file).withoutHeader("name", "born")))
        .containsExactly(List.of("owl", 1990L), List.of("finch", 1985L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,2\n3,4,5\n6,7,8\n",
        "a,b\nx,y\np,q,r\ns,t,u\n",
        "name\nowl\nfinch, a bird\nwren\n"
      })
  void rowsWiderThanTheHeaderDoNotPushItOut(String text) {
    assertThatThrownBy(() -> all(readCsv(csv(text))))
        .hasMessageContainingAll("line 3", "the header on line 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name,kg,cm", ",-,-", ",kg,"})
  void aRowOfUnitsGetsAMessageAndAnOption(String units) throws IOException {
    String file = csv("bird,mass,span\n" + units + "\nowl,1,2\nwren,3,4\n");
    assertThatThrownBy(() -> all(readCsv(file))).hasMessageContainingAll("line 2", "withUnitsRow");
    assertThat(values(readCsv(file).withUnitsRow()))
        .containsExactly(List.of("owl", 1L, 2L), List.of("wren", 3L, 4L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Birds, 2024\n\nname,n\nowl,1\n",
        "Birds, by name\nSeen here\n\nname,n\nowl,1\n",
        "Birds\nSeen here\nBy me\nname;n\nowl;1\n",
        "name, n\n\nowl,1\n"
      })
  void aSmallTableIsFoundBelowItsTitles(String text) throws IOException {
    assertThat(values(readCsv(csv(text)))).containsExactly(List.of("owl", 1L));
  }

  @Test
  void aColumnOfSentencesIsNotSplitAndLosesNoRows() throws IOException {
    assertThat(values(readCsv(csv("text\nhello; world\nbye; now\n"))))
        .containsExactly(List.of("hello; world"), List.of("bye; now"));
    assertThat(all(readCsv(csv("text\na\nb\nc|d\ne|f\n")))).hasSize(4);
  }

  @Test
  void aTableMayStartInTheSecondColumn() {
    assertThat(columns(readCsv(csv(",Birds,\n,name,n\n,owl,1\n,wren,2\n"))))
        .isEqualTo("column_1 STRING, name STRING, n INT64");
  }

  @Test
  void aRowOfTotalsGetsAMessageAndAChoice() throws IOException {
    String file = csv("name,n\nowl,2\nwren,3\nTotal,5\n");
    assertThatThrownBy(() -> all(readCsv(file))).hasMessageContainingAll("line 4", "total");
    assertThat(all(readCsv(file).withoutTotalRows())).hasSize(2);
    assertThat(all(readCsv(file).withTotalRows())).hasSize(3);
    String sparse = csv("name,n\n" + "jay,NA\n".repeat(500) + "owl,2\nwren,3\nTotal,5\n");
    assertThatThrownBy(() -> all(readCsv(sparse))).hasMessageContainingAll("line 504", "total");
    String coded = csv("name,n\n" + "jay,1a\n".repeat(500) + "owl,2\nwren,3\nTotal,5\n");
    assertThatThrownBy(() -> all(readCsv(coded))).hasMessageContainingAll("line 504", "total");
    assertThat(all(readCsv(csv("firm,n\nEni,2\nBP,3\nTotal,4\n")))).hasSize(3);
  }

  @Test
  void aRowOfTotalsIsNoticedAtTheEndOfAFileLongerThanTheSurvey() throws IOException {
    String rows = "name,n\n" + ("x".repeat(90) + ",2\n").repeat(50_000);
    String file = csv(rows + "Total,100000\n\n");
    assertThatThrownBy(() -> all(readCsv(file))).hasMessageContainingAll("line 50002", "total");
    assertThat(all(readCsv(file).withoutTotalRows())).hasSize(50_000);
    assertThat(all(readCsv(csv(rows + "Total,7\n")))).hasSize(50_001);
  }

  @Test
  void anUnclosedQuoteDoesNotSwallowTheRest() {
    assertThatThrownBy(() -> all(readCsv(csv("a,b\n1,x\n2,\"y\n3,z\n"))))
        .hasMessageContainingAll("t.csv, line 3", "not closed");
  }

  @Test
  void tabSeparatedCellsMayStartWithAQuote() throws IOException {
    assertThat(values(readCsv(csv("a\tb\n\"Big\" Al\t1\nBo\t2\n"))))
        .containsExactly(List.of("\"Big\" Al", 1L), List.of("Bo", 2L));
  }

  @Test
  void listsInsideCellsDoNotChangeTheSeparator() throws IOException {
    assertThat(values(readCsv(csv("id,tags\n1,a|b|c\n2,d|e|f\n3,g|h|i\n"))))
        .hasSize(3)
        .contains(List.of(1L, "a|b|c"));
    assertThat(values(readCsv(csv("price;mass, net\n1,5;2\n2,5;3\n"))))
        .containsExactly(List.of(1.5, 2L), List.of(2.5, 3L));
  }

  @Test
  void eachFileOfAPatternHasItsOwnLayout() throws IOException {
    String first = Reads.file(dir, "a.csv", "name,n\nowl,1\n");
    String second = Reads.file(dir, "b.csv", "Birds\nN;NAME\n2,5;wren\n");
    Reads.file(dir, "c.csv", "");
    assertThat(values(readCsv(dir + "/*.csv").withFileColumn("file")))
        .containsExactlyInAnyOrder(List.of("owl", 1.0, first), List.of("wren", 2.5, second));
  }

  @Test
  void aFileWithOtherColumnsIsNamed() {
    Reads.file(dir, "a.csv", "name,n\nowl,1\n");
    Reads.file(dir, "b.csv", "name\nwren\n");
    assertThatThrownBy(() -> all(readCsv(dir + "/*.csv")))
        .hasMessageContainingAll("b.csv", "[name]", "[name, n]");
  }

  @Test
  void aMissingColumnListsTheRealOnes() {
    assertThatThrownBy(() -> all(readCsv(csv("city,cost,sold_on\nAyr,1,2024-01-01\n"), Sale.class)))
        .hasMessageContainingAll("\"price\"", "[city, cost, sold_on]");
  }

  @Test
  void nothingToReadGetsAMessage() throws IOException {
    assertThatThrownBy(() -> all(readCsv(dir + "/*.csv"))).hasMessageContaining("No file matches");
    assertThatThrownBy(() -> all(readCsv(dir.toString()))).hasMessageContaining("is a directory");
    assertThatThrownBy(() -> all(readCsv(csv("")))).hasMessageContaining("no columns");
    assertThat(all(readCsv(csv("a,b\n")))).isEmpty();
  }
}
