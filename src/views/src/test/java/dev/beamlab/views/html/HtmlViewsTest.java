package dev.beamlab.views.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Description;
import dev.beamlab.views.Picture;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Profile;
import dev.beamlab.views.Prose;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import dev.beamlab.views.Timeline;
import dev.beamlab.views.View;
import dev.beamlab.views.Watch;
import java.io.StringReader;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class HtmlViewsTest {
  /** Markup, then a control character and half a surrogate pair, which XML cannot hold. */
  private static final String RAW = "\"><b>&" + (char) 1 + (char) 0xd800;

  private static String body(View view) {
    return HtmlViews.render(view).replaceAll("<(style|script)>.*?</\\1>", "");
  }

  private static StepGraph graph(boolean open) {
    Box part = new Box(3, "Part", RAW, "", false, List.of());
    return new StepGraph(
        List.of(
            new Box(0, RAW, RAW, RAW, false, List.of()),
            new Box(1, "Side", "Long", "", false, List.of()),
            new Box(2, "Whole", RAW, "", open, List.of(part))),
        List.of(new Edge(0, 3, RAW, false), new Edge(1, 3, "Long", true)));
  }

  static Stream<View> everyView() {
    Cell cell = Cell.of(RAW);
    Preview table =
        new Preview(
            List.of(new Preview.Column(RAW, RAW)),
            List.of(List.of(cell), List.of(Cell.of(RAW.repeat(20)))),
            false);
    List<Chart.Bar> bars = List.of(new Chart.Bar(RAW, 1));
    Axis axis = new Axis(RAW, 0, 1, false);
    Chart.Series series = new Chart.Series(RAW, List.of(new Chart.Point(0, 1, 0, 1)));
    Timeline.Mark mark = new Timeline.Mark(Timeline.Kind.ELEMENT, 0, 0, RAW);
    return Stream.of(
        table,
        new Watch(table, List.of(RAW)),
        new Prose(RAW),
        new Profile(RAW, table, table, table),
        new Description(
            List.of(new Description.Fact(RAW, RAW)),
            List.of(new Description.Statistics(RAW, RAW, 1, 0, 1, true, cell, cell, cell, bars))),
        graph(true),
        new Chart.Bars(RAW, bars, RAW),
        new Chart.Histogram(RAW, axis, bars, RAW),
        new Chart.Plot(RAW, true, axis, axis, List.of(series), RAW),
        new Timeline(
            RAW,
            axis,
            List.of(0L),
            List.of(new Timeline.Row(RAW, 0, List.of(mark), RAW)),
            List.of(RAW)));
  }

  @ParameterizedTest(name = "view {index}")
  @MethodSource("everyView")
  void markupInDataStaysText(View view) throws Exception {
    assertStaysText(body(view));
    if (view instanceof Picture picture) {
      assertStaysText(HtmlViews.svg(picture));
    }
  }

  private static void assertStaysText(String markup) throws Exception {
    Document parsed =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(markup)));
    assertThat(parsed.getElementsByTagName("b").getLength()).isZero();
    assertThat(parsed.getDocumentElement().getTextContent()).contains("\"><b>&\\u0001");
  }

  @Test
  void aTableHasTypesNullsAndItsSize() {
    Preview table =
        new Preview(
            List.of(new Preview.Column("n", "Long")),
            List.of(List.of(Cell.of(7L)), List.of(Cell.of(null))),
            true);
    assertThat(body(table))
        .isEqualTo(
            """
            <div class="beamlab tex2jax_ignore mathjax_ignore"><div class="bl-table"><table>\
            <thead><tr><th class="bl-number">n <small>Long</small></th></tr></thead><tbody>\
            <tr><td class="bl-number">7</td></tr>\
            <tr><td class="bl-null bl-number"><i>null</i></td></tr></tbody></table></div>\
            <div class="bl-note">First 2 rows × 1 column; there are more.</div></div>\
            """);
  }

  @Test
  void anEmptyTableKeepsItsHeadings() {
    assertThat(body(Preview.of(List.of("key"), List.of())))
        .contains("<th>key</th></tr></thead><tbody></tbody>", "0 rows × 1 column");
  }

  @Test
  void aTableTooLargeForABrowserSaysWhereItStops() {
    List<Cell> row = Collections.nCopies(100, Cell.of(1));
    Preview table = Preview.of(Collections.nCopies(100, "n"), Collections.nCopies(600, row));
    assertThat(body(table)).contains("First 500 rows × 100 columns, as many as a page can hold.");
  }

  @Test
  void compositesOpenWithNoScriptAndSideInputsAreDashed() {
    assertThat(body(graph(false)))
        .contains("<details class=\"bl-step bl-composite\" data-step=\"Whole\" style=")
        .contains("data-step=\"Whole/Part\"", "bl-side bl-arrow");
    assertThat(body(graph(true))).contains("data-step=\"Whole\" open=\"open\"");
    assertThat(HtmlViews.svg(graph(false))).contains("stroke-dasharray").doesNotContain(">Part<");
    assertThat(HtmlViews.svg(graph(true))).contains(">Part<");
  }

  @Test
  void everyStyleRuleIsConfinedToTheOutput() {
    Stream<String> rules =
        Pattern.compile("<style>(.*?)</style>")
            .matcher(HtmlViews.render(graph(false)))
            .results()
            .flatMap(sheet -> Pattern.compile("}").splitAsStream(sheet.group(1)));
    assertThat(rules).isNotEmpty().allMatch(rule -> rule.matches("(div)?\\.beamlab[ >{].*"));
  }

  @Test
  void progressHasAValueOnlyWhenTheEndIsKnown() {
    assertThat(HtmlViews.progress(Duration.ofSeconds(2), 3000, OptionalDouble.of(0.25)))
        .contains("value=\"25\"", "3,000 elements read, 1,500/s, 2 s");
    assertThat(HtmlViews.progress(Duration.ZERO, 0, OptionalDouble.empty()))
        .doesNotContain("value=");
  }
}
