package dev.beamlab.library;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.Test;

class DryRunTest {
  private static final List<Integer> MIXED = List.of(3, 1, 2);

  record Flock(
      List<Integer> list, Iterable<Integer> group, Map<String, Optional<Iterable<Integer>>> deep) {}

  record Box<T>(T content) {}

  @DefaultSchema(JavaFieldSchema.class)
  public static final class Tagged {
    public Set<Integer> set = new LinkedHashSet<>(MIXED);
    public List<Integer> list = MIXED;
  }

  @Test
  void aListKeepsItsOrderAndASetOrAMapHasNone() {
    assertThat(DryRun.text(MIXED)).isEqualTo("[3, 1, 2]");
    assertThat(DryRun.text(new int[] {3, 1, 2})).isEqualTo("[3, 1, 2]");
    assertThat(DryRun.text(new ArrayDeque<>(MIXED))).isEqualTo("[3, 1, 2]");
    assertThat(DryRun.text(ByteString.copyFrom(new byte[] {3, 1, 2}))).isEqualTo("[3, 1, 2]");
    assertThat(DryRun.text(new LinkedHashSet<>(MIXED))).isEqualTo("[1, 2, 3]");
    assertThat(DryRun.text(new TreeMap<>(Map.of("a", 1, "b", 2)).descendingMap()))
        .isEqualTo("{a=1, b=2}");
  }

  @Test
  void theDeclarationTellsAGroupFromAList() throws NoSuchSchemaException {
    assertThat(DryRun.text(MIXED, IterableCoder.of(VarIntCoder.of()))).isEqualTo("[1, 2, 3]");
    assertThat(DryRun.text(new Flock(MIXED, MIXED, Map.of("a", Optional.of(MIXED)))))
        .isEqualTo("Flock[list=[3, 1, 2], group=[1, 2, 3], deep={a=[1, 2, 3]}]");
    assertThat(
            DryRun.text(
                new Box<>(MIXED), Coders.of(new TypeDescriptor<Box<Iterable<Integer>>>() {})))
        .isEqualTo("Box[content=[1, 2, 3]]");
    assertThat(
            DryRun.text(new Tagged(), SchemaRegistry.createDefault().getSchemaCoder(Tagged.class)))
        .contains("set=[1, 2, 3]", "list=[3, 1, 2]");
  }

  @Test
  void directRunnersGroupsHaveNoOrderAndTheListsInThemHave() {
    Pipeline pipeline = Pipeline.create();
    PCollection<KV<String, List<Integer>>> lists =
        pipeline.apply(
            Create.of(KV.of("k", MIXED), KV.of("k", List.of(2)), KV.of("k", List.of(1))));
    PAssert.that(DryRun.asText(lists.apply(GroupByKey.create())))
        .containsInAnyOrder("KV{k, [[1], [2], [3, 1, 2]]}");
    PAssert.that(
            DryRun.asText(
                KeyedPCollectionTuple.of(new TupleTag<List<Integer>>(), lists)
                    .apply(CoGroupByKey.create())))
        .containsInAnyOrder("KV{k, CoGbkResult[group1=[[1], [2], [3, 1, 2]]]}");
    pipeline.run().waitUntilFinish();
  }

  @Test
  void aProtobufMapHasNoOrder() {
    Value one = Value.newBuilder().setNumberValue(1).build();
    assertThat(DryRun.text(Struct.newBuilder().putFields("b", one).putFields("a", one).build()))
        .isEqualTo(DryRun.text(Struct.newBuilder().putFields("a", one).putFields("b", one).build()))
        .contains("{a=Value[");
  }

  @Test
  void aTreeSpeaksForItselfAndALoopEnds() throws IOException {
    assertThat(DryRun.text(new ObjectMapper().readTree("{\"a\":[2,1]}")))
        .isEqualTo("{\"a\":[2,1]}");
    List<Object> loop = new ArrayList<>(List.of(0.1 + 0.2, "a\nb"));
    loop.add(loop);
    assertThat(DryRun.text(loop)).isEqualTo("[0.3, a\\nb, ...]");
  }
}
