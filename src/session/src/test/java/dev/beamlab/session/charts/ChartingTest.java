package dev.beamlab.session.charts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.views.Chart;
import dev.beamlab.views.Chart.Bar;
import dev.beamlab.views.Prose;
import dev.beamlab.views.View;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValues;
import org.junit.jupiter.api.Test;

class ChartingTest {
  record Price(String shop, LocalDate day, double price) {}

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static View chart(Stream<?> values, String... words) {
    Charting<Object> charting = new Charting(VoidCoder.of(), List.of(words));
    values.forEach(value -> charting.accept(WindowedValues.valueInGlobalWindow(value)));
    return charting.view();
  }

  private static Stream<Price> prices() {
    return IntStream.range(0, 6)
        .mapToObj(i -> new Price("shop" + i % 2, LocalDate.of(2027, 1, 1 + i / 2), i));
  }

  @Test
  void theDataChoosesTheChart() {
    assertThat(chart(Stream.of("owl", "finch", "owl")))
        .isEqualTo(
            new Chart.Bars("count by value", List.of(new Bar("owl", 2), new Bar("finch", 1)), ""));
    assertThat(chart(Stream.of(KV.of(5, 9L), KV.of(3, 1L))))
        .isEqualTo(new Chart.Bars("value by key", List.of(new Bar("3", 1), new Bar("5", 9)), ""));
    assertThat(((Chart.Histogram) chart(Stream.of(1, 3, 3))).bars())
        .containsExactly(new Bar("1", 1), new Bar("2", 0), new Bar("3", 2));
    assertThat(((Chart.Plot) chart(Stream.of(KV.of(0.5, 1), KV.of(1.5, 2)))).joined()).isFalse();
    Chart.Plot lines = (Chart.Plot) chart(prices());
    assertThat(lines.title()).isEqualTo("price by day");
    assertThat(lines.series().get(1).points())
        .extracting(Chart.Point::y)
        .containsExactly(1.0, 3.0, 5.0);
  }

  @Test
  void namedColumnsAreUsedOrRefusedByName() {
    assertThat(chart(prices(), "shop", "price"))
        .isEqualTo(
            new Chart.Bars(
                "sum of price by shop", List.of(new Bar("shop1", 9), new Bar("shop0", 6)), ""));
    assertThatThrownBy(() -> chart(prices(), "cost"))
        .hasMessageContaining("The columns are shop, day, price.");
    assertThatThrownBy(() -> chart(prices(), "line", "day", "shop"))
        .hasMessageContaining("\"shop\" does not hold numbers");
  }

  @Test
  void whatCannotBeDrawnIsCounted() {
    assertThat(chart(Stream.of())).isEqualTo(new Prose("Nothing to chart: there are no elements."));
    assertThat(((Chart) chart(Stream.of(1.0, null, Double.NaN))).note())
        .isEqualTo("Left out 2 elements with no finite value.");
  }

  @Test
  void aValueOnAnEdgeCountsInTheBinThatStartsThere() {
    Chart.Histogram tenths =
        (Chart.Histogram) chart(IntStream.range(0, 10).mapToObj(i -> i / 10.0));
    assertThat(tenths.bars())
        .hasSize(10)
        .allMatch(bar -> bar.value() == 1)
        .contains(new Bar("0.3 to 0.4", 1));
  }

  @Test
  void binsFromSeveralThreadsCountExactlyAtAnyScale() {
    Random random = new Random(5);
    for (int trial = 0; trial < 50; trial++) {
      double scale = Math.pow(10, random.nextInt(60) - 30);
      double[] values = random.doubles(500).map(u -> (u - 0.3) * scale).toArray();
      Bins narrow = new Bins(false);
      Bins wide = new Bins(false);
      for (double value : values) {
        (Math.abs(value) < scale / 100 ? narrow : wide).add(value, 0);
      }
      narrow.add(wide);
      Chart.Histogram histogram = narrow.histogram("x", 20, "");
      long[] expected = new long[histogram.bars().size()];
      for (double value : values) {
        expected[(int) (histogram.axis().fraction(value) * expected.length)]++;
      }
      assertThat(histogram.bars().stream().mapToLong(bar -> (long) bar.value()).toArray())
          .isEqualTo(expected);
    }
  }

  @Test
  void aLargePlotIsReducedAndKeepsItsOutlier() {
    for (String kind : List.of("line", "scatter")) {
      Stream<?> values =
          IntStream.range(0, 50_000).parallel().mapToObj(i -> KV.of(i, i == 777 ? 1000 : i % 7));
      Chart.Plot plot = (Chart.Plot) chart(values, kind);
      assertThat(plot.series().get(0).points()).hasSizeBetween(400, 2100);
      assertThat(plot.y().max()).isEqualTo(1000);
      assertThat(plot.note()).contains("points for 50,000 elements");
    }
  }
}
