package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Socket;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.schemas.annotations.SchemaFieldName;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent")
class CodersTest {
  record Player(String name, int score) {}

  record Pair<A, B>(A first, B second) {}

  record Numbers(
      boolean z, byte b, short s, char c, int i, long l, float f, double d, Long boxed) {}

  record Values(
      BigDecimal decimal,
      BigInteger big,
      UUID id,
      DayOfWeek day,
      LocalDate date,
      LocalTime time,
      LocalDateTime dateTime,
      Instant instant,
      Duration duration,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      ZoneId zone,
      Year year,
      YearMonth month,
      Period period,
      org.joda.time.Instant joda) {}

  record Containers(
      List<Player> list,
      Set<String> set,
      Map<String, List<Integer>> map,
      SortedSet<Long> sorted,
      Optional<Player> optional,
      OptionalInt count,
      KV<String, Player> kv) {}

  record Blob(byte[] bytes, int[] numbers, String[][] grid) {}

  record Tree(int value, List<Tree> children) {}

  sealed interface Shape {}

  record Circle(double radius) implements Shape {}

  record Several(List<Shape> shapes) implements Shape {}

  record Drawing(Shape shape) {}

  static final class Note implements Serializable {
    final String text = "note";
  }

  /** Checks the bytes, and the way round by a Row in Beam's own coder and portable schema. */
  private static <T> void assertRoundTrips(SchemaCoder<T> original, T value) throws Exception {
    SchemaCoder<T> coder = SerializableUtils.clone(original);
    assertThat(coder).isEqualTo(original);
    assertThat(CoderUtils.clone(coder, value)).usingRecursiveComparison().isEqualTo(value);
    Schema portable =
        SchemaTranslation.schemaFromProto(SchemaTranslation.schemaToProto(coder.getSchema(), true));
    Row row = coder.getToRowFunction().apply(value);
    Row copy = CoderUtils.clone(RowCoder.of(portable), row);
    T rebuilt = coder.getFromRowFunction().apply(copy);
    assertThat(rebuilt).usingRecursiveComparison().isEqualTo(value);
    assertThat(copy).isEqualTo(row).hasSameHashCodeAs(row);
  }

  @Test
  void theSchemaFollowsTheComponentsAndOnlyPrimitivesAreRequired() {
    record Renamed(@SchemaFieldName("full name") String name, int score) {}
    assertThat(Coders.of(Renamed.class).getSchema())
        .isEqualTo(
            Schema.builder().addNullableStringField("full name").addInt32Field("score").build());
  }

  @Test
  void primitivesKeepTheirExtremes() throws Exception {
    assertRoundTrips(
        Coders.of(Numbers.class),
        new Numbers(
            true,
            Byte.MIN_VALUE,
            Short.MIN_VALUE,
            '\uffff',
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            -0f,
            Double.MIN_VALUE,
            Long.MAX_VALUE));
  }

  @Test
  void standardValuesLoseNothing() throws Exception {
    ZoneId paris = ZoneId.of("Europe/Paris");
    ZonedDateTime repeatedHour =
        LocalDateTime.of(2024, 10, 27, 2, 30).atZone(paris).withLaterOffsetAtOverlap();
    Values values =
        new Values(
            new BigDecimal("-1.50"),
            BigInteger.TWO.pow(100),
            new UUID(-1, 7),
            DayOfWeek.SUNDAY,
            LocalDate.MIN,
            LocalTime.MAX,
            LocalDateTime.MAX,
            Instant.ofEpochSecond(-5, 1),
            Duration.ofNanos(-1),
            repeatedHour.toOffsetDateTime(),
            repeatedHour,
            paris,
            Year.of(5),
            YearMonth.of(12345, 6),
            Period.of(1, -2, 3),
            org.joda.time.Instant.ofEpochMilli(-1));
    assertRoundTrips(Coders.of(Values.class), values);
    assertThat(CoderUtils.clone(Coders.of(Values.class), values)).isEqualTo(values);
  }

