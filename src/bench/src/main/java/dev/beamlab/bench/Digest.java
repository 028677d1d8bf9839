package dev.beamlab.bench;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** An order-free digest of what a pipeline in this JVM emits, for comparing runners' answers. */
final class Digest<T> extends DoFn<T, Void> {
  private static final long serialVersionUID = 1;
  private static final LongAdder COUNT = new LongAdder();
  private static final LongAdder SUM = new LongAdder();

  private long count;
  private long sum;

  /** Runs the collection's pipeline. */
  static <T> List<Long> of(PCollection<T> result) {
    result.apply(ParDo.of(new Digest<>())).getPipeline().run().waitUntilFinish();
    return List.of(COUNT.sumThenReset(), SUM.sumThenReset());
  }

  static List<Long> of(Stream<?> elements) {
    LongSummaryStatistics hashes = elements.mapToLong(Digest::hash).summaryStatistics();
    return List.of(hashes.getCount(), hashes.getSum());
  }

  private static long hash(Object element) {
    long hash = element instanceof Row row ? row.getValues().hashCode() : element.hashCode();
    hash *= 0x9E3779B97F4A7C15L;
    return hash ^ (hash >>> 29);
  }

  @ProcessElement
  public void process(@Element T element) {
    count++;
    sum += hash(element);
  }

  @FinishBundle
  public void report() {
    COUNT.add(count);
    SUM.add(sum);
    count = 0;
    sum = 0;
  }
}
