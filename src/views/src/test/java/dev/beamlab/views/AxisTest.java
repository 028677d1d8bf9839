package dev.beamlab.views;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AxisTest {
  private static List<String> labels(Axis axis) {
    return axis.ticks(5).stream().map(Axis.Tick::label).toList();
  }

  private static List<String> times(String from, String to) {
    double min = (double) Instant.parse(from + ":00Z").toEpochMilli();
    return labels(new Axis("", min, (double) Instant.parse(to + ":00Z").toEpochMilli(), true));
  }

  @Test
  void numbersTickAtRoundValues() {
    assertThat(labels(new Axis("", -0.1, 0.3, false)))
        .containsExactly("-0.1", "0", "0.1", "0.2", "0.3");
    assertThat(labels(new Axis("", 1, 45_000, false)))
        .containsExactly("10,000", "20,000", "30,000", "40,000");
  }

  @Test
  void timesTickByTheClockAndTheCalendar() {
    assertThat(times("2027-01-03T12:00", "2027-01-03T12:20"))
        .containsExactly("12:00", "12:05", "12:10", "12:15", "12:20");
    assertThat(times("2027-01-03T12:00", "2027-01-06T12:00"))
        .containsExactly("2027-01-04", "2027-01-05", "2027-01-06");
    assertThat(times("2027-01-03T12:00", "2027-12-06T12:00"))
        .containsExactly("2027-04", "2027-07", "2027-10");
    assertThat(times("1960-01-03T12:00", "2027-12-06T12:00"))
        .containsExactly("1980", "2000", "2020");
  }

  @Test
  void oneValueAndTheWidestRangeStillMakeAnAxis() {
    assertThat(Axis.around("", 0, 0, false).fraction(0)).isEqualTo(0.5);
    Axis widest = Axis.around("", -Double.MAX_VALUE, Double.MAX_VALUE, false);
    assertThat(widest.fraction(0)).isEqualTo(0.5);
    assertThat(labels(widest)).containsExactly("-1E+308", "0", "1E+308");
  }
}
