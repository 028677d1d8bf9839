package dev.beamlab.views.text;

import dev.beamlab.views.Cell;
import dev.beamlab.views.Chart;
import dev.beamlab.views.Description;
import dev.beamlab.views.JobReport;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Profile;
import dev.beamlab.views.Prose;
import dev.beamlab.views.StepGraph;
import dev.beamlab.views.Timeline;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.View;
import dev.beamlab.views.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** The plain-text form of every view. */
public final class TextViews {
  private TextViews() {}

  /** Whole lines, with tables and graphs fitted to {@code width} columns. */
  public static String render(View view, int width) {
    List<String> lines = new ArrayList<>();
    if (view instanceof Preview preview) {
      lines.addAll(TextTable.lines(preview, width));
      String rows = Text.count(preview.rows().size(), "row");
      lines.add(preview.truncated() ? "First " + rows + "; there are more." : rows);
    } else if (view instanceof Description description) {
      addFacts(lines, description.facts());
      addTable(lines, withHistograms(description), width);
    } else if (view instanceof JobReport job) {
      addFacts(lines, job.facts());
      addFacts(lines, List.of(new Description.Fact("console", job.link())));
      job.messages().forEach(message -> lines.add(Text.cut("  " + Text.safe(message), width)));
    } else if (view instanceof Profile profile) {
      lines.add(profile.summary());
      for (Preview table : List.of(profile.steps(), profile.hotKeys(), profile.metrics())) {
        addTable(lines, table, width);
      }
    } else if (view instanceof StepGraph graph) {
      lines.addAll(TextGraph.lines(graph, width));
    } else if (view instanceof Watch watch) {
      lines.addAll(TextTable.lines(watch.table(), width));
      watch.notes().forEach(note -> lines.addAll(Text.wrap(Text.safe(note), width)));
    } else if (view instanceof Chart chart) {
      lines.addAll(TextChart.lines(chart, width));
    } else if (view instanceof Timeline timeline) {
      lines.addAll(TextTimeline.lines(timeline, width));
    } else if (view instanceof Verdict verdict) {
      lines.addAll(Text.wrap(verdict.summary(), width));
      addTable(lines, verdict.differences(), width);
    } else if (view instanceof Prose prose) {
      lines.add(Text.safeLines(prose.text().stripTrailing()));
    }
    return String.join("\n", lines) + "\n";
  }

  /** One line on work under way. */
  public static String progress(Duration elapsed, long elements, OptionalDouble fraction) {
    return String.format(
        Locale.ROOT,
        "%s%,d elements read, %,d/s, %d s",
        fraction.isEmpty() ? "" : Math.round(100 * fraction.getAsDouble()) + "%  ",
        elements,
        elements * 1000 / Math.max(1, elapsed.toMillis()),
        elapsed.toSeconds());
  }

  private static Preview withHistograms(Description description) {
    Preview table = description.table();
    if (!description.hasHistograms()) {
      return table;
    }
    List<Preview.Column> columns = new ArrayList<>(table.columns());
    columns.add(new Preview.Column("histogram", ""));
    List<List<Cell>> rows = new ArrayList<>();
    for (Description.Statistics statistics : description.columns()) {
      List<Cell> row = new ArrayList<>(table.rows().get(rows.size()));
      row.add(Cell.of(TextChart.spark(statistics.histogram())));
      rows.add(row);
    }
    return new Preview(columns, rows, false);
  }

  private static void addFacts(List<String> lines, List<Description.Fact> facts) {
    facts.forEach(fact -> lines.add(Text.padRight(fact.name(), 11) + Text.safe(fact.value())));
  }

  private static void addTable(List<String> lines, Preview table, int width) {
    if (!table.rows().isEmpty()) {
      lines.add("");
      lines.addAll(TextTable.lines(table, width));
    }
  }
}
