package dev.beamlab.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.FixedBytes;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class CopierTest {
  private record Place(String name, LocalDate since) {}

  private record Trip(Place from, int days) {}

  private record Bag(List<String> items) {}

  private record Traveller(Place home, Bag bag) {}

  private record Chain(Bag bag, Chain next) {}

  private final Copier copier =
      new Copier(DelegateCoder.of(StringUtf8Coder.of(), Object::toString, text -> text));

  @Test
  void aRecordIsSharedOnlyIfNothingInsideItCanChange() {
    assertThat(copier.isShareable(new Trip(null, 3))).isTrue();
    assertThat(copier.isShareable(new Traveller(null, null))).isFalse();
    assertThat(copier.isShareable(new Chain(null, null))).isFalse();
  }

  @Test
  void aRowIsSharedOnlyIfNoFieldCanChange() {
    Schema days = Schema.builder().addLogicalTypeField("day", SqlTypes.DATE).build();
    Schema bytes = Schema.builder().addLogicalTypeField("id", FixedBytes.of(1)).build();
    Row day = Row.withSchema(days).addValue(LocalDate.EPOCH).build();
    assertThat(copier.isShareable(day)).isTrue();
    assertThat(copier.isShareable(Row.withSchema(bytes).addValue(new byte[1]).build())).isFalse();
    assertThat(copier.isShareable(day)).isTrue();
  }
}
