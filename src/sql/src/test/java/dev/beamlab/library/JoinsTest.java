package dev.beamlab.library;

import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.Pipeline.PipelineVisitor;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;

class JoinsTest {
  record Order(int customerId, String name, double total) {}

  record Customer(long id, String name) {}

  @DefaultSchema(JavaFieldSchema.class)
  public static class Shift {
    public DayOfWeek day = DayOfWeek.FRIDAY;
    public Instant start = Instant.ofEpochMilli(5);
    public String worker = "wren";
  }

  static final class Note implements Serializable {}

  private static final Order SEED = new Order(1, "seed", 2.5);
  private static final Order NEST = new Order(2, "nest", 9);
  private static final Customer OWL = new Customer(1, "owl");
  private static final Customer FINCH = new Customer(3, "finch");

  private final Pipeline pipeline =
      Coders.register(
          Pipeline.create(PipelineOptionsFactory.fromArgs("--stableUniqueNames=ERROR").create()));
  private final PCollection<Order> orders = create(SEED, NEST);
  private final PCollection<Customer> customers = create(OWL, FINCH);
  private int steps;

  @SafeVarargs
  private <T> PCollection<T> create(T... values) {
    return pipeline.apply("Create" + steps++, Create.of(List.of(values)));
  }

  private PCollection<String> text(PCollection<Row> rows) {
    return rows.apply(
        "Text" + steps++, MapElements.into(strings()).via(row -> row.getValues().toString()));
  }

  @Test
  void anOuterJoinKeepsTheKeyOnceAndClashingNamesApart() {
    PCollection<Row> rows = orders.apply(Joins.outer(customers).on("customerId").equalTo("id"));

    assertThat(rows.getSchema())
        .isEqualTo(
            Schema.builder()
                .addInt64Field("customerId")
                .addNullableStringField("name")
                .addNullableDoubleField("total")
                .addNullableStringField("name_right")
                .build());
    PAssert.that(text(rows))
        .containsInAnyOrder(
            "[1, seed, 2.5, owl]", "[2, nest, 9.0, null]", "[3, null, null, finch]");
    pipeline.run();
  }

  @Test
  void keysAndColumnsMayBeOfAnyLength() {
    Customer[] each =
        IntStream.of(0, 125, 126, 127, 128, 16_379, 16_380, 16_381, 16_382)
            .mapToObj(length -> new Customer(length, "x".repeat(length)))
            .toArray(Customer[]::new);
    PCollection<Customer> sized = create(each);

    PAssert.that(sized.apply(Joins.inner(sized).on("name").as(Customer.class)))
        .containsInAnyOrder(each);
    pipeline.run();
  }

  @Test
  void aSuffixNeverTakesAnotherColumnsName() {
    PCollection<Row> once = customers.apply("Once", Joins.inner(customers).on("id"));
    assertThat(customers.apply("Twice", Joins.inner(once).on("id")).getSchema().getFieldNames())
        .containsExactly("id", "name", "name_right2", "name_right");
  }

  @Test
  void aRecordTakesColumnsByNameAndSidesByType() {
    record Line(int id, Optional<String> nameRight, double total) {}
    record Both(Customer customer, Order order) {}
    record Twins(Customer right, Customer other) {}
    var join = Joins.left(customers).on("customerId").equalTo("id");
    Joins.Pairing<Row> inner = Joins.inner(customers).on("customerId").equalTo("id");

    PAssert.that(orders.apply("Lines", inner.as(Line.class)))
        .containsInAnyOrder(new Line(1, Optional.of("owl"), 2.5));
    PAssert.that(orders.apply("Both", join.as(Both.class)))
        .containsInAnyOrder(new Both(OWL, SEED), new Both(null, NEST));
    Customer hawk = new Customer(1, "hawk");
    PAssert.that(create(hawk).apply(Joins.inner(customers).on("id").as(Twins.class)))
        .containsInAnyOrder(new Twins(OWL, hawk));
    pipeline.run();
  }

