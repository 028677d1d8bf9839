package dev.beamlab.bench;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/** An order-free digest of what a pipeline in this JVM emits, for comparing runners' answers. */
final class Digest<T> extends DoFn<T, Void> {
  private static final long serialVersionUID = 1;
  private static final LongAdder COUNT = new LongAdder();
  private static final LongAdder SUM = new LongAdder();

  /** Runs the pipeline that {@code build} makes, and returns the digest of its result. */
  static <T> List<Long> of(PipelineOptions options, Function<Pipeline, PCollection<T>> build) {
    Pipeline pipeline = Pipeline.create(options);
    build.apply(pipeline).apply(ParDo.of(new Digest<>()));
    take();
    pipeline.run().waitUntilFinish();
    return take();
  }

  static List<Long> of(Map<?, ?> entries) {
    take();
    entries.forEach((key, value) -> add(KV.of(key, value)));
    return take();
  }

  private static List<Long> take() {
    return List.of(COUNT.sumThenReset(), SUM.sumThenReset());
  }

  private static void add(Object element) {
    long hash = element.hashCode() * 0x9E3779B97F4A7C15L;
    COUNT.increment();
    SUM.add(hash ^ (hash >>> 29));
  }

  @ProcessElement
  public void process(@Element T element) {
    add(element);
  }
}
