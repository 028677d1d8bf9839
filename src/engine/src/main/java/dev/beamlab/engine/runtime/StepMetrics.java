package dev.beamlab.engine.runtime;

import org.apache.beam.runners.core.metrics.MetricsContainerStepMap;
import org.apache.beam.sdk.metrics.BoundedTrie;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Distribution;
import org.apache.beam.sdk.metrics.Gauge;
import org.apache.beam.sdk.metrics.Histogram;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.MetricsContainer;
import org.apache.beam.sdk.metrics.StringSet;
import org.apache.beam.sdk.util.HistogramData;
import org.jspecify.annotations.Nullable;

/** Files one worker's metric updates under whichever fused step is running. */
@SuppressWarnings("serial") // Serializable only by inheritance.
final class StepMetrics implements MetricsContainer {
  private final Worker worker;
  private volatile @Nullable MetricsContainerStepMap byStep;

  // A source may count every element, and Beam looks the counter up anew each time.
  private int latestStep;
  private @Nullable MetricsContainer latest;
  private @Nullable Counter latestCounter;

  StepMetrics(Worker worker) {
    this.worker = worker;
  }

  private MetricsContainer current() {
    MetricsContainer container = latest;
    if (container == null || latestStep != worker.currentStep()) {
      MetricsContainerStepMap steps = byStep;
      if (steps == null) {
        steps = new MetricsContainerStepMap();
        byStep = steps;
      }
      container = steps.getContainer(worker.currentStepName());
      latest = container;
      latestStep = worker.currentStep();
      latestCounter = null;
    }
    return container;
  }

  void addTo(MetricsContainerStepMap total) {
    MetricsContainerStepMap steps = byStep;
    if (steps != null) {
      total.updateAll(steps);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public Counter getCounter(MetricName name) {
    MetricsContainer container = current();
    Counter counter = latestCounter;
    if (counter == null || counter.getName() != name) {
      counter = container.getCounter(name);
      latestCounter = counter;
    }
    return counter;
  }

  @Override
  public Distribution getDistribution(MetricName name) {
    return current().getDistribution(name);
  }

  @Override
  public Gauge getGauge(MetricName name) {
    return current().getGauge(name);
  }

  @Override
  public StringSet getStringSet(MetricName name) {
    return current().getStringSet(name);
  }

  @Override
  public BoundedTrie getBoundedTrie(MetricName name) {
    return current().getBoundedTrie(name);
  }

  @Override
  public Histogram getHistogram(MetricName name, HistogramData.BucketType buckets) {
    return current().getHistogram(name, buckets);
  }
}
