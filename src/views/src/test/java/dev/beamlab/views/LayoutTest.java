package dev.beamlab.views;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.VoidCoder;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;

class LayoutTest {
  record Bird(String name, Optional<Integer> rings, List<String> tags) {}

  private static Preview preview(WindowedValue<?> element) {
    return new Layout(VoidCoder.of()).preview(List.of(element), false);
  }

  private static IntervalWindow window(String start, String end) {
    return new IntervalWindow(Instant.parse(start + "Z"), Instant.parse(end + "Z"));
  }

  @Test
  void aPairOfARecordSpreadsOverTypedColumnsWithNoTimeColumns() {
    Bird owl = new Bird("owl", Optional.empty(), List.of("a"));
    Preview table = preview(WindowedValues.valueInGlobalWindow(KV.of(1, owl)));
    assertThat(table.columns())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly("key:Integer", "value.name:String", "value.rings:", "value.tags:List");
    assertThat(table.rows().get(0))
        .containsExactly(
            new Cell("1", Cell.Kind.NUMBER),
            new Cell("owl", Cell.Kind.TEXT),
            new Cell("null", Cell.Kind.NULL),
            new Cell("[\"a\"]", Cell.Kind.NESTED));
  }

  @Test
  void aLatePaneShowsItsTimestampWindowAndPane() {
    IntervalWindow window = window("2027-01-03T12:00:00", "2027-01-03T12:01:00");
    PaneInfo late = PaneInfo.createPane(false, false, PaneInfo.Timing.LATE, 2, 1);
    assertThat(preview(WindowedValues.of("owl", window.start(), window, late)).rows().get(0))
        .extracting(Cell::text)
        .containsExactly(
            "owl", "2027-01-03T12:00:00.000Z", "[2027-01-03T12:00:00..12:01:00)", "LATE #2");
  }

  @Test
  void aWindowKeepsMillisecondsAndASecondDateThatMatter() {
    assertThat(Times.window(window("2027-01-03T23:59:59.250", "2027-01-04T00:00:00")))
        .isEqualTo("[2027-01-03T23:59:59.25..2027-01-04T00:00:00)");
  }

  @Test
  void hugeAndCircularValuesGiveBoundedText() {
    List<Object> circle = new ArrayList<>();
    circle.add(Map.of("again", circle));
    assertThat(Values.text(circle)).isEqualTo("[{\"again\": ...}]");
    Iterable<Integer> endless = () -> Stream.iterate(0, n -> n + 1).iterator();
    assertThat(Values.text(endless)).startsWith("[0, 1, 2, ").endsWith("...").hasSize(1003);
    assertThat(Values.text("x".repeat(5000))).hasSize(1003);
  }
}
