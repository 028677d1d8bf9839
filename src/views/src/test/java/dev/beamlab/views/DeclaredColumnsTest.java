package dev.beamlab.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Struct;
import com.google.protobuf.UInt64Value;
import com.google.protobuf.Value;
import dev.beamlab.library.elements.Column;
import dev.beamlab.library.elements.Columns;
import dev.beamlab.library.elements.ElementText;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.extensions.avro.coders.AvroCoder;
import org.apache.beam.sdk.extensions.protobuf.ProtoCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class DeclaredColumnsTest {
  static class Place implements Serializable {
    String site = "marsh";
  }

  static final class Nest extends Place {
    int eggs = 2;
  }

  static final class Visit implements Serializable {
    Place place = new Place();
    List<Place> earlier = List.of(new Place());
    Set<String> tags = new LinkedHashSet<>(List.of("b", "a"));
    Map<String, Long> counts = Map.of("owl", 1L);
    java.time.DayOfWeek day = java.time.DayOfWeek.MONDAY;
    char grade = 'A';
    Visit previous;
    transient int cache = 7;
  }

  /** The declared columns, in a Row that Beam has checked against their types and encoded. */
  private static <T> String row(Coder<T> coder, T element) throws IOException {
    Columns columns = new Columns(coder);
    assertThat(Column.names(columns.all()))
        .containsExactlyElementsOf(FoundColumns.of(element, coder).keySet());
    Schema schema =
        columns.all().stream()
            .map(c -> Schema.Field.of(c.name(), c.type()))
            .collect(Schema.toSchema());
    List<Object> values = columns.all().stream().map(columns.cells(element)::get).toList();
    return ElementText.of(
        CoderUtils.clone(SchemaCoder.of(schema), Row.withSchema(schema).attachValues(values)));
  }

  @Test
  void anObjectsFieldsHaveTypesAtAnyDepth() throws IOException {
    assertThat(row(SerializableCoder.of(Visit.class), new Visit()))
        .isEqualTo(
            "Row[place=Row[site=marsh], earlier=[Row[site=marsh]], tags=[a, b], counts={owl=1},"
                + " day=MONDAY, grade=A, previous=null]");
  }

  @Test
  void aSubclassDoesNotLoseItsFieldsUnnoticed() {
    Columns columns = new Columns(SerializableCoder.of(Place.class));
    assertThatThrownBy(() -> columns.cells(new Nest()).get(columns.all().get(0)))
        .hasMessageContaining("A Nest has the field eggs");
  }

  @Test
  void avrosLogicalTypesUnionsAndLoopsAreRead() throws IOException {
    var schema =
        new org.apache.avro.Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "Ring", "fields": [
                  {"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}]},
                  {"name": "at", "type": {"type": "array",
                    "items": {"type": "long", "logicalType": "timestamp-micros"}}},
                  {"name": "price", "type":
                    {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}},
                  {"name": "either", "type": ["int", "string"]},
                  {"name": "next", "type": ["null", "Ring"], "default": null}]}
                """);
    GenericRecord ring =
        new GenericRecordBuilder(schema)
            .set("day", 1)
            .set("at", List.of(1_000_001L))
            .set("price", ByteBuffer.wrap(new byte[] {125}))
            .set("either", 7)
            .build();
    for (int time = 0; time < 2; time++) {
      assertThat(row(AvroCoder.of(schema), ring))
          .isEqualTo(
              "Row[day=1970-01-02, at=[1970-01-01T00:00:01.000001Z], price=1.25, either=7, next=null]");
    }
  }

  @Test
  void protobufsUnsignedNumbersMapsAndLoopsAreRead() throws IOException {
    assertThat(row(ProtoCoder.of(UInt64Value.class), UInt64Value.of(-1)))
        .isEqualTo("Row[value=18446744073709551615]");
    Struct struct =
        Struct.newBuilder().putFields("a", Value.newBuilder().setBoolValue(true).build()).build();
    assertThat(row(ProtoCoder.of(Struct.class), struct))
        .startsWith("Row[fields={a=Row[null_value=null, ")
        .contains("bool_value=true");
  }
}
