package dev.beamlab.views.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.views.Axis;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Chart.Bar;
import dev.beamlab.views.Chart.Point;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.StepGraph.Box;
import dev.beamlab.views.StepGraph.Edge;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextPicturesTest {
  private static final StepGraph GRAPH =
      new StepGraph(
          List.of(
              new Box(0, "Read", "String", "", false, List.of()),
              new Box(1, "Side", "Long", "", false, List.of()),
              new Box(
                  2,
                  "Say \"hi\" \\",
                  "Long",
                  "",
                  false,
                  List.of(new Box(3, "Map", "Long", "", false, List.of())))),
          List.of(new Edge(0, 3, "String", false), new Edge(1, 3, "Long", true)));

  @Test
  void aSideInputIsDotted() {
    assertThat(TextViews.render(GRAPH, 80))
        .isEqualTo(
            """
            o    Read        String
            |
            | o  Side        Long
            | |
            *.'  Say "hi" \\  Long
            """);
  }

  @Test
  void dotQuotesNamesAndJoinsAClosedComposite() {
    assertThat(Dot.of(GRAPH))
        .isEqualTo(
            """
            digraph pipeline {
              node [shape=box, style=rounded];
              n0 [label="Read"];
              n1 [label="Side"];
              n2 [label="Say \\"hi\\" \\\\"];
              n0 -> n2 [label="String"];
              n1 -> n2 [label="Long", style=dashed];
            }
            """);
  }

  @Test
  void negativeBarsGrowLeftOfZero() {
    List<Bar> bars = List.of(new Bar("up", 6), new Bar("no", 0), new Bar("dn", -3));
    assertThat(TextViews.render(new Chart.Bars("n by way", bars, "A note."), 18))
        .isEqualTo(
            """
            n by way
            up   6     ######
            no   0
            dn  -3  ###
            A note.
            """);
  }

  @Test
  void aLineRunsFromCornerToCornerWithinTheWidth() {
    List<Point> points = List.of(new Point(0, 0, 0, 0), new Point(10, 10, 10, 10));
    Axis axis = new Axis("x", 0, 10, false);
    Chart plot =
        new Chart.Plot("y by x", true, axis, axis, List.of(new Chart.Series("", points)), "");
    List<String> lines = TextViews.render(plot, 30).lines().toList();
    assertThat(lines).allMatch(line -> line.length() <= 30);
    assertThat(lines.get(1)).startsWith("10 +").endsWith("*").hasSize(29);
    assertThat(lines.get(16)).isEqualTo(" 0 +*");
    assertThat(lines.get(18)).isEqualTo("    0           5          10");
  }
}