  @Test
  void containersHoldRecordsAndNulls() throws Exception {
    Player owl = new Player("owl", 22);
    SchemaCoder<Containers> coder = Coders.of(Containers.class);
    assertRoundTrips(
        coder,
        new Containers(
            Arrays.asList(owl, null, new Player(null, 0)),
            Set.of("b", "a", "ü"),
            Map.of("x", List.of(1, 2), "y", List.of()),
            new TreeSet<>(List.of(3L, -1L)),
            Optional.of(owl),
            OptionalInt.of(3),
            KV.of("k", owl)));
    assertRoundTrips(
        coder, new Containers(null, null, null, null, Optional.empty(), OptionalInt.empty(), null));
  }

  @Test
  void arraysAreGroupedByContent() throws Exception {
    SchemaCoder<Blob> coder = Coders.of(Blob.class);
    Blob blob = new Blob(new byte[] {1, -2}, new int[] {3}, new String[][] {{"a", null}, {}});
    assertRoundTrips(coder, blob);
    assertThat(coder.structuralValue(CoderUtils.clone(coder, blob)))
        .isEqualTo(coder.structuralValue(blob));
  }

  @Test
  void aHandWrittenEqualsDoesNotDecideGrouping() {
    record Name(String text) {
      @Override
      public boolean equals(Object other) {
        return other instanceof Name name && name.text.equalsIgnoreCase(text);
      }

      @Override
      public int hashCode() {
        return text.length();
      }
    }
    Coder<Name> coder = Coders.of(Name.class);
    assertThat(coder.structuralValue(new Name("a")))
        .isNotEqualTo(coder.structuralValue(new Name("A")));
    assertThat(Coders.of(Player.class).consistentWithEquals()).isTrue();
  }

  @Test
  void genericRecordsTakeTheirArgumentsIntoTheSchema() throws Exception {
    SchemaCoder<Pair<String, Pair<Long, Player>>> coder = Coders.of(new TypeDescriptor<>() {});
    assertRoundTrips(coder, new Pair<>("a", new Pair<>(1L, new Player("owl", 22))));
    assertThat(coder.getSchema().getField("second").getType().getRowSchema().getField("first"))
        .isEqualTo(Schema.Field.nullable("first", Schema.FieldType.INT64));
  }

  @Test
  void genericRecordsWorkWithErasedArguments() throws Exception {
    var coder = Coders.of(Pair.class);
    coder.verifyDeterministic();
    assertRoundTrips(coder, new Pair<>(List.of(1, 2L, DayOfWeek.MONDAY), new Player("owl", 22)));
    assertThatThrownBy(() -> CoderUtils.clone(coder, new Pair<>("a", new Note())))
        .hasMessageContaining("Give the record's full type");
  }

  @Test
  void recordsMayContainThemselves() throws Exception {
    Tree leaf = new Tree(3, List.of());
    assertRoundTrips(Coders.of(Tree.class), new Tree(1, List.of(new Tree(2, List.of(leaf)), leaf)));
    assertRoundTrips(
        Coders.of(Drawing.class),
        new Drawing(new Several(List.of(new Circle(1), new Several(List.of())))));
    Coders.of(Drawing.class).verifyDeterministic();
  }

  @Test
  void equalSetsAndMapsHaveEqualBytesAndRows() throws Exception {
    record Key(Set<String> set, Map<String, Double> map) {}
    Map<String, Double> forward = new LinkedHashMap<>();
    forward.put("a", Double.NaN);
    forward.put("b", 2.0);
    Map<String, Double> backward = new LinkedHashMap<>();
    backward.put("b", 2.0);
    backward.put("a", Double.longBitsToDouble(0x7ff8000000000001L));
    Key one = new Key(new LinkedHashSet<>(List.of("x", "y")), forward);
    Key other = new Key(new LinkedHashSet<>(List.of("y", "x")), backward);
    SchemaCoder<Key> coder = Coders.of(Key.class);

    coder.verifyDeterministic();
    assertThat(CoderUtils.encodeToByteArray(coder, one))
        .isEqualTo(CoderUtils.encodeToByteArray(coder, other));
    assertThat(coder.getToRowFunction().apply(one))
        .isEqualTo(coder.getToRowFunction().apply(other));
  }

