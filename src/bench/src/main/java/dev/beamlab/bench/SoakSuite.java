package dev.beamlab.bench;

import dev.beamlab.engine.FusedResult;
import dev.beamlab.engine.FusedRunner;
import java.util.Locale;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;

/** Keeps a stream running for ten minutes, and compares its heap early and late. */
final class SoakSuite implements Suite {
  private static final int MINUTES = 10;
  private static final int EVENTS_PER_SECOND = 10_000;

  @Override
  public void run(Track track) {
    track.race("Ten minutes of windows, sessions, triggers and state, 10,000 events a second");
    Pipeline pipeline = Runner.FUSED.newPipeline();
    PCollection<KV<String, Long>> events =
        pipeline.apply(Read.from(new Events(Long.MAX_VALUE, EVENTS_PER_SECOND)));
    for (StreamJob job : StreamJob.values()) {
      PCollection<?> unused = job.apply(events);
    }
    events
        .apply(
            "Early and late",
            Window.<KV<String, Long>>into(FixedWindows.of(Duration.standardMinutes(1)))
                .triggering(
                    AfterWatermark.pastEndOfWindow()
                        .withEarlyFirings(AfterPane.elementCountAtLeast(20))
                        .withLateFirings(AfterPane.elementCountAtLeast(1)))
                .withAllowedLateness(Duration.standardSeconds(10))
                .accumulatingFiredPanes())
        .apply(GroupByKey.create());
    FusedResult result = FusedRunner.create().start(pipeline);
    long[] heap = new long[MINUTES];
    for (int minute = 0; minute < MINUTES; minute++) {
      if (result.waitUntilFinish(Duration.millis(track.inputs().scaled(60_000))) != null) {
        throw new IllegalStateException("The stream ended early");
      }
      System.gc();
      heap[minute] = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      System.err.printf(
          Locale.ROOT,
          "  minute %2d: %,10d events, heap %.1f MB%n",
          minute + 1,
          result.progress().elementsRead(),
          heap[minute] / 1e6);
    }
    result.cancel();
    track
        .report()
        .atMost(
            "Heap in the last two minutes over the first two",
            (double) (heap[MINUTES - 1] + heap[MINUTES - 2]) / (heap[0] + heap[1]),
            1.2);
  }
}
