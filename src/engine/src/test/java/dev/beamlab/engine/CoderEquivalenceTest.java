package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.assertSameAsDirect;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.SetCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

/**
 * Compares with DirectRunner where coders change what they are given, in collections that go on
 * past the elements that are watched for mutation. {@code -Delements} makes them longer.
 */
class CoderEquivalenceTest {
  private static final int ELEMENTS = Integer.getInteger("elements", 1200);

  private final Pipeline p = Pipeline.create();
  private final PCollection<Long> numbers = p.apply(GenerateSequence.from(0).to(ELEMENTS));
  private final List<PCollection<?>> results = new ArrayList<>();

  /** Has no equals, and forgets its note. */
  private static final class Noted implements Serializable {
    final transient String note;

    Noted(String note) {
      this.note = note;
    }

    @Override
    public String toString() {
      return "noted " + note;
    }
  }

  /** Reads a small Long back as an Integer, as JSON does. */
  private static final class NumberCoder extends AtomicCoder<Number> {
    @Override
    public void encode(Number value, OutputStream out) throws IOException {
      VarLongCoder.of().encode(value.longValue(), out);
    }

    @Override
    public Number decode(InputStream in) throws IOException {
      long value = VarLongCoder.of().decode(in);
      return value == (int) value ? (Number) (int) value : (Number) value;
    }
  }

  /** Whether this is one of the last few elements. */
  private static boolean isLate(long n) {
    return n > ELEMENTS - 50;
  }

  private static String describe(Object value) {
    return value instanceof Row row
        ? row.getSchema().getFieldNames() + row.getValues().toString()
        : value.getClass().getSimpleName() + " " + value;
  }

  private <T> PCollection<T> make(Coder<T> coder, SerializableFunction<Long, T> make) {
    return numbers
        .apply(
            "Make " + results.size(), MapElements.into(coder.getEncodedTypeDescriptor()).via(make))
        .setCoder(coder);
  }

  private <T> void count(PCollection<T> values) {
    String name = " " + results.size();
    results.add(
        values
            .apply("Describe" + name, MapElements.into(strings()).via(value -> describe(value)))
            .apply("Count" + name, Count.perElement()));
  }

  private List<String> compare() {
    return assertSameAsDirect(RUNNER.withParallelism(1), p, results, "lossy coders");
  }

  @Test
  void everyElementGoesOnAsItsCoderGivesItBack() {
    count(make(new NumberCoder(), n -> n % 2));
    count(make(SerializableCoder.of(Noted.class), n -> new Noted("owl")));
    count(make(SetCoder.of(StringUtf8Coder.of()), n -> new LinkedHashSet<>(List.of("z", "a"))));
    count(make(ListCoder.of(VarLongCoder.of()), n -> List.of(n % 2)));
    count(make(StringUtf8Coder.of(), n -> isLate(n) ? "half \ud83e" : "whole"));
    assertThat(compare()).anyMatch(line -> line.endsWith("KV{Noted noted null, " + ELEMENTS + "}"));
  }

  @Test
  void rowsTakeTheirCodersFieldNames() {
    Schema named = Schema.builder().addInt32Field("count").build();
    Schema renamed = Schema.builder().addInt32Field("total").build();
    count(
        make(RowCoder.of(named), n -> Row.withSchema(isLate(n) ? renamed : named).attachValues(1)));
    assertThat(compare()).hasSize(1);
  }

  @Test
  void aFlattenAndACombinerSeeDecodedElementsToo() {
    PCollection<Number> longs =
        make(
            DelegateCoder.<Number, Long>of(VarLongCoder.of(), Number::longValue, n -> n),
            n -> n % 2);
    count(PCollectionList.of(longs).apply(Flatten.pCollections()).setCoder(new NumberCoder()));
    results.add(
        make(new NumberCoder(), n -> n)
            .apply(WithKeys.of("all"))
            .apply(Combine.perKey(new CountIntegers())));
    assertThat(compare()).anyMatch(line -> line.endsWith("KV{all, " + ELEMENTS + "}"));
  }

  private static final class CountIntegers extends Combine.CombineFn<Number, Long, Long> {
    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long addInput(Long count, Number value) {
      return count + (value instanceof Integer ? 1 : 0);
    }

    @Override
    public Long mergeAccumulators(Iterable<Long> counts) {
      long all = 0;
      for (long count : counts) {
        all += count;
      }
      return all;
    }

    @Override
    public Long extractOutput(Long count) {
      return count;
    }
  }
}