  @Test
  void aKeyThatCannotBeDeterministicNamesEachField() throws Exception {
    record Line(List<Note> notes) {}
    record Order(String id, Line line, LinkedHashSet<String> tags, Object extra) {}
    Coder<Order> coder = Coders.of(Order.class);
    assertThatThrownBy(coder::verifyDeterministic)
        .hasMessageContainingAll(
            "Order.line.notes[] is a Note", "Order.tags is a LinkedHashSet", "Order.extra may hold")
        .hasMessageNotContaining("Order.id");

    Order order =
        new Order("1", new Line(List.of(new Note())), new LinkedHashSet<>(List.of("z", "a")), 5L);
    Order copy = CoderUtils.clone(coder, order);
    assertThat(copy.tags()).containsExactly("z", "a");
    assertThat(copy.line().notes().get(0).text).isEqualTo("note");
    assertThat(copy.extra()).isEqualTo(5L);
  }

  @Test
  void aRecordMayHoldARowOrAnEnumSet() throws Exception {
    record Tagged(Row row, EnumSet<DayOfWeek> days) {}
    Row row = Coders.of(Player.class).getToRowFunction().apply(new Player("owl", 22));
    Tagged tagged = new Tagged(row, EnumSet.of(DayOfWeek.MONDAY));
    assertThat(CoderUtils.clone(Coders.of(Tagged.class), tagged)).isEqualTo(tagged);
  }

  @Test
  void aFieldWithNoCoderIsNamed() {
    record Link(Socket socket) {}
    record Server(Map<String, Link> links) {}
    assertThatThrownBy(() -> Coders.of(Server.class))
        .hasMessageStartingWith("Server.links{}.socket is a Socket, which has no coder.");
    assertThatThrownBy(() -> Coders.of(Note.class)).hasMessageStartingWith("Note is not a record");
  }

  @Test
  void aComparatorIsNeverDroppedSilently() {
    record Ranking(SortedSet<String> names) {}
    Ranking ranking = new Ranking(new TreeSet<>(Comparator.reverseOrder()));
    assertThatThrownBy(() -> CoderUtils.clone(Coders.of(Ranking.class), ranking))
        .hasMessageContaining("Comparator");
  }

  @Test
  void valuesOfAnyLengthFollowOneAnotherInAStream() throws Exception {
    Coder<Player> coder = Coders.of(Player.class);
    Random random = new Random(1);
    List<Player> players = new ArrayList<>();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int length = 0; length < 17_000; length += length < 200 || length > 16_300 ? 1 : 100) {
      players.add(new Player("x".repeat(length), random.nextInt() >> random.nextInt(32)));
      coder.encode(players.get(players.size() - 1), out);
    }
    ByteArrayInputStream in = new ByteArrayInputStream(out.toByteArray());
    for (Player player : players) {
      assertThat(coder.decode(in)).isEqualTo(player);
    }
    assertThat(in.available()).isZero();
  }

  @Test
  void anotherRecordsBytesAreRefused() throws Exception {
    record Name(String name) {}
    byte[] player = CoderUtils.encodeToByteArray(Coders.of(Player.class), new Player("owl", 22));
    byte[] name = CoderUtils.encodeToByteArray(Coders.of(Name.class), new Name("owl"));
    assertThatThrownBy(() -> CoderUtils.decodeFromByteArray(Coders.of(Name.class), player))
        .isInstanceOf(CoderException.class);
    assertThatThrownBy(() -> CoderUtils.decodeFromByteArray(Coders.of(Player.class), name))
        .isInstanceOf(CoderException.class);
  }
}
