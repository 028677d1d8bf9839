package dev.beamlab.library.tables;

import static dev.beamlab.library.Tables.readCsv;
import static dev.beamlab.library.Tables.readJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.SourceTestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplittingTest {
  private static final Schema SCHEMA =
      Schema.builder().addInt32Field("id").addNullableStringField("text").build();

  @TempDir Path dir;

  private static List<Long> cuts(Random random, Metadata file, int count) {
    return LongStream.concat(LongStream.of(0), random.longs(count, 1, file.sizeBytes()))
        .distinct()
        .sorted()
        .boxed()
        .toList();
  }

  @Test
  void anyCutsGiveEachRowOnceAndEachFailureItsLine() throws IOException {
    Random random = new Random(1);
    // Cells made of these look like rows, and like the ends and starts of cells.
    String[] pieces = {"\n", "\r\n", "\r", ",", "\"", "7,x", "é", " ", "\n8,"};
    for (int round = 0; round < 40; round++) {
      String end = pieces[random.nextInt(3)];
      int variety = 1 + random.nextInt(pieces.length);
      StringBuilder text = new StringBuilder("\ufeffTitle" + end + "id,text" + end);
      List<Object> expected = new ArrayList<>();
      for (int id = 0; id < (round < 4 ? 900 : 60); id++) {
        StringBuilder cell = new StringBuilder();
        random.ints(random.nextInt(5), 0, variety).forEach(i -> cell.append(pieces[i]));
        if (random.nextInt(20) == 0) {
          expected.add(text.toString().lines().count() + 1);
          text.append("bad,5\" nail");
        } else {
          expected.add(List.of(id, cell.toString()));
          text.append(id).append(random.nextBoolean() ? "," : ", ");
          text.append('"').append(cell.toString().replace("\"", "\"\"")).append('"');
        }
        text.append(end.repeat(1 + random.nextInt(2)));
      }
      String path = Reads.file(dir, round + ".csv", text.toString());
      Metadata file = FileSystems.matchSingleFileSpec(path);
      assertThat(Reads.inParts(readCsv(path, SCHEMA), file, cuts(random, file, 20)))
          .as("round %d", round)
          .map(found -> found instanceof BadRow bad ? bad.line() : found)
          .isEqualTo(expected);
    }
  }

  @Test
  void rowsOfEmptyCellsAreTheSameInAnyParts() throws IOException {
    String path = Reads.file(dir, "t.csv", "id,text\n" + "1,a\n,\n , \n\n,\n".repeat(9));
    Metadata file = FileSystems.matchSingleFileSpec(path);
    List<Object> whole = Reads.inParts(readCsv(path), file, List.of(0L));
    assertThat(whole).hasSize(9 + 8 * 3);
    assertThat(Reads.inParts(readCsv(path), file, cuts(new Random(3), file, 60))).isEqualTo(whole);
  }

  @Test
  void jsonLinesSplitAndArraysAreReadOnce() throws IOException {
    List<String> rows = LongStream.range(0, 50).mapToObj(id -> "{\"id\":" + id + "}").toList();
    for (String text : List.of(String.join("\r\n", rows), "[" + String.join(",\n", rows) + "]")) {
      String path = Reads.file(dir, "t.json", text);
      Metadata file = FileSystems.matchSingleFileSpec(path);
      assertThat(Reads.inParts(readJson(path), file, cuts(new Random(2), file, 30)))
          .isEqualTo(LongStream.range(0, 50).mapToObj(List::of).toList());
    }
  }

  @Test
  void aCellTooLongToSeeAcrossIsAnErrorAndNotRows() throws IOException {
    String cell = "7,x\n".repeat(RowStarts.MAX_CELL / 2);
    String path = Reads.file(dir, "t.csv", "id,text\n1,\"" + cell + "\"\n2,y\n");
    Metadata file = FileSystems.matchSingleFileSpec(path);
    assertThatThrownBy(() -> Reads.inParts(readCsv(path, SCHEMA), file, List.of(0L, 100L)))
        .hasMessageContainingAll("line 2", "withoutSplitting");
    assertThat(Reads.all(readCsv(path, SCHEMA).withoutSplitting())).hasSize(2);
  }

  @Test
  void eachRunsPartsReadTheFileAsItIsThen() throws Exception {
    String path = Reads.file(dir, "t.csv", "id,text\n" + "1,2222222\n".repeat(300_000));
    var options = PipelineOptionsFactory.create();
    var source = readCsv(path, SCHEMA).source();
    for (String header : List.of("id,text", "text,id")) {
      Reads.file(dir, "t.csv", header + "\n" + "1,2222222\n".repeat(300_000));
      var parts = source.split(1 << 20, options);
      assertThat(parts).hasSizeGreaterThan(1);
      for (var part : parts) {
        assertThat(SourceTestUtils.readFromSource(part, options).get(0).getInt32("id"))
            .isEqualTo(header.startsWith("id") ? 1 : 2222222);
      }
    }
  }

  @Test
  void aLargeFileIsOfferedInParts() throws Exception {
    String path = Reads.file(dir, "t.csv", "id,text\n" + "1,some words\n".repeat(300_000));
    var options = PipelineOptionsFactory.create();
    assertThat(readCsv(path, SCHEMA).source().split(1 << 20, options)).hasSizeBetween(3, 4);
    assertThat(readCsv(path, SCHEMA).withoutSplitting().source().split(1 << 20, options))
        .hasSize(1);
  }
}