  @Test
  void kvsJoinOnTheirKeysAndSpreadTheirValues() {
    PCollection<KV<Integer, List<String>>> tags =
        create(KV.of(1, List.of("wise")), KV.of(2, List.of("lost")));
    PCollection<Row> rows = create(KV.of(1L, OWL)).apply(Joins.right(tags));
    assertThat(rows.getSchema().getFieldNames()).containsExactly("key", "id", "name", "value");
    PAssert.that(text(rows)).containsInAnyOrder("[1, 1, owl, [wise]]", "[2, null, null, [lost]]");

    PCollection<KV<Customer, Integer>> byRecord = create(KV.of(OWL, 7), KV.of(FINCH, 8));
    PAssert.that(byRecord.apply(Joins.semi(create(KV.of(OWL, "x")))))
        .containsInAnyOrder(KV.of(OWL, 7));
    PAssert.that(byRecord.apply(Joins.anti(create(1)).on("key.id").equalTo("value")))
        .containsInAnyOrder(KV.of(FINCH, 8));
    pipeline.run();
  }

  @Test
  void aPojosEnumAndJodaTimeJoinARecords() {
    record Slot(DayOfWeek day, java.time.Instant start) {}
    PCollection<Slot> slots = create(new Slot(DayOfWeek.FRIDAY, java.time.Instant.ofEpochMilli(5)));
    PAssert.that(
            text(
                create(new Shift())
                    .apply(Joins.inner(slots).on("day", "start").as(Shift.class))
                    .apply("Again", Joins.inner(slots).on("day", "start"))
                    .apply(Select.fieldNames("day", "start", "worker"))))
        .containsInAnyOrder("[FRIDAY, 1970-01-01T00:00:00.005Z, wren]");
    pipeline.run();
  }

  @Test
  void rowsMatchOnlyWithinAWindow() {
    Duration minute = Duration.standardMinutes(1);
    Instant later = Instant.EPOCH.plus(minute);
    PCollection<Customer> early =
        pipeline
            .apply("Early", Create.timestamped(TimestampedValue.of(OWL, Instant.EPOCH)))
            .apply("EarlyWindows", Window.into(FixedWindows.of(minute)));
    PCollection<Customer> both =
        pipeline
            .apply(
                "Both",
                Create.timestamped(
                    TimestampedValue.of(OWL, Instant.EPOCH), TimestampedValue.of(OWL, later)))
            .apply("BothWindows", Window.into(FixedWindows.of(minute)));

    for (var join : List.of(Joins.left(early).on("id"), Joins.left(early).on("id").broadcast())) {
      PCollection<String> rows = text(both.apply("Join" + steps++, join));
      PAssert.that(rows)
          .inWindow(new IntervalWindow(Instant.EPOCH, minute))
          .containsInAnyOrder("[1, owl, owl]");
      PAssert.that(rows)
          .inWindow(new IntervalWindow(later, minute))
          .containsInAnyOrder("[1, owl, null]");
    }
    PAssert.that(both.apply(Joins.semi(customers).on("id").broadcast()))
        .containsInAnyOrder(OWL, OWL);
    pipeline.run();
    assertThatThrownBy(() -> both.apply(Joins.inner(customers).on("id")))
        .hasMessageContainingAll("FixedWindows on the left", "broadcast()");
  }

  @Test
  void rowsOfAnySizeSurviveFullBlocks() {
    List<Customer> many =
        IntStream.range(0, 120)
            .mapToObj(n -> new Customer(1, "x".repeat(n % 40 == 0 ? 990 + n : n)))
            .toList();
    PCollection<Customer> all = pipeline.apply("Many", Create.of(many));
    PAssert.that(all.apply("Blocks", Joins.semi(customers).on("id"))).containsInAnyOrder(many);
    PAssert.that(all.apply("ByKey", Joins.semi(customers).on("id").shuffleByKey()))
        .containsInAnyOrder(many);
    pipeline.run();
  }

