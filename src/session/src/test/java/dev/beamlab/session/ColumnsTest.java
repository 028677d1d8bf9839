package dev.beamlab.session;

import static dev.beamlab.session.PracticeVerbs.check;
import static dev.beamlab.session.PracticeVerbs.row;
import static dev.beamlab.session.Verbs.collect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.library.DryRun;
import dev.beamlab.library.Joins;
import dev.beamlab.library.Sql;
import dev.beamlab.library.Tables;
import dev.beamlab.session.ElementKinds.Kind;
import dev.beamlab.session.fixture.LocalSession;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Description;
import dev.beamlab.views.Preview;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Reify;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What show lays out, every other consumer can use under the names shown. */
class ColumnsTest {
  private static LocalSession session;

  private final Pipeline pipeline = Pipeline.create();

  @TempDir Path directory;

  @BeforeAll
  static void open() {
    session = new LocalSession();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @ParameterizedTest
  @MethodSource("dev.beamlab.session.ElementKinds#all")
  <T> void fieldsAreColumnsEverywhere(Kind<T> kind) throws IOException {
    List<T> elements = List.of(kind.maker().apply("owl", 3), kind.maker().apply("wren", 1));
    PCollection<T> birds = create(elements, kind.coder());
    assertShown(birds, "name", "number");
    assertDeclared(birds, "name", "number");
    assertThat(check(birds, elements).passed()).isTrue();
    assertThat(check(birds, elements.get(0), kind.maker().apply("wren", 2)).passed()).isFalse();
    assertThat(collect(DryRun.asText(birds)))
        .anyMatch(text -> text.contains("[name=owl, number=3"));
  }

  @ParameterizedTest
  @MethodSource("dev.beamlab.session.ElementKinds#all")
  <T> void soAreThoseOfAKeyAndAValue(Kind<T> kind) throws IOException {
    T owl = kind.maker().apply("owl", 3);
    T wren = kind.maker().apply("wren", 1);
    var pairs =
        create(List.of(KV.of(owl, owl), KV.of(wren, wren)), KvCoder.of(kind.coder(), kind.coder()));
    assertShown(pairs, "key.name", "value.number");
    assertDeclared(pairs, "key.name", "value.number");
    assertThat(collect(pairs.apply(Joins.semi(owls()).on("name").equalTo("value")))).hasSize(1);
    assertThat(query(pairs, "SELECT t.value.number FROM t WHERE t.key.name = 'owl'"))
        .containsExactly(List.of(3));
  }

  @Test
  void sqlGroupsAndJoinsByTheNamesShownAndKeepsThem() {
    var records =
        create(
            List.of(KV.of("a", new ElementKinds.Bird("owl", 3))),
            KvCoder.of(StringUtf8Coder.of(), Coders.of(ElementKinds.Bird.class)));
    var objects =
        create(
            List.of(KV.of("b", new ElementKinds.Pojo("owl", 1))),
            KvCoder.of(StringUtf8Coder.of(), SerializableCoder.of(ElementKinds.Pojo.class)));
    String query =
        "SELECT r.value.name, SUM(o.value.number) AS value FROM r JOIN o ON r.value.name = o.value.name GROUP BY r.value.name";
    var sums = PCollectionTuple.of("r", records).and("o", objects).apply(Sql.query(query));
    assertThat(shown(sums)).containsExactly("value.name", "value");
    assertThat(query(sums, "SELECT value.name, MAX(value) FROM t GROUP BY value.name"))
        .containsExactly(List.of("owl", 1L));
    assertThat(query(records, "SELECT * FROM t WHERE value.number = 3"))
        .containsExactly(List.of("a", "owl", 3));
    assertThat(query(records, "SELECT * FROM t WHERE t.value.number = 3").get(0)).hasSize(2);
  }

  @Test
  void sqlAggregatesAColumnWithAnySignInItsName() {
    Schema schema = Schema.builder().addStringField("Größe €").addInt32Field("a_u0020_ b").build();
    var rows =
        create(List.of(Row.withSchema(schema).addValues("S", 2).build()), SchemaCoder.of(schema));
    String query = "SELECT `größe €`, SUM(`a_u0020_ b`) AS `a_u0020_ b` FROM t GROUP BY `Größe €`";
    var sums = PCollectionTuple.of("t", rows).apply(Sql.query(query));
    assertThat(shown(sums)).isEqualTo(schema.getFieldNames());
    assertThat(check(sums, row("S", 2)).passed()).isTrue();
  }

  @Test
  void aPlainValueIsTheColumnValue() throws IOException {
    assertThat(shown(owls())).containsExactly("value");
    assertThat(query(owls(), "SELECT value FROM t")).containsExactly(List.of("owl"));
    assertThat(written(owls())).containsExactly("value", "owl");
  }

  @Test
  void aMapHasColumnsOnlyOnceItIsSeen() {
    var owl = new LinkedHashMap<String, Object>(Map.of("name", "owl"));
    owl.put("number", 3);
    var maps =
        create(
            List.of(
                owl,
                new LinkedHashMap<String, Object>(
                    new TreeMap<>(Map.of("name", "wren", "number", 1)))),
            SerializableCoder.of(new TypeDescriptor<LinkedHashMap<String, Object>>() {}));
    assertShown(maps, "name", "number");
    assertThat(check(maps, owl, Map.of("number", 1L, "name", "wren")).passed()).isTrue();
    assertThat(check(maps, owl, new TreeMap<>(Map.of("name", "wren", "seen", 1))).passed())
        .isFalse();
    String fix = "The columns of LinkedHashMap are not known before the data is seen. Map it to a";
    assertThatThrownBy(() -> maps.apply(Joins.inner(maps).on("name"))).hasMessageContaining(fix);
    assertThatThrownBy(() -> query(maps, "SELECT name FROM t")).hasMessageContaining(fix);
    assertThatThrownBy(() -> written(maps)).hasMessageContaining(fix);
  }

  @Test
  void anObjectWithNoSchemaCanStillBeTakenWhole() {
    record Both(ElementKinds.Pojo bird, String name) {}
    var birds =
        create(
            List.of(new ElementKinds.Pojo("owl", 3)),
            SerializableCoder.of(ElementKinds.Pojo.class));
    assertThat(query(birds, "SELECT value FROM t")).containsExactly(List.of("a bird"));
    var joined = birds.apply(Joins.inner(owls()).on("name").equalTo("value").as(Both.class));
    assertThat(collect(joined)).extracting(both -> both.bird().name).containsExactly("owl");
  }

  @Test
  void coGroupedAndTimestampedValuesHaveColumnsToo() {
    var counts =
        create(List.of(KV.of("owl", 3)), KvCoder.of(StringUtf8Coder.of(), VarIntCoder.of()));
    var groups =
        KeyedPCollectionTuple.of("seen", counts)
            .and(new TupleTag<>(), counts)
            .apply(CoGroupByKey.create());
    assertThat(shown(groups)).containsExactly("key", "value.seen", "value.group2");
    assertThat(query(groups, "SELECT value.seen, value.group2 FROM t"))
        .containsExactly(List.of(List.of(3), List.of(3)));
    var stamped = counts.apply(Reify.timestampsInValue());
    assertThat(shown(stamped)).containsExactly("key", "value.value", "value.timestamp");
    assertThat(query(stamped, "SELECT value.value FROM t")).containsExactly(List.of(3));
  }

  @Test
  void aGroupHasNoOrderEvenInARecordOrAfterAJoin() {
    record Flock(Iterable<Integer> group, List<Integer> list) {}
    var flocks =
        create(List.of(new Flock(List.of(3, 1, 2), List.of(3, 1, 2))), Coders.of(Flock.class));
    assertThat(check(flocks, row(List.of(1, 2, 3), List.of(3, 1, 2))).passed()).isTrue();
    assertThat(check(flocks, row(List.of(3, 1, 2), List.of(1, 2, 3))).passed()).isFalse();

    var groups =
        create(
                List.of(KV.of("owl", 2), KV.of("owl", 1)),
                KvCoder.of(StringUtf8Coder.of(), VarIntCoder.of()))
            .apply(GroupByKey.create());
    var joined = groups.apply(Joins.inner(owls()).on("key").equalTo("value"));
    assertThat(collect(DryRun.asText(groups))).containsExactly("KV{owl, [1, 2]}");
    assertThat(collect(DryRun.asText(joined))).containsExactly("Row[key=owl, value=[1, 2]]");
  }

  /** The verbs that see the data. */
  private static void assertShown(PCollection<?> birds, String name, String number) {
    List<String> shown = shown(birds);
    assertThat(shown).contains(name, number);
    Verbs.describe(birds);
    assertThat(last(Description.class).columns())
        .extracting(Description.Statistics::name)
        .isEqualTo(shown);
    ViewVerbs.chart(birds, name, number);
    assertThat(last(Chart.Bars.class).bars())
        .containsExactly(new Chart.Bar("owl", 3), new Chart.Bar("wren", 1));
    assertThat(check(birds).differences().columns())
        .extracting(Preview.Column::name)
        .endsWith(shown.toArray(String[]::new));
  }

  /** The steps, which have only the coder to go by. */
  private <T> void assertDeclared(PCollection<T> birds, String name, String number)
      throws IOException {
    assertThat(collect(birds.apply(Joins.inner(owls()).on(name).equalTo("value"))))
        .extracting(row -> row.getInt32("number"))
        .containsExactly(3);
    assertThat(query(birds, "SELECT %s + 1 FROM t WHERE `%s` = 'owl'".formatted(number, name)))
        .containsExactly(List.of(4));
    List<String> lines = written(birds);
    assertThat(lines.get(0)).isEqualTo(String.join(",", shown(birds)));
    assertThat(lines).hasSize(3).anyMatch(line -> line.startsWith("owl,3"));
  }

  private static List<String> shown(PCollection<?> elements) {
    Verbs.show(elements);
    return last(Preview.class).columns().stream().map(Preview.Column::name).toList();
  }

  private static <V> V last(Class<V> type) {
    List<?> views = session.screen().views();
    return type.cast(views.get(views.size() - 1));
  }

  private static List<List<Object>> query(PCollection<?> table, String query) {
    return collect(PCollectionTuple.of("t", table).apply(Sql.query(query))).stream()
        .map(Row::getValues)
        .toList();
  }

  @Test
  void aKvOfAnObjectWithNoSchemaIsWrittenByItsFieldsUnasked() throws IOException {
    Path file = directory.resolve("pairs.csv");
    Verbs.run(
        pipeline.apply(Create.of(KV.of("a", new Ring()))).apply(Tables.writeCsv(file.toString())));
    assertThat(Files.readAllLines(file)).containsExactly("key,value.code", "a,X1");
  }

  @SuppressWarnings("serial")
  static final class Ring implements Serializable {
    final String code = "X1";

    @Override
    public boolean equals(Object other) {
      return other instanceof Ring;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  private <T> List<String> written(PCollection<T> elements) throws IOException {
    Path file = directory.resolve("t.csv");
    Verbs.run(elements.apply(Tables.<T>writeCsv(file.toString()).flattened()));
    return Files.readAllLines(file);
  }

  private PCollection<String> owls() {
    return pipeline.apply(UUID.randomUUID().toString(), Create.of("owl"));
  }

  private <T> PCollection<T> create(List<T> elements, Coder<T> coder) {
    return pipeline.apply(Create.of(elements).withCoder(coder));
  }
}
