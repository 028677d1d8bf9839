package dev.beamlab.library.tables;

import static dev.beamlab.library.Tables.readCsv;
import static dev.beamlab.library.tables.Reads.all;
import static dev.beamlab.library.tables.Reads.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
  @TempDir Path dir;

  /** A file whose second column has the given cells, separated here by " & ". */
  private String column(String separator, String cells) {
    String sep = separator.equals("tab") ? "\t" : separator;
    return Reads.file(
        dir,
        "t.csv",
        Arrays.stream(cells.split(" & ", -1))
            .map(cell -> "k" + sep + '"' + cell + '"')
            .collect(Collectors.joining("\n", "key" + sep + "value\n", "\n")));
  }

  private static String second(TableRead<Row> read) throws IOException {
    return values(read).stream()
        .map(row -> String.valueOf(row.get(1)))
        .collect(Collectors.joining(" & "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ,   | 1 & -2 & NA & +3                      | INT64    | 1 & -2 & null & 3
          ,   | 00501 & 10001                         | STRING   | 00501 & 10001
          ,   | +4930123456 & +4930654321             | STRING   | +4930123456 & +4930654321
          ,   | 9223372036854775808 & 1               | STRING   | 9223372036854775808 & 1
          ,   | 1 & n/a                               | STRING   | 1 & n/a
          ,   | NA & DE                               | STRING   | NA & DE
          ,   | 1 & .5 & 1e3 & NaN & −2               | DOUBLE   | 1.0 & 0.5 & 1000.0 & NaN & -2.0
          ,   | 9007199254740993 & 0.5                | DECIMAL  | 9007199254740993 & 0.5
          ,   | 0.12345678901234567890123             | DECIMAL  | 0.12345678901234567890123
          ,   | 1,234 & 12                            | INT64    | 1234 & 12
          ,   | 1.234 & 12                            | DOUBLE   | 1.234 & 12.0
          ,   | 192.168.100.200                       | STRING   | 192.168.100.200
          ,   | 1,5 & 2.5                             | STRING   | 1,5 & 2.5
          ;   | 1,234 & 12                            | DOUBLE   | 1.234 & 12.0
          ;   | 1.234 & 1.234.567                     | INT64    | 1234 & 1234567
          ;   | 1.234 & 2,5                           | DOUBLE   | 1234.0 & 2.5
          ;   | 1.234 & 2.5                           | DOUBLE   | 1.234 & 2.5
          ;   | 10.100.200.101 & 192.168.100.200      | STRING   | 10.100.200.101 & 192.168.100.200
          ,   | 1.10 & 1.1                            | STRING   | 1.10 & 1.1
          ,   | 3.9 & 3.10 & 3.11                     | STRING   | 3.9 & 3.10 & 3.11
          ,   | 3.10 & 2.50 & 4.5                     | DOUBLE   | 3.1 & 2.5 & 4.5
          ,   | 731.E+02 & 2.5                        | DOUBLE   | 73100.0 & 2.5
          ,   | 13/02/2024 & 02/13/2024               | STRING   | 13/02/2024 & 02/13/2024
          tab | 1.234                                 | DOUBLE   | 1.234
          ,   | true & FALSE                          | BOOLEAN  | true & false
          ,   | 01/02/2024 & 13/02/2024               | Date     | 2024-02-01 & 2024-02-13
          ,   | 01/02/2024 & 02/13/2024               | Date     | 2024-01-02 & 2024-02-13
          ,   | 01.02.2024                            | Date     | 2024-02-01
          ,   | 2024-02-30 & 2024-02-01               | STRING   | 2024-02-30 & 2024-02-01
          ,   | 1/31/24                               | STRING   | 1/31/24
          ,   | 2024-02-01 & 1/31/2024 12:05 AM       | DateTime | 2024-02-01T00:00 & 2024-01-31T00:05
          ,   | 2024-02-01 13:05:06.25                | DateTime | 2024-02-01T13:05:06.250
          ,   | 2024-02-01T05:30:00+0530              | NanosInstant | 2024-02-01T00:00:00Z
          ,   | 2024-02-01T00:00Z & 2024-02-01T00:00  | STRING   | 2024-02-01T00:00Z & 2024-02-01T00:00
          """)
  void aColumnGetsTheNarrowestTypeThatLosesNothing(
      String separator, String cells, String type, String expected) throws IOException {
    TableRead<Row> read = readCsv(column(separator, cells));
    assertThat(Reads.columns(read)).isEqualTo("key STRING, value " + type);
    assertThat(second(read)).isEqualTo(expected);
  }

  @Test
  void anAmbiguousDateGetsAMessageAndAChoice() throws IOException {
    String file = column(",", "01/01/2024 & 01/02/2024");
    assertThatThrownBy(() -> readCsv(file).plan())
        .hasMessageContainingAll(
            "line 3, column \"value\"", "2024-02-01 or 2024-01-02", "withDayFirst");
    assertThat(second(readCsv(file).withDayFirst())).endsWith("2024-02-01");
    assertThat(second(readCsv(file).withMonthFirst())).endsWith("2024-01-02");
  }

  @Test
  void anAmbiguousNumberGetsAMessageAndAChoice() throws IOException {
    String file = column(";", "1.234");
    assertThatThrownBy(() -> readCsv(file).plan())
        .hasMessageContainingAll("line 2", "1.234 or 1234", "withDecimalMark");
    assertThat(second(readCsv(file).withDecimalMark('.'))).isEqualTo("1.234");
    assertThat(second(readCsv(file).withDecimalMark(','))).isEqualTo("1234");
  }

  @Test
  void aColumnsOwnNotationBeatsItsNeighbours() throws IOException {
    String early = "52.520;1,5;01/02/2024\n".repeat(5000);
    String file = Reads.file(dir, "t.csv", "lat;price;day\n" + early + "52.5;2,5;01/13/2024\n");
    assertThat(values(readCsv(file)).get(0)).containsExactly(52.52, 1.5, LocalDate.of(2024, 1, 2));
  }

  @Test
  void dotsGroupThousandsBesideDecimalCommas() throws IOException {
    String file = Reads.file(dir, "t.tsv", "price\tunits\thost\n1,5\t1.234.567\t10.100.200.101\n");
    assertThat(values(readCsv(file))).containsExactly(List.of(1.5, 1234567L, "10.100.200.101"));
  }

  @Test
  void aFileThatShowsNoOrderFollowsTheOthers() throws IOException {
    Reads.file(dir, "a.csv", "day\n01/02/2024\n");
    Reads.file(dir, "b.csv", "day\n13/02/2024\n");
    assertThat(values(readCsv(dir + "/*.csv"))).contains(List.of(LocalDate.of(2024, 2, 1)));
    Reads.file(dir, "c.csv", "day\n02/13/2024\n");
    assertThatThrownBy(() -> all(readCsv(dir + "/*.csv"))).hasMessageContaining("a.csv, line 2");
  }

  @Test
  void optionsSettleWhatInferenceLeavesAsText() throws IOException {
    assertThat(second(readCsv(column(",", "1/31/24")).withDateFormat("M/d/yy")))
        .isEqualTo("2024-01-31");
    assertThat(second(readCsv(column(",", "1 & n/a")).withNullValues("n/a"))).isEqualTo("1 & null");
    assertThat(second(readCsv(column(",", "007")).withColumn("VALUE", FieldType.INT32)))
        .isEqualTo("7");
    assertThatThrownBy(() -> all(readCsv(column(",", "1")).withColumn("val", FieldType.INT32)))
        .hasMessageContaining("[key, value]");
  }

  @ParameterizedTest
  @CsvSource({"00501,is a code", "2.5,not a whole number", "n/a,not a whole number"})
  void aRowBeyondTheSurveyIsNeverChangedToFit(String late, String reason) throws IOException {
    String filler = "x".repeat(1000);
    String file =
        Reads.file(dir, "t.csv", "a,n\n" + (filler + ",1\n").repeat(4300) + "y," + late + "\n");
    assertThatThrownBy(() -> all(readCsv(file)))
        .hasMessageContainingAll("t.csv, line 4302, column \"n\"", reason, "withFullSurvey");
    assertThat(values(readCsv(file).withFullSurvey()).get(4300).get(1)).hasToString(late);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    ; | 1,200      | 1,200,000  | withDecimalMark('.') | 1200
    , | 01.02.2024 | 12.31.2024 | withMonthFirst       | 2024-01-02
    , | 1.1        | 1.10       | may be a version     | 1.1
    """)
  void aColumnHasOneNotationWhereverTheTellingValueLies(
      String separator, String early, String late, String fix, String first) throws IOException {
    String pad = separator + "x".repeat(1000) + "\n";
    String file =
        Reads.file(
            dir, "t.csv", "n" + separator + "pad\n" + (early + pad).repeat(4300) + late + pad);
    assertThatThrownBy(() -> all(readCsv(file))).hasMessageContainingAll("line 4302", fix);
    assertThat(values(readCsv(file).withFullSurvey()).get(0).get(0)).hasToString(first);
  }

  @Test
  void aDeclaredColumnWithTwoNotationsIsRefused() {
    assertThatThrownBy(
            () -> all(readCsv(column(",", "1.5 & 2,5")).withColumn("value", FieldType.DOUBLE)))
        .hasMessageContainingAll("line 3", "another decimal mark");
  }

  enum Level {
    LOW,
    HIGH
  }

  record Reading(int count, Optional<Level> level, boolean ok, Instant at) {
    Reading {
      if (count < 0) {
        throw new IllegalArgumentException("count is negative");
      }
    }
  }

  @Test
  void aRecordTakesItsColumnsAndIgnoresTheRest() throws IOException {
    String file =
        Reads.file(dir, "t.csv", "At,OK?,other,level,count\n2024-07-01 12:00,yes,x,,3.0\n");
    assertThat(all(readCsv(file, Reading.class).withTimeZone(ZoneId.of("Europe/Paris"))))
        .containsExactly(
            new Reading(3, Optional.empty(), true, Instant.parse("2024-07-01T10:00:00Z")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ,LOW,true,2024-01-01T00:00Z           | column "count": the value is missing
          3000000000,LOW,true,2024-01-01T00:00Z | is not between
          1.234,LOW,true,2024-01-01T00:00Z      | is not a whole number
          -1,LOW,true,2024-01-01T00:00Z         | count is negative
          1,MID,true,2024-01-01T00:00Z          | LOW, HIGH
          1,LOW,maybe,2024-01-01T00:00Z         | column "ok"
          1,LOW,true,2024-01-01T00:00           | has no offset
          1,LOW,true                            | column "at": the row has 3 cells
          """)
  void aValueThatARecordCannotHoldIsNamed(String row, String message) {
    String file = Reads.file(dir, "t.csv", "count,level,ok,at\n\n" + row + "\n");
    assertThatThrownBy(() -> all(readCsv(file, Reading.class)))
        .hasMessageContainingAll("t.csv, line 3", message);
  }

  private record Wholes(int small, Long large) {}

  @Test
  void wholeNumbersReadTheSameHoweverTheyAreSpelt() throws IOException {
    String file =
        Reads.file(
            dir,
            "t.csv",
            """
            small,large
            0,-0
            -2147483648,999999999999999999
            2147483647,-9223372036854775808
            007,+5
            " 12 ",-999
            1e3,
            """);
    List<Wholes> rows =
        List.of(
            new Wholes(0, 0L),
            new Wholes(Integer.MIN_VALUE, 999_999_999_999_999_999L),
            new Wholes(Integer.MAX_VALUE, Long.MIN_VALUE),
            new Wholes(7, 5L),
            new Wholes(12, -999L),
            new Wholes(1000, null));
    assertThat(all(readCsv(file, Wholes.class))).isEqualTo(rows);
    assertThat(all(readCsv(file, Wholes.class).withNullValues("-999")))
        .contains(new Wholes(12, null));
  }
}
