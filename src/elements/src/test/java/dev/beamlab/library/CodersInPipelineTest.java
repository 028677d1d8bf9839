package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.DefaultCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.transforms.Convert;
import org.apache.beam.sdk.schemas.transforms.Group;
import org.apache.beam.sdk.schemas.transforms.Select;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.jupiter.api.Test;

class CodersInPipelineTest {
  record Player(String name, int score) {}

  record Point(double x, double y) implements Serializable {}

  record Pair<A, B>(A first, B second) {}

  private static final Player OWL = new Player("owl", 22);

  private final Pipeline pipeline = Coders.register(Pipeline.create());

  @Test
  void theJarAloneChangesNoCoder() {
    Pipeline plain = Pipeline.create();
    assertThat(plain.apply(Create.of(new Point(1, 2))).getCoder())
        .isInstanceOf(SerializableCoder.class);
    assertThatThrownBy(() -> plain.apply(Create.of(OWL))).hasMessageContaining("Unable to infer");
  }

  @Test
  void everyWayOfInferringGivesTheRecordCoder() {
    var coder = Coders.of(Player.class);
    TypeDescriptor<Player> type = TypeDescriptor.of(Player.class);
    PCollection<String> names = pipeline.apply("Names", Create.of("owl"));

    assertThat(pipeline.apply("Values", Create.of(OWL)).getCoder()).isEqualTo(coder);
    assertThat(pipeline.apply("Empty", Create.empty(type)).getCoder()).isEqualTo(coder);
    assertThat(names.apply(MapElements.into(type).via(name -> OWL)).getCoder()).isEqualTo(coder);
    assertThat(pipeline.apply("Nested", Create.of(KV.of(OWL, List.of(OWL)))).getCoder())
        .isEqualTo(KvCoder.of(coder, ListCoder.of(coder)));
  }

  @Test
  void aChosenCoderStays() {
    @DefaultCoder(SerializableCoder.class)
    record Chosen(int value) implements Serializable {}
    assertThat(pipeline.apply(Create.of(new Chosen(1))).getCoder())
        .isInstanceOf(SerializableCoder.class);
  }

  @Test
  void aPojoSchemaAnnotationDoesNotEmptyARecord() {
    @DefaultSchema(JavaFieldSchema.class)
    record Annotated(int value) {}
    assertThat(pipeline.apply(Create.of(new Annotated(1))).getSchema().getFieldNames())
        .containsExactly("value");
  }

  @Test
  void recordsAndPlainValuesAreKeys() {
    assertCounted("Doubles", new Point(0.5, 1), new Point(1, 0.5));
    assertCounted("Generic", new Pair<>("a", 1), new Pair<>("a", 2));
    assertCounted("Enums", DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
    assertCounted("Dates", LocalDate.EPOCH, LocalDate.MAX);
    pipeline.run();
  }

  private <T> void assertCounted(String name, T twice, T once) {
    PCollection<T> values = pipeline.apply(name, Create.of(twice, once, twice));
    PAssert.that(values.apply("Count" + name, Count.perElement()))
        .containsInAnyOrder(KV.of(twice, 2L), KV.of(once, 1L));
  }

  @Test
  void schemaTransformsApply() {
    record Reversed(int score, String name) {}
    PCollection<Player> players = pipeline.apply(Create.of(OWL, new Player("owl", 3)));

    PAssert.that(
            players.apply(Select.fieldNames("name", "score")).apply(Convert.to(Reversed.class)))
        .containsInAnyOrder(new Reversed(22, "owl"), new Reversed(3, "owl"));
    PAssert.that(
            players
                .apply(
                    Group.<Player>byFieldNames("name")
                        .aggregateField("score", Sum.ofIntegers(), "total"))
                .apply(
                    MapElements.into(TypeDescriptors.integers())
                        .via(row -> row.getRow("value").getInt32("total"))))
        .containsInAnyOrder(25);
    pipeline.run();
  }
}
