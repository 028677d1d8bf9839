package dev.beamlab.engine.runtime;

import java.util.List;
import org.apache.beam.runners.core.metrics.MetricsContainerStepMap;
import org.apache.beam.sdk.metrics.MetricResults;

/** Sums what the workers have counted. While they run, the figures may lag a little. */
public final class Counts {
  private final Plan plan;
  private final List<Worker> workers;

  Counts(Plan plan, List<Worker> workers) {
    this.plan = plan;
    this.workers = workers;
  }

  public long received(Step step) {
    long total = 0;
    for (Worker worker : workers) {
      Operator operator = worker.operators[step.id];
      total += operator == null ? 0 : operator.received;
    }
    return total;
  }

  public long emitted(Step step) {
    long total = 0;
    for (Worker worker : workers) {
      for (Edge edge : step.outputs) {
        Output output = worker.outputs[edge.id];
        total += output == null ? 0 : output.count;
      }
    }
    return total;
  }

  public long read() {
    long total = 0;
    for (Step step : plan.steps()) {
      total += step.inputs.isEmpty() ? emitted(step) : 0;
    }
    return total;
  }

  public long nanos(Step step) {
    long total = 0;
    for (Worker worker : workers) {
      total += worker.nanos[step.id];
    }
    return total;
  }

  public MetricResults metrics() {
    MetricsContainerStepMap total = new MetricsContainerStepMap();
    for (Worker worker : workers) {
      worker.metrics.addTo(total);
    }
    // No bundle is ever retried, so what was attempted is what was committed.
    return MetricsContainerStepMap.asMetricResults(total, total);
  }
}