  @Test
  void streamsJoinInEachKeysOwnSessions() {
    Duration gap = Duration.standardMinutes(1);
    TestStream<Customer> visits =
        TestStream.create(Coders.of(Customer.class))
            .addElements(TimestampedValue.of(OWL, Instant.EPOCH))
            .addElements(TimestampedValue.of(FINCH, Instant.ofEpochSecond(50)))
            .advanceWatermarkTo(Instant.ofEpochSecond(90))
            .addElements(TimestampedValue.of(new Customer(1, "hawk"), Instant.ofEpochSecond(100)))
            .advanceWatermarkToInfinity();
    PCollection<Customer> sessions =
        pipeline.apply(visits).apply(Window.into(Sessions.withGapDuration(gap)));

    PAssert.that(text(sessions.apply(Joins.inner(sessions).on("id"))))
        .containsInAnyOrder("[1, owl, owl]", "[3, finch, finch]", "[1, hawk, hawk]");
    pipeline.run();
  }

  @Test
  void theGraphShowsPrepareCoGroupByKeyAndUnnest() {
    customers.apply(Joins.inner(customers).on("id", "name"));
    List<String> names = new ArrayList<>();
    pipeline.traverseTopologically(
        new PipelineVisitor.Defaults() {
          @Override
          public void leaveCompositeTransform(TransformHierarchy.Node node) {
            if (node.getFullName().matches("Joins[^/]*/[^/]*")) {
              names.add(node.getFullName());
            }
          }
        });
    assertThat(names)
        .containsExactly(
            "Joins.inner(id, name)/PrepareLeft",
            "Joins.inner(id, name)/PrepareRight",
            "Joins.inner(id, name)/CoGroupByKey",
            "Joins.inner(id, name)/Unnest");
  }

  @Test
  void mistakesInKeysAreExplained() {
    record Dated(LocalDate day, LocalTime time, Note note) {}
    PCollection<Dated> dated = create(new Dated(LocalDate.EPOCH, LocalTime.NOON, new Note()));

    assertThatThrownBy(() -> orders.apply(Joins.inner(customers).on("customerId")))
        .hasMessageStartingWith(
            "The right side has no column \"customerId\". Its columns are id, name.")
        .hasMessageContaining("equalTo");
    assertThatThrownBy(() -> orders.apply(Joins.inner(customers)))
        .hasMessageContaining("The left side has customerId, name, total");
    assertThatThrownBy(() -> orders.apply(Joins.inner(customers).on("name").equalTo("id")))
        .hasMessageStartingWith("Cannot join \"name\" (STRING) to \"id\" (INT64).");
    assertThatThrownBy(() -> dated.apply(Joins.inner(dated).on("day").equalTo("time")))
        .hasMessageStartingWith("Cannot join \"day\" (date) to \"time\" (time).");
    assertThatThrownBy(() -> dated.apply(Joins.inner(dated).on("note")))
        .hasMessageContaining("note is a Note, whose SerializableCoder is not deterministic");
    assertThatThrownBy(() -> Joins.inner(dated).on("a", "b").equalTo("c"))
        .hasMessageContaining("as many columns");
    assertThatThrownBy(() -> Joins.outer(dated).broadcast()).hasMessageContaining("swap the sides");
  }

  @Test
  void mistakesInTheResultTypeAreExplained() {
    record Unknown(String city) {}
    record Primitive(long id) {}
    record Truncating(int total) {}
    var join = Joins.left(customers).on("customerId").equalTo("id");

    assertThatThrownBy(() -> orders.apply(join.as(Unknown.class)))
        .hasMessageStartingWith(
            "Unknown.city matches no column. The columns are customerId, name,");
    assertThatThrownBy(() -> orders.apply(join.as(Primitive.class)))
        .hasMessageStartingWith("Primitive.id cannot hold the null");
    assertThatThrownBy(() -> orders.apply(join.as(Truncating.class)))
        .hasMessageStartingWith("Truncating.total is INT32, but the column \"total\" is DOUBLE.");
  }

  @Test
  void aNumberThatDoesNotFitIsRefused() {
    record Narrow(int id) {}
    PCollection<Customer> large = create(new Customer(1L << 40, "roc"));
    large.apply(Joins.inner(large).on("id").as(Narrow.class));
    assertThatThrownBy(pipeline::run)
        .hasMessageContaining("In \"id\", 1099511627776 does not fit the type INT32.");
  }
}
