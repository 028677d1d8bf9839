package dev.beamlab.views.html;

import dev.beamlab.views.Chart;
import dev.beamlab.views.Description;
import dev.beamlab.views.JobReport;
import dev.beamlab.views.Picture;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Profile;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.Timeline;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.View;
import dev.beamlab.views.Watch;
import dev.beamlab.views.text.Text;
import dev.beamlab.views.text.TextViews;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The HTML form of every view. Each is whole in itself, takes its text colour from the page, and
 * styles nothing outside its own element.
 */
public final class HtmlViews {
  private static final int TEXT_WIDTH = 110;

  /** The last two keep MathJax from reading a pair of dollar signs in the data as a formula. */
  private static final String ROOT = "beamlab tex2jax_ignore mathjax_ignore";

  private HtmlViews() {}

  public static String render(View view) {
    Markup html = new Markup().open("div", "class", ROOT).include("style", "views.css");
    if (view instanceof Preview preview) {
      HtmlTable.draw(html, preview, List.of());
      html.element("div", footer(preview), "class", "bl-note").include("script", "table.js");
    } else if (view instanceof Description description) {
      facts(html, description.facts());
      if (!description.columns().isEmpty()) {
        List<List<Chart.Bar>> histograms =
            description.columns().stream().map(Description.Statistics::histogram).toList();
        HtmlTable.draw(
            html, description.table(), description.hasHistograms() ? histograms : List.of());
        html.include("script", "table.js");
      }
    } else if (view instanceof JobReport job) {
      facts(html, job.facts());
      html.element(
          "a", "Open the job's console", "href", job.link(), "target", "_blank", "rel", "noopener");
      html.element("pre", String.join("\n", job.messages()));
    } else if (view instanceof Watch watch) {
      HtmlTable.draw(html, watch.table(), List.of());
      if (HtmlTable.rowsDrawn(watch.table()) < watch.table().rows().size()) {
        html.element("div", footer(watch.table()), "class", "bl-note");
      }
      watch.notes().forEach(note -> html.element("div", note, "class", "bl-note"));
      html.include("script", "table.js");
    } else if (view instanceof Profile profile) {
      html.element("div", profile.summary(), "class", "bl-note");
      for (Preview table : List.of(profile.steps(), profile.hotKeys(), profile.metrics())) {
        if (!table.rows().isEmpty()) {
          HtmlTable.draw(html, table, List.of());
        }
      }
      html.include("script", "table.js");
    } else if (view instanceof Verdict verdict) {
      html.open("div", "class", "bl-verdict " + (verdict.passed() ? "bl-passed" : "bl-failed"));
      html.element("b", (verdict.passed() ? "✓ " : "✗ ") + verdict.summary());
      if (!verdict.passed()) {
        HtmlTable.draw(html, verdict.differences(), List.of());
      }
    } else if (view instanceof StepGraph graph && !graph.steps().isEmpty()) {
      picture(html, graph, () -> HtmlGraph.draw(html, graph));
    } else if (view instanceof Picture picture && !(view instanceof StepGraph)) {
      picture(html, picture, () -> drawSvg(html, picture));
    } else {
      html.element("pre", text(view));
    }
    return html.finish();
  }

  /** A view's HTML, faded, under a note that it is out of date. */
  public static String outdated(String view, String note) {
    String style = "white-space:pre-wrap;border-left:4px solid #d9822b;padding:2px 8px";
    return new Markup()
            .open("div", "class", ROOT + " bl-outdated", "style", style)
            .element("b", note)
            .finish()
        + "<div style=\"opacity:.45\">"
        + view
        + "</div>";
  }

  /** A picture as the text of an SVG file. */
  public static String svg(Picture picture) {
    Markup markup = new Markup();
    drawSvg(markup, picture);
    return markup.finish() + "\n";
  }

  /** A bar for work under way; with no fraction, one that only shows activity. */
  public static String progress(Duration elapsed, long elements, OptionalDouble fraction) {
    String done = fraction.isEmpty() ? "" : Long.toString(Math.round(100 * fraction.getAsDouble()));
    return new Markup()
        .open("div", "class", "beamlab bl-progress", "style", "white-space:pre-wrap")
        .element("progress", "", "max", 100, "value", done, "style", "width:16em;margin-right:1em")
        .text(TextViews.progress(elapsed, elements, fraction))
        .finish();
  }

  private static void drawSvg(Markup markup, Picture picture) {
    if (picture instanceof StepGraph graph) {
      SvgGraph.draw(markup, graph);
    } else if (picture instanceof Chart chart) {
      SvgChart.draw(markup, chart);
    } else if (picture instanceof Timeline timeline) {
      SvgTimeline.draw(markup, timeline);
    }
  }

  /** Draws a picture beside its text form. Only a page that takes the styles shows the picture. */
  private static void picture(Markup html, View view, Runnable drawing) {
    html.open("div", "class", "bl-picture", "style", "display:none");
    drawing.run();
    html.close().element("pre", text(view), "class", "bl-plain");
  }

  private static String text(View view) {
    return TextViews.render(view, TEXT_WIDTH).stripTrailing();
  }

  private static String footer(Preview table) {
    int drawn = HtmlTable.rowsDrawn(table);
    String size = Text.count(drawn, "row") + " × " + Text.count(table.columns().size(), "column");
    if (drawn < table.rows().size()) {
      return "First " + size + ", as many as a page can hold. take(pc, n) gives more.";
    }
    return table.truncated() ? "First " + size + "; there are more." : size;
  }

  private static void facts(Markup html, List<Description.Fact> facts) {
    html.open("dl", "class", "bl-facts");
    facts.forEach(fact -> html.element("dt", fact.name()).element("dd", fact.value()));
    html.close();
  }
}
