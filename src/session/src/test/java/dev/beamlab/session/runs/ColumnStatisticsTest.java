package dev.beamlab.session.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ColumnStatisticsTest {
  private static final List<IntFunction<Object>> KINDS =
      List.of(
          n -> n,
          n -> "bird " + n,
          LocalDate::ofEpochDay,
          n -> LocalDate.EPOCH.atStartOfDay().plusSeconds(n / 50).plusNanos(n % 50),
          n -> Instant.ofEpochSecond(n / 50, n % 50));

  private static long distinct(IntFunction<Object> kind, int different) {
    ColumnStatistics first = new ColumnStatistics();
    ColumnStatistics second = new ColumnStatistics();
    for (int i = 0; i < 3 * different; i++) {
      (i < 2 * different - 7 ? first : second).add(kind.apply(i % different));
    }
    first.add(second);
    return first.statistics("value", 3L * different).distinct();
  }

  @Test
  void distinctValuesAreCountedExactlyWhileFewAndCloselyBeyond() {
    for (IntFunction<Object> kind : KINDS) {
      assertThat(distinct(kind, 4000)).isEqualTo(4000);
      assertThat(distinct(kind, 30_000)).isCloseTo(30_000, withinPercentage(5));
    }
  }
}
