package dev.beamlab.library.tables;

import static dev.beamlab.library.tables.Reads.all;
import static dev.beamlab.library.tables.Reads.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.library.Tables;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.MatchResult.Metadata;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.annotations.SchemaFieldName;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet, Avro and workbooks, against DuckDB and Avro's own classes. */
class FormatsTest {
  record Player(String name, Integer score) {}

  record Everything(
      String text,
      Long id,
      Double real,
      Float small,
      Short tiny,
      Boolean flag,
      BigDecimal money,
      LocalDate day,
      LocalDateTime local,
      LocalTime time,
      Instant instant,
      java.time.Duration span,
      YearMonth month,
      UUID uuid,
      Thread.State state,
      Player best,
      List<Player> team,
      Map<Integer, BigDecimal> prices,
      @SchemaFieldName("1 odd name") Integer odd) {}

  record Words(String a, String b) {}

  record Narrow(int id, LocalDate day) {}

  private static final List<Everything> ROWS = rows();

  @TempDir static Path written;
  @TempDir Path dir;

  private static List<Everything> rows() {
    Random random = new Random(5);
    String[] pieces = {"=", "'", "-", " ", "\n", "\r", "\1", "_x0041_", "<", "\\N", "1", "é", "😀"};
    List<Everything> rows = new ArrayList<>();
    rows.add(
        new Everything(
            null, null, null, null, null, null, null, null, null, null, null, null, null, null,
            null, null, null, null, null));
    for (int i = 0; i < 60; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(4), 0, pieces.length).forEach(n -> text.append(pieces[n]));
      rows.add(
          new Everything(
              text.toString(),
              i == 1 ? Long.MAX_VALUE : i,
              i == 0 ? Double.NaN : random.nextGaussian() * Math.pow(10, i - 30),
              random.nextFloat(),
              (short) i,
              i % 2 == 0,
              BigDecimal.valueOf(random.nextInt(9999) * 10L - 50_001, 3),
              LocalDate.of(1850 + 3 * i, 2, 28),
              LocalDateTime.of(1950 + i, 1, 2, 3, 4, 5, i * 1_000_000),
              LocalTime.of(1, 2, 3, i % 2 * 7),
              Instant.ofEpochSecond(random.nextInt(), i % 2),
              java.time.Duration.ofMillis(i),
              YearMonth.of(2024, 2),
              new UUID(i, -i),
              Thread.State.NEW,
              new Player("owl", i),
              i == 2 ? List.of() : Arrays.asList(new Player(text.toString(), null), null),
              i == 2 ? Map.of() : Map.of(i, new BigDecimal("1.50")),
              i));
    }
    return rows;
  }

  @BeforeAll
  static void write() {
    Pipeline p =
        Coders.register(
            Pipeline.create(
                PipelineOptionsFactory.fromArgs("--enforceImmutability=false").create()));
    // One source of all the rows, since the runner copies a transform for each of its parts.
    var all =
        p.apply("Seed", Create.of(0))
            .apply(
                "All", FlatMapElements.into(TypeDescriptor.of(Everything.class)).via(seed -> ROWS));
    var none = p.apply("None", Create.empty(Coders.of(Everything.class)));
    for (String extension : List.of("parquet", "avro", "xlsx")) {
      all.apply("One " + extension, Tables.write(written + "/all." + extension));
      none.apply("Empty " + extension, Tables.write(written + "/none." + extension));
    }
    all.apply("Many", Tables.<Everything>write(written + "/shard.parquet").withShards(2));
    p.apply("Texts", Create.of(KV.of("=1+1", "2024-01-31"), KV.of("12", "2024-02-01")))
        .apply(Tables.write(written + "/texts.xlsx"));
    p.apply("Blanks", Create.of(new Words("", ""), new Words("", null), new Words("owl", null)))
        .apply("Write blanks", Tables.write(written + "/blanks.xlsx"));
    p.run();
  }

  @Test
  void aWorkbookKeepsItsRowsOfEmptyText() throws IOException {
    assertThat(Reads.all(Tables.read(written + "/blanks.xlsx", Words.class)))
        .containsExactlyInAnyOrder(new Words("", ""), new Words("", null), new Words("owl", null));
    assertThat(Reads.columns(Tables.read(written + "/blanks.xlsx")))
        .isEqualTo("a STRING, b STRING");
  }

  private static List<String> duck(String sql) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        var statement = db.createStatement()) {
      List<String> cells = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            cells.add(rows.getString(i));
          }
        }
      }
      return cells;
    }
  }

  private String parquet(String name, String query, String options) throws SQLException {
    duck("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, dir.resolve(name), options));
    return dir.resolve(name).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "xlsx"})
  void whatIsWrittenReadsBackTheSame(String extension) throws IOException {
    assertThat(all(Tables.read(written + "/all." + extension, Everything.class)))
        .containsExactlyInAnyOrderElementsOf(ROWS);
    assertThat(all(Tables.read(written + "/none." + extension))).isEmpty();
  }

  @Test
  void textInAWorkbookStaysText() throws IOException {
    assertThat(values(Tables.read(written + "/texts.xlsx")))
        .containsExactlyInAnyOrder(List.of("=1+1", "2024-01-31"), List.of("12", "2024-02-01"));
  }

  @Test
  void duckDbReadsOurParquet() throws SQLException {
    Everything row = ROWS.get(4);
    assertThat(
            duck(
                "SELECT money, typeof(money), day, local::VARCHAR, uuid, best.score, len(team), prices[3], \"1 odd name\" FROM '%s/shard-*.parquet' WHERE id = 3"
                    .formatted(written)))
        .containsExactly(
            row.money().toString(),
            "DECIMAL(38,3)",
            "1859-02-28",
            "1953-01-02 03:04:05.003",
            row.uuid().toString(),
            "3",
            "2",
            "1.50",
            "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd, PARQUET_VERSION v2", "lz4_raw"})
  void weReadDuckDbsParquet(String codec) throws IOException, SQLException {
    String file =
        parquet(
            "t.parquet",
            """
        SELECT 18446744073709551615::UBIGINT u, -1.25::DECIMAL(4,2) d, 1.5::DECIMAL(30,3) wide, DATE '1969-12-31' "day",
          TIMESTAMP '1969-12-31 23:59:59.5' "local", TIMESTAMPTZ '2024-01-01 01:00:00+01' instant, TIME '13:05' "time",
          [[1, NULL], []] lists, MAP {'a': [2]} "map", {'x': NULL, 'y': 'é'} nested, INTERVAL 3 DAY span
        """,
            ", COMPRESSION " + codec);
    List<Object> row = values(Tables.read(file)).get(0);
    assertThat(
            row.stream()
                .map(value -> value instanceof Row nested ? nested.getValues() : value)
                .toList())
        .hasToString(
            "[18446744073709551615, -1.25, 1.500, 1969-12-31, 1969-12-31T23:59:59.500, 2024-01-01T00:00:00Z, 13:05, [[1, null], []], {a=[2]}, [null, é], P3DT0S]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", PARQUET_VERSION v2"})
  void flatColumnsWithRunsOfNullsAndRepeatsAreDecoded(String options)
      throws IOException, SQLException {
    String file =
        parquet(
            "t.parquet",
            """
      SELECT if(i % 700 < 300 OR i % 7 = 0, NULL, 'k' || i * i % 311) k, i // 900 run, i * 0.5::DOUBLE half, i % 3 = 0 flag FROM range(5000) t(i)""",
            options);
    assertThat(values(Tables.read(file)))
        .isEqualTo(
            LongStream.range(0, 5000)
                .mapToObj(
                    i ->
                        Arrays.<Object>asList(
                            i % 700 < 300 || i % 7 == 0 ? null : "k" + i * i % 311,
                            i / 900,
                            i * 0.5,
                            i % 3 == 0))
                .toList());
  }

  @Test
  void avrosOwnReaderReadsOurAvro() throws IOException {
    try (var reader =
        new DataFileReader<GenericRecord>(
            written.resolve("all.avro").toFile(), new GenericDatumReader<>())) {
      GenericRecord row =
          StreamSupport.stream(reader.spliterator(), false)
              .filter(each -> Long.valueOf(3).equals(each.get("id")))
              .findAny()
              .orElseThrow();
      assertThat(row.get("best")).hasToString("{\"name\": \"owl\", \"score\": 3}");
      assertThat(row.get("day")).isEqualTo((int) LocalDate.of(1859, 2, 28).toEpochDay());
      assertThat(row.get("_1_odd_name")).isEqualTo(3);
      assertThat(reader.getSchema().getField("money").schema().toString())
          .contains("\"precision\":38,\"scale\":3");
    }
  }

  /** Rows 0 to {@code count - 1}, in many blocks. Row 2500 has an id beyond an int. */
  private String numbered(String extension, int count) throws IOException, SQLException {
    if (extension.equals("parquet")) {
      return parquet(
          "n.parquet",
          "SELECT if(i = 2500, 1::BIGINT << 40, i) id, 'x' || i other, DATE '1970-01-02' \"day\" FROM range("
              + count
              + ") t(i)",
          ", ROW_GROUP_SIZE 2048");
    }
    var schema =
        new org.apache.avro.Schema.Parser()
            .parse(
                """
        {"type": "record", "name": "N", "fields": [{"name": "id", "type": "long"}, {"name": "other", "type": ["null", "int", "string"]},
          {"name": "day", "type": {"type": "int", "logicalType": "date"}}]}""");
    try (var out =
        new DataFileWriter<>(new GenericDatumWriter<>())
            .setSyncInterval(4000)
            .create(schema, dir.resolve("n.avro").toFile())) {
      for (long i = 0; i < count; i++) {
        GenericRecord row = new GenericData.Record(schema);
        row.put(0, i == 2500 ? 1L << 40 : i);
        row.put(1, "x" + i);
        row.put(2, 1);
        out.append(row);
      }
    }
    return dir + "/n.avro";
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro"})
  void anyCutsGiveEachRowOnceAndAMisfitItsNumber(String extension)
      throws IOException, SQLException {
    String file = numbered(extension, 7000);
    TableRead<Row> read = Tables.read(file, Coders.of(Narrow.class).getSchema());
    Metadata metadata = FileSystems.matchSingleFileSpec(file);
    List<Object> whole = Reads.inParts(read, metadata, List.of(0L));
    assertThat(whole).hasSize(7000).startsWith(List.of(0, LocalDate.of(1970, 1, 2)));
    assertThat(whole.get(2500))
        .extracting("line", "column", "text")
        .containsExactly(2501L, "id", "{\"id\":1099511627776,\"day\":\"1970-01-02\"}");
    Random random = new Random(1);
    for (int i = 0; i < 5; i++) {
      var cuts =
          LongStream.concat(LongStream.of(0, 4, 5), random.longs(9, 6, metadata.sizeBytes()))
              .sorted()
              .distinct();
      assertThat(Reads.inParts(read, metadata, cuts.boxed().toList())).isEqualTo(whole);
    }
    assertThatThrownBy(() -> all(Tables.read(file, Narrow.class)))
        .hasMessageContainingAll("row 2501, column \"id\"", "is not between", "withFailures");
  }

  @Test
  void parquetFetchesNoOtherColumnAndNoLaterRowGroup() throws IOException, SQLException {
    String file = numbered("parquet", 2400);
    byte[] bytes = Files.readAllBytes(Path.of(file));
    for (String start :
        duck(
            "SELECT data_page_offset FROM parquet_metadata('%s') WHERE path_in_schema = 'other' AND row_group_id = 1"
                .formatted(file))) {
      Arrays.fill(bytes, Integer.parseInt(start), Integer.parseInt(start) + 40, (byte) 0xff);
    }
    Files.write(Path.of(file), bytes);
    assertThat(all(Tables.read(file, Narrow.class))).hasSize(2400);
    try (var reader = Tables.read(file).source().createReader(PipelineOptionsFactory.create())) {
      assertThat(reader.start()).isTrue();
    }
    assertThatThrownBy(() -> all(Tables.read(file)))
        .hasMessageContainingAll("n.parquet", "damaged");
  }

  @Test
  void filesWithOtherColumnsOrTypesAreNamed() throws IOException, SQLException {
    parquet("a.parquet", "SELECT 'owl' \"name\", 1::INT score", "");
    parquet("b.parquet", "SELECT 2::BIGINT score, 'wren' \"name\"", "");
    assertThatThrownBy(() -> all(Tables.read(dir + "/*")))
        .hasMessageContainingAll("b.parquet, column \"score\"", "INT64", "INT32");
    assertThat(all(Tables.read(dir + "/*", Player.class)))
        .containsExactlyInAnyOrder(new Player("owl", 1), new Player("wren", 2));
    parquet("b.parquet", "SELECT 'wren' \"name\"", "");
    assertThatThrownBy(() -> all(Tables.read(dir + "/*")))
        .hasMessageContainingAll("b.parquet", "[name]", "[name, score]");
    Reads.file(dir, "c.csv", "name\nowl\n");
    assertThatThrownBy(() -> Tables.read(dir + "/*")).hasMessageContaining("different formats");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "xlsx"})
  void aFileThatIsCutOrChangedIsNamed(String extension) throws IOException {
    byte[] bytes = Files.readAllBytes(written.resolve("all." + extension));
    Path file = dir.resolve("t." + extension);
    for (int length : List.of(0, 3, 30, bytes.length / 2, bytes.length - 20)) {
      Files.write(file, Arrays.copyOf(bytes, length));
      assertThatThrownBy(() -> all(Tables.read(file.toString())))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith(file.toString());
    }
    // Each is a place among the rows.
    int sheet = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("xl/worksheets/sheet1.xml");
    bytes[sheet >= 0 ? sheet + 500 : extension.equals("avro") ? bytes.length - 99 : 40] ^= 1;
    Files.write(file, bytes);
    assertThatThrownBy(() -> all(Tables.read(file.toString())))
        .hasMessageContainingAll(file.toString(), "damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "parquet,csv,it is a Parquet file",
    "avro,parquet,it is an Avro file",
    "xlsx,json,it is a workbook",
    "parquet,xlsx,it is a Parquet file"
  })
  void aFileOfAnotherFormatThanItsNameIsRefused(String real, String named, String message)
      throws IOException {
    Path file = Files.copy(written.resolve("all." + real), dir.resolve("t." + named));
    assertThatThrownBy(() -> all(Tables.read(file.toString())))
        .hasMessageContaining(file + ": " + message);
  }

  @Test
  void textOfAnotherFormatAndEncryptedFilesAreRefused() throws IOException {
    assertThatThrownBy(() -> all(Tables.read(Reads.file(dir, "t.csv", "{\"a\":1,\"b\":2}\n"))))
        .hasMessageContaining("it is JSON");
    assertThatThrownBy(() -> all(Tables.read(Reads.file(dir, "t.parquet", "a,b\n1,2\n"))))
        .hasMessageContaining("not a Parquet file");
    assertThatThrownBy(() -> all(Tables.read(Reads.file(dir, "t.parquet", "PARE\0\0"))))
        .hasMessageContaining("encrypted");
    Path locked = Files.write(dir.resolve("t.xlsx"), HexFormat.of().parseHex("d0cf11e0a1b11ae1"));
    assertThatThrownBy(() -> all(Tables.read(locked.toString()))).hasMessageContaining("encrypted");
    assertThatThrownBy(() -> Tables.write("t.orc"))
        .hasMessageContaining(".parquet, .avro or .xlsx");
  }
}
