package dev.beamlab.library.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesInPipelineTest {
  record Player(String name, Integer score) {}

  record Everything(
      String text,
      Double real,
      BigDecimal money,
      LocalDateTime local,
      LocalTime time,
      Instant instant,
      YearMonth month,
      UUID id,
      Thread.State state,
      List<Player> team,
      Map<Integer, String> names) {}

  @TempDir Path dir;

  private final Pipeline p = Coders.register(Pipeline.create());

  @Test
  void badRowsGoToTheFailuresAndTheRestIsRead() {
    p.getOptions().setStableUniqueNames(PipelineOptions.CheckEnabled.ERROR);
    String csv = Reads.file(dir, "t.csv", "name,score\n\"o\nwl\",22\nwren,many\nfinch,95\n");
    String json = Reads.file(dir, "t.jsonl", "{\"name\":\n{\"name\":\"owl\",\"score\":1}\n");
    var fromCsv = p.apply("Csv", Tables.readCsv(csv, Player.class).withFailures());
    var fromJson = p.apply("Json", Tables.readJson(json, Player.class).withFailures());
    PAssert.that(fromCsv.output())
        .containsInAnyOrder(new Player("o\nwl", 22), new Player("finch", 95));
    PAssert.that(fromCsv.failures())
        .containsInAnyOrder(
            new BadRow(csv, 4, "score", "\"many\" is not a whole number.", "wren,many"));
    PAssert.that(fromJson.output()).containsInAnyOrder(new Player("owl", 1));
    p.run();
  }

  @Test
  void aProjectionReadsItsColumnsAsTheWholeTableDoes() {
    // Only the column that is left out shows the decimal mark.
    String csv = Reads.file(dir, "t.tsv", "name\tshown\tweight\nowl\t1,5\t1,250\n");
    String json = Reads.file(dir, "t.json", "{\"name\":\"owl\",\"n\":1,\"weight\":1.25}");
    Schema both =
        Schema.builder()
            .addNullableField("weight", Schema.FieldType.DOUBLE)
            .addNullableField("name", Schema.FieldType.STRING)
            .build();
    for (var read : List.of(Tables.readCsv(csv), Tables.readJson(json))) {
      var narrow = Projections.of(p.apply(read), List.of("weight", "name")).orElseThrow();
      PAssert.that(p.apply(narrow))
          .containsInAnyOrder(Row.withSchema(both).addValues(1.25, "owl").build());
    }
    var records = p.apply(Tables.readCsv(dir + "/*.tsv", Name.class));
    assertThat(Projections.of(records, List.of("name"))).isEmpty();
    p.run();
  }

  record Name(String name) {}

  @Test
  void whatIsWrittenReadsBackTheSame() throws IOException {
    Random random = new Random(3);
    String[] pieces = {"=", "'", "-", "@", " ", "\t", "\n", "\"", ",", ";", "\\N", "1", "é", "#"};
    List<Everything> rows = new ArrayList<>();
    rows.add(new Everything(null, null, null, null, null, null, null, null, null, null, null));
    for (int i = 0; i < 300; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(4), 0, pieces.length).forEach(n -> text.append(pieces[n]));
      rows.add(
          new Everything(
              text.toString(),
              i == 0 ? Double.NaN : random.nextGaussian() * Math.pow(10, i % 30 - 15),
              BigDecimal.valueOf(random.nextInt(9999), 3),
              LocalDateTime.of(2024, 1, 2, 3, 4, 0, i),
              LocalTime.of(1, 2),
              Instant.ofEpochSecond(random.nextInt(), i),
              YearMonth.of(2024, 2),
              new UUID(i, i),
              Thread.State.NEW,
              List.of(new Player(text.toString(), null)),
              Map.of(i, "x")));
    }
    var all = p.apply(Create.of(rows));
    all.apply("A", Tables.writeCsv(dir + "/a.csv"));
    all.apply("B", Tables.writeCsv(dir + "/b.tsv.gz"));
    all.apply("C", Tables.<Everything>writeCsv(dir + "/c").withSeparator(';').withByteOrderMark());
    all.apply("D", Tables.writeJson(dir + "/d.json"));
    all.apply("E", Tables.<Everything>writeJson(dir + "/e.jsonl.gz").withShards(2));
    p.run();
    for (String pattern : List.of("/a.csv", "/b.tsv.gz", "/c-*-of-*.csv")) {
      assertThat(Reads.all(Tables.readCsv(dir + pattern, Everything.class)))
          .containsExactlyInAnyOrderElementsOf(rows);
    }
    for (String pattern : List.of("/d.json", "/e-0000?-of-00002.jsonl.gz")) {
      assertThat(Reads.all(Tables.readJson(dir + pattern, Everything.class)))
          .containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Test
  void formulasStayTextAndEmptyInputsReplaceOldFiles() throws IOException {
    Reads.file(dir, "none.csv", "name,score\nstale,1\n");
    p.apply("Some", Create.of(KV.of("=1+1", -2), KV.of("@x", 3), KV.of("it's", 4)))
        .apply("Formulas", Tables.writeCsv(dir + "/some.csv"));
    var none = p.apply("None", Create.empty(Coders.of(Player.class)));
    none.apply("Csv", Tables.writeCsv(dir + "/none.csv"));
    none.apply("Json", Tables.writeJson(dir + "/none.json"));
    p.run();
    assertThat(Files.readAllLines(dir.resolve("some.csv")))
        .containsExactlyInAnyOrder("key,value", "'=1+1,-2", "'@x,3", "it's,4");
    assertThat(dir.resolve("none.csv")).hasContent("name,score\n");
    assertThat(dir.resolve("none.json")).hasContent("[\n]\n");
  }

  @Test
  void onlyTextThatWouldBeComputedIsMarked() throws IOException {
    List<String> texts =
        List.of("-3", "+4930123456", "+49 30 123456", "-", "-1.5e3", "-1-2", "+A1", "=1", "'=1");
    var cells = p.apply(Create.of(texts));
    cells.apply("Marked", Tables.writeCsv(dir + "/marked.csv"));
    cells.apply("Verbatim", Tables.<String>writeCsv(dir + "/verbatim.csv").verbatim());
    p.run();
    assertThat(Files.readAllLines(dir.resolve("marked.csv")))
        .containsExactlyInAnyOrder(
            "value",
            "-3",
            "+4930123456",
            "+49 30 123456",
            "-",
            "-1.5e3",
            "'-1-2",
            "'+A1",
            "'=1",
            "''=1");
    assertThat(Files.readAllLines(dir.resolve("verbatim.csv"))).containsAll(texts);
    for (var read :
        List.of(
            Tables.readCsv(dir + "/marked.csv"),
            Tables.readCsv(dir + "/verbatim.csv").verbatim())) {
      assertThat(Reads.all(read))
          .map(row -> row.getString(0))
          .containsExactlyInAnyOrderElementsOf(texts);
    }
    String older = Reads.file(dir, "older.csv", "value\n'-3\n'+4930123456\n");
    assertThat(Reads.values(Tables.readCsv(older)))
        .containsExactly(List.of("-3"), List.of("+4930123456"));
  }

  @Test
  void oneFileGetsEveryWindowAndShardsGetOneEach() throws IOException {
    var windowed =
        p.apply(
                Create.timestamped(
                    TimestampedValue.of(
                        new Player("owl", 1), org.joda.time.Instant.ofEpochMilli(0)),
                    TimestampedValue.of(
                        new Player("wren", 2), org.joda.time.Instant.ofEpochMilli(60_000))))
            .apply(Window.into(FixedWindows.of(Duration.standardMinutes(1))));
    windowed.apply("One", Tables.<Player>writeCsv(dir + "/all").asOneFile());
    windowed.apply("Each", Tables.writeCsv(dir + "/each/"));
    p.run();
    assertThat(Files.readAllLines(dir.resolve("all"))).hasSize(3);
    assertThat(dir.resolve("each").toFile().list((d, name) -> name.endsWith(".csv"))).hasSize(2);
  }

  @Test
  void whatCannotBeATableIsRefused() {
    assertThatThrownBy(() -> p.apply(Create.of(Locale.ROOT)).apply(Tables.writeCsv(dir + "/t.csv")))
        .hasMessageContainingAll("columns of Locale", "Map it to a record");
    var endless = p.apply(GenerateSequence.from(0)).apply(WithKeys.of("k"));
    assertThatThrownBy(
            () -> endless.apply(Tables.<KV<String, Long>>writeJson(dir + "/t.json").asOneFile()))
        .hasMessageContaining("never ends");
  }
}
