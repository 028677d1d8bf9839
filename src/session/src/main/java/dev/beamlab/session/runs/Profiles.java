package dev.beamlab.session.runs;

import dev.beamlab.bridge.Hierarchy;
import dev.beamlab.code.Holders;
import dev.beamlab.engine.StepProfile;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.steps.Step;
import dev.beamlab.views.Cell;
import dev.beamlab.views.Preview;
import dev.beamlab.views.Profile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.sdk.metrics.DistributionResult;
import org.apache.beam.sdk.metrics.MetricQueryResults;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.runners.TransformHierarchy.Node;
import org.apache.beam.sdk.values.PCollection;

/** Sums the engine's figures for primitives into figures for the user's own steps. */
record Profiles(Runs.Outcome outcome) {
  private static final int HOT_KEYS = 5;

  Profile view() {
    Map<Step, List<StepProfile>> byStep = new LinkedHashMap<>();
    outcome.steps().forEach(step -> byStep.put(step, new ArrayList<>()));
    long total = 0;
    for (StepProfile part : outcome.result().profile()) {
      List<StepProfile> parts =
          Explainer.enclosing(outcome.steps(), part.step()).map(byStep::get).orElse(null);
      if (parts != null) {
        parts.add(part);
        total += part.time().toNanos();
      }
    }
    List<List<Cell>> steps = new ArrayList<>();
    List<List<Cell>> hotKeys = new ArrayList<>();
    for (Map.Entry<Step, List<StepProfile>> entry : byStep.entrySet()) {
      steps.add(row(entry.getKey(), entry.getValue(), total));
      hotKeys.addAll(hotKeys(entry.getKey(), entry.getValue()));
    }
    return new Profile(
        String.format(
            Locale.ROOT,
            "Ran in %,d ms. A step's time is its own, summed over all threads.",
            outcome.time().toMillis()),
        Preview.of(List.of("step", "in", "out", "ms", "share"), steps),
        Preview.of(List.of("step", "hot key", "elements", "share"), hotKeys),
        Preview.of(List.of("step", "metric", "value"), metrics()));
  }

  private static List<Cell> row(Step step, List<StepProfile> parts, long totalNanos) {
    long nanos = parts.stream().mapToLong(part -> part.time().toNanos()).sum();
    Collection<PCollection<?>> inputs = step.node().getInputs().values();
    long in = 0;
    long out = 0;
    for (StepProfile part : parts) {
      for (Node node : Hierarchy.flatten(step.node())) {
        if (node.getFullName().equals(part.step())) {
          boolean first = !inputs.isEmpty() && inputs.containsAll(node.getInputs().values());
          boolean last = node.getOutputs().values().stream().anyMatch(step.outputs()::contains);
          in += first ? part.elementsIn() : 0;
          out += last ? part.elementsOut() : 0;
        }
      }
    }
    step.profile(String.format(Locale.ROOT, "%,d out, %,.1f ms", out, nanos / 1e6));
    return List.of(
        Cell.of(step.name()),
        inputs.isEmpty() ? Cell.BLANK : Cell.figure("%,d", in),
        Cell.figure("%,d", out),
        Cell.figure("%,.1f", nanos / 1e6),
        Cell.figure("%.0f%%", 100.0 * nanos / Math.max(1, totalNanos)));
  }

  /** A key that only Beam made, as a global combine does, says nothing. */
  private static List<List<Cell>> hotKeys(Step step, List<StepProfile> parts) {
    return parts.stream()
        .filter(part -> part.hotKeys().stream().anyMatch(key -> key.key() != null))
        .limit(1)
        .flatMap(part -> part.hotKeys().stream().limit(HOT_KEYS).map(key -> row(step, part, key)))
        .toList();
  }

  private static List<Cell> row(Step step, StepProfile part, StepProfile.HotKey key) {
    return List.of(
        Cell.of(step.name()),
        Cell.of(key.key()),
        Cell.figure("%,d", key.elements()),
        Cell.figure("%.1f%%", 100.0 * key.elements() / Math.max(1, part.elementsIn())));
  }

  private List<List<Cell>> metrics() {
    MetricQueryResults all = outcome.result().metrics().allMetrics();
    List<List<Cell>> rows = new ArrayList<>();
    add(rows, all.getCounters(), count -> String.format(Locale.ROOT, "%,d", count));
    add(rows, all.getDistributions(), Profiles::summary);
    add(rows, all.getGauges(), gauge -> String.format(Locale.ROOT, "%,d", gauge.getValue()));
    add(rows, all.getStringSets(), set -> set.getStringSet().stream().sorted().toList());
    rows.sort(Comparator.comparing(List::toString));
    return rows;
  }

  private static String summary(DistributionResult d) {
    return String.format(
        Locale.ROOT,
        "count %,d, min %,d, mean %,.1f, max %,d",
        d.getCount(),
        d.getMin(),
        d.getMean(),
        d.getMax());
  }

  private <T> void add(
      List<List<Cell>> rows, Iterable<MetricResult<T>> metrics, Function<T, Object> value) {
    for (MetricResult<T> metric : metrics) {
      String namespace = metric.getName().getNamespace();
      if (!namespace.startsWith("org.apache.beam") && !namespace.equals("lineage")) {
        String where = String.valueOf(metric.getKey().stepName());
        rows.add(
            List.of(
                Cell.of(Explainer.enclosing(outcome.steps(), where).map(Step::name).orElse(where)),
                Cell.of(Holders.userNames(namespace) + "." + metric.getName().getName()),
                Cell.of(value.apply(metric.getAttempted()))));
      }
    }
  }
}
