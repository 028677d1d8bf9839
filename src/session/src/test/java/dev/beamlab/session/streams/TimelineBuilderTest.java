package dev.beamlab.session.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.views.Timeline;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;

class TimelineBuilderTest {
  private final TimelineBuilder chronicle =
      new TimelineBuilder(WindowingStrategy.globalDefault(), true);

  private void arrive(long time, long windowStart) {
    IntervalWindow window =
        new IntervalWindow(
            Instant.ofEpochMilli(windowStart), Instant.ofEpochMilli(windowStart + 2000));
    chronicle.input(
        WindowedValues.of("owl", Instant.ofEpochMilli(time), window, PaneInfo.NO_FIRING));
  }

  private List<Timeline.Row> rows() {
    return chronicle.timeline("", List.of()).orElseThrow().rows();
  }

  @Test
  void anElementInTwoWindowsIsDrawnOnceUnlessOneDropsIt() {
    arrive(1500, 0);
    arrive(1500, 1000);
    chronicle.time(Instant.ofEpochMilli(2000), Instant.ofEpochMilli(0));
    arrive(1500, 0);
    arrive(1500, 1000);
    assertThat(rows())
        .extracting(Timeline.Row::caption)
        .containsExactly(
            "owl at 00:00:01.5",
            "watermark to 00:00:02",
            "dropped: owl at 00:00:01.5",
            "owl at 00:00:01.5");
  }

  @Test
  void aBusyStreamBecomesAFewRowsThatAddUp() {
    for (int i = 0; i < 100_000; i++) {
      chronicle.clock(Instant.ofEpochMilli(i));
      arrive(i, i / 2000 * 2000L);
    }
    assertThat(rows()).hasSize(24).allMatch(row -> row.marks().size() < 10);
    assertThat(
            rows().stream()
                .mapToLong(row -> Long.parseLong(row.caption().replaceAll("\\D", "")))
                .sum())
        .isEqualTo(100_000);
  }
}
