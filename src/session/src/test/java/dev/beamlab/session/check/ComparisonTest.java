package dev.beamlab.session.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.library.Coders;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.html.HtmlViews;
import dev.beamlab.views.text.TextViews;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.IterableCoder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  record Bird(String name, int seen) {}

  private static final Coder<String> ANY = StringUtf8Coder.of();

  @Test
  void orderIsIgnoredAndRepeatsCount() {
    assertThat(Comparison.of(ANY, List.of("a", "b", "a"), List.of("b", "a", "a")).passed())
        .isTrue();
    Verdict verdict = Comparison.of(ANY, List.of("a", "a", "a", "b "), List.of("a", "b"));
    assertThat(TextViews.render(verdict, 80))
        .isEqualTo(
            """
            Not as expected: 1 missing, 3 unexpected, 1 correct.

            row            value
            -------------  -----
            missing        "b"
            unexpected x2  "a"
            unexpected     "b "
            """);
  }

  @Test
  void numbersCompareByValueAndFractionsToTwelveDigits() {
    assertThat(same(ANY, 2L, 2)).isTrue();
    assertThat(same(ANY, 0.1 + 0.2, 0.3)).isTrue();
    assertThat(same(ANY, Double.NaN, Float.NaN)).isTrue();
    assertThat(same(ANY, 0.3000001, 0.3)).isFalse();
    assertThat(same(ANY, Long.MAX_VALUE, Long.MAX_VALUE - 1)).isFalse();
    assertThat(same(ANY, 2, "2")).isFalse();
    assertThat(same(ANY, null, "null")).isFalse();
  }

  @Test
  void aGroupHasNoOrderAndAListHas() {
    KV<String, List<Integer>> found = KV.of("owl", List.of(1, 2));
    ExpectedRow reversed = row("owl", List.of(2, 1));
    assertThat(same(KvCoder.of(ANY, IterableCoder.of(VarIntCoder.of())), found, reversed)).isTrue();
    assertThat(same(KvCoder.of(ANY, ListCoder.of(VarIntCoder.of())), found, reversed)).isFalse();
  }

  @Test
  void recordsRowsAndColumnsCompareWithEachOther() {
    Schema swapped = Schema.builder().addInt64Field("seen").addStringField("name").build();
    Coder<Bird> coder = Coders.of(Bird.class);
    Bird owl = new Bird("owl", 2);
    assertThat(same(coder, owl, Row.withSchema(swapped).addValues(2L, "owl").build())).isTrue();
    assertThat(same(coder, owl, row("owl", 2))).isTrue();
    assertThat(same(coder, owl, row("owl"))).isFalse();
    assertThat(same(coder, owl, "owl")).isFalse();
    assertThat(same(ANY, LocalDate.of(2026, 4, 1), "2026-04-01")).isTrue();
    assertThat(same(ANY, new byte[] {1, 2}, new byte[] {1, 2})).isTrue();
  }

  @Test
  void aLargeDifferenceIsCountedInFullAndShownInPart() {
    Verdict verdict = Comparison.of(ANY, IntStream.range(0, 5000).boxed().toList(), List.of(7));
    assertThat(verdict.summary()).contains("4,999 unexpected, 1 correct", "Up to 10");
    assertThat(verdict.differences().rows()).hasSize(10);
  }

  @Test
  void markupStaysText() {
    assertThat(HtmlViews.render(Comparison.of(ANY, List.of("<img>"), List.of())))
        .contains("&lt;img&gt;", "unexpected")
        .doesNotContain("<img>");
  }

  @Test
  void aValueThatHoldsItselfIsRefused() {
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    assertThatThrownBy(() -> same(ANY, loop, 1)).hasMessageContaining("holds itself");
  }

  private static boolean same(Coder<?> coder, Object found, Object expected) {
    return Comparison.of(coder, Arrays.asList(new Object[] {found}), List.of(expected)).passed();
  }

  private static ExpectedRow row(Object... values) {
    return new ExpectedRow(List.of(values));
  }
}
