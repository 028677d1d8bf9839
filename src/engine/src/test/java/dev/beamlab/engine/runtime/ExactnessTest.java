package dev.beamlab.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.FixedBytes;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class ExactnessTest {
  private record Place(String name, LocalDate since) implements Serializable {}

  private record Trip(Place from, int days, boolean paid, char kind, float share, DayOfWeek day)
      implements Serializable {}

  private record Luggage(List<String> items) implements Serializable {}

  private record Markup(String text, double price) implements Serializable {
    Markup {
      text = text.replace("&", "&amp;");
      price = price > 100 ? price * 0.9 : price;
    }
  }

  private record Replaced(int number) implements Serializable {
    private Object readResolve() {
      return new Replaced(Math.abs(number));
    }
  }

  private static boolean isExact(Coder<?> coder, Object value) {
    Exactness exactness = Exactness.of(coder);
    for (int i = 0; i < 2000; i++) {
      exactness.holds(value);
    }
    return exactness.holds(value);
  }

  private static boolean isExact(Serializable value) {
    return isExact(SerializableCoder.of(value.getClass()), value);
  }

  @Test
  void textIsExactUnlessItHasHalfASurrogatePair() {
    Coder<?> pairs = KvCoder.of(VoidCoder.of(), NullableCoder.of(StringUtf8Coder.of()));
    assertThat(isExact(pairs, KV.of(null, "owl \ud83e\udd89 \uffff"))).isTrue();
    assertThat(isExact(pairs, KV.of(null, null))).isTrue();
    assertThat(isExact(pairs, KV.of(null, "owl \ud83e"))).isFalse();
    assertThat(isExact(pairs, KV.of(null, "\udd89\ud83e"))).isFalse();
    assertThat(isExact(pairs, KV.of(1, "owl"))).isFalse();
  }

  @Test
  void aCoderThatIsAPredicateVouchesForTheValuesThatItAccepts() {
    class Vouching extends AtomicCoder<String> implements Predicate<String> {
      @Override
      public void encode(String value, OutputStream out) throws IOException {
        StringUtf8Coder.of().encode(value.strip(), out);
      }

      @Override
      public String decode(InputStream in) throws IOException {
        return StringUtf8Coder.of().decode(in);
      }

      @Override
      public boolean consistentWithEquals() {
        return true;
      }

      @Override
      public boolean test(String value) {
        return value.equals(value.strip());
      }
    }

    assertThat(isExact(new Vouching(), "owl")).isTrue();
    assertThat(isExact(new Vouching(), "owl ")).isFalse();
  }

  @Test
  void aRecordIsExactOnlyIfNothingInsideItCanChange() {
    Place place = new Place("Oban", LocalDate.EPOCH);
    assertThat(isExact(new Trip(place, 3, true, 'x', Float.NaN, DayOfWeek.MONDAY))).isTrue();
    assertThat(isExact(new Trip(null, 3, false, 'x', 0, null))).isTrue();
    assertThat(isExact(new Trip(new Place("\ud83e", null), 3, true, 'x', 0, null))).isFalse();
    assertThat(isExact(new Luggage(List.of()))).isFalse();
  }

  @Test
  void aRecordIsNotExactIfDecodingWouldChangeIt() {
    assertThat(isExact(new Markup("owl", 3))).isTrue();
    assertThat(isExact(new Markup("owl & finch", 3))).isFalse();
    assertThat(isExact(new Markup("owl", 300))).isFalse();
    assertThat(isExact(new Replaced(-1))).isFalse();
  }

  @Test
  void aRowIsExactOnlyIfItIsWhatItsCoderWouldMake() {
    Schema days = Schema.builder().addLogicalTypeField("day", SqlTypes.DATE).build();
    Schema renamed = Schema.builder().addLogicalTypeField("date", SqlTypes.DATE).build();
    Schema bytes = Schema.builder().addLogicalTypeField("id", FixedBytes.of(1)).build();
    Row day = Row.withSchema(days).addValue(LocalDate.EPOCH).build();
    assertThat(isExact(RowCoder.of(days), day)).isTrue();
    assertThat(isExact(RowCoder.of(renamed), day)).isFalse();
    assertThat(isExact(RowCoder.of(days), Row.withSchema(days).attachValues("1970"))).isFalse();
    assertThat(isExact(RowCoder.of(days), Row.withSchema(days).attachValues(new Object[1])))
        .isFalse();
    assertThat(isExact(RowCoder.of(bytes), Row.withSchema(bytes).addValue(new byte[1]).build()))
        .isFalse();
  }
}
