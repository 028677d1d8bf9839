package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ShortcutTest {
  private static final List<String> SHAPES =
      List.of(
          "#",
          "-#",
          "+#",
          "0#",
          "-0",
          "###",
          "##########",
          "###################",
          "#.#",
          "-#,##",
          "#.###",
          "##,###",
          "0.###",
          "-0.0",
          "00.#",
          ".#",
          "#.",
          "#.###.###",
          "#.###,#",
          "#######.#######",
          "#.################",
          "#e#",
          "NA",
          "'=#",
          "\\N",
          "",
          "20##-0#-1#",
          "0#/0#/20##",
          "1#.0#.20##",
          "20##/1#/0# 1#:##",
          "20##-0#-2#T0#:1#:2#Z",
          "# Mar 20##");

  static List<FieldType> types() {
    return List.of(
        FieldType.STRING,
        FieldType.INT32,
        FieldType.INT64,
        FieldType.DOUBLE,
        FieldType.logicalType(SqlTypes.DATE),
        FieldType.logicalType(SqlTypes.DATETIME),
        FieldType.logicalType(new NanosInstant()));
  }

  @ParameterizedTest
  @MethodSource("types")
  void givesWhatTheLongWayGivesInEveryNotation(FieldType type) throws IOException {
    ReadSettings settings = new ReadSettings(FileKind.CSV);
    Random random = new Random(7);
    int taken = 0;
    for (int flags = 0; flags < 16; flags++) {
      Notation notation = new Notation(flags % 4, flags / 4);
      Shortcut shortcut = new Shortcut(type, notation, settings, new RecentCells(), false);
      Converter longWay =
          Converter.of(new Scalars(settings, notation, ';', true).scalar(type), true);
      try (CsvRecords row =
          new CsvRecords(
              new StringReader(rows(random)), ';', CsvRecords.Quotes.MINIMAL, settings)) {
        while (row.next()) {
          Object value = shortcut.read(row, 1);
          if (value != null) {
            assertThat(value).as(row.text()).isEqualTo(longWay.convert(row.cell(1)));
            taken++;
          }
        }
      }
    }
    assertThat(taken).isGreaterThan(100);
  }

  private static String rows(Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 3000; i++) {
      text.append("1;");
      for (char c : SHAPES.get(random.nextInt(SHAPES.size())).toCharArray()) {
        text.append(c == '#' ? (char) ('0' + random.nextInt(10)) : c);
      }
      text.append(";2\n");
    }
    return text.toString();
  }
}
