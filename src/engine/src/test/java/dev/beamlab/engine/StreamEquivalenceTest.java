package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.assertSameAsDirect;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.AfterFirst;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterProcessingTime;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Trigger;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generates scripted streams from a seed, and compares every pane with DirectRunner's. */
class StreamEquivalenceTest {
  private static final Coder<KV<String, Long>> PAIRS =
      KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of());

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesDirectRunnersPanes(int seed) {
    Random random = new Random(seed * 7919L);
    Pipeline p = Pipeline.create();
    // A pane is late once its step's output watermark, which all keys share, has passed its window.
    // With several threads DirectRunner may move that between two keys' timers, and so call a pane
    // late or, if it is empty, leave it out. With one, as on FusedRunner, all due timers see the
    // same watermark.
    p.getOptions().as(DirectOptions.class).setTargetParallelism(1);
    TestStream<KV<String, Long>> script = script(random);
    PCollection<KV<String, Long>> events = p.apply(script);

    PCollection<KV<String, Long>> windowed = events.apply("Trigger", windowing(random));
    PCollection<?> sums = windowed.apply(Sum.longsPerKey());
    PCollection<?> groups =
        windowed
            .apply(GroupByKey.create())
            .apply(
                MapElements.into(strings())
                    .via(
                        group -> {
                          List<Long> values = new ArrayList<>();
                          group.getValue().forEach(values::add);
                          Collections.sort(values);
                          return group.getKey() + values;
                        }));
    PCollection<?> stateful =
        events
            .apply(
                "Expire",
                Window.<KV<String, Long>>into(
                        FixedWindows.of(Duration.millis(20 + random.nextInt(60))))
                    .withAllowedLateness(Duration.millis(random.nextInt(3) * 15L))
                    .discardingFiredPanes())
            .apply(ParDo.of(new Batcher()));

    List<String> panes =
        assertSameAsDirect(
            FusedRunner.create().withParallelism(1 + random.nextInt(3)),
            p,
            List.of(sums, groups, stateful),
            List.of(windowed.getWindowingStrategy(), script.getEvents()));
    assertThat(panes).isNotEmpty();
  }

  private static TestStream<KV<String, Long>> script(Random random) {
    TestStream.Builder<KV<String, Long>> script =
        TestStream.create(PAIRS).addElements(event(random, 50));
    int watermark = 0;
    for (int i = 5 + random.nextInt(20); i > 0; i--) {
      switch (random.nextInt(5)) {
        case 0 -> {
          watermark += 1 + random.nextInt(50);
          script = script.advanceWatermarkTo(Instant.ofEpochMilli(watermark));
        }
        case 1 -> script = script.advanceProcessingTime(Duration.millis(1 + random.nextInt(30)));
        case 2 -> script = script.addElements(event(random, watermark), event(random, watermark));
        default -> script = script.addElements(event(random, watermark));
      }
    }
    return script.advanceWatermarkToInfinity();
  }

  /** About half are behind the watermark. */
  private static TimestampedValue<KV<String, Long>> event(Random random, int watermark) {
    return TimestampedValue.of(
        KV.of("k" + random.nextInt(3), (long) random.nextInt(100)),
        Instant.ofEpochMilli(Math.max(0, watermark - 50 + random.nextInt(100))));
  }

  private static Window<KV<String, Long>> windowing(Random random) {
    Duration size = Duration.millis(10 + random.nextInt(40));
    WindowFn<Object, ?> windows =
        switch (random.nextInt(7)) {
          case 0 -> new GlobalWindows();
          case 1, 2 -> FixedWindows.of(size);
          case 3, 4 -> SlidingWindows.of(size.multipliedBy(2)).every(size);
          default -> Sessions.withGapDuration(size);
        };
    if (!(windows instanceof GlobalWindows) && random.nextInt(3) == 0) {
      return Window.into(windows);
    }
    Trigger.OnceTrigger count = AfterPane.elementCountAtLeast(1 + random.nextInt(3));
    Trigger.OnceTrigger delay =
        AfterProcessingTime.pastFirstElementInPane()
            .plusDelayOf(Duration.millis(random.nextInt(30)));
    Trigger trigger =
        switch (random.nextInt(5)) {
          case 0 -> AfterWatermark.pastEndOfWindow().withLateFirings(count);
          case 1 -> AfterWatermark.pastEndOfWindow().withEarlyFirings(count).withLateFirings(delay);
          case 2 -> AfterWatermark.pastEndOfWindow().withEarlyFirings(delay).withLateFirings(count);
          case 3 -> Repeatedly.forever(AfterFirst.of(count, delay));
          default -> Repeatedly.forever(count);
        };
    Window<KV<String, Long>> window =
        Window.<KV<String, Long>>into(windows)
            .triggering(trigger)
            .withAllowedLateness(
                Duration.millis(random.nextInt(3) * 20L),
                random.nextBoolean()
                    ? Window.ClosingBehavior.FIRE_ALWAYS
                    : Window.ClosingBehavior.FIRE_IF_NON_EMPTY);
    return random.nextBoolean() ? window.accumulatingFiredPanes() : window.discardingFiredPanes();
  }

  /** Buffers values, and flushes them on either kind of timer and when the window expires. */
  static final class Batcher extends DoFn<KV<String, Long>, String> {
    @StateId("values")
    private final StateSpec<BagState<Long>> valuesSpec = StateSpecs.bag();

    @StateId("count")
    private final StateSpec<ValueState<Integer>> countSpec = StateSpecs.value();

    @TimerId("end")
    private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

    @TimerId("stale")
    private final TimerSpec staleSpec = TimerSpecs.timer(TimeDomain.PROCESSING_TIME);

    @ProcessElement
    public void add(
        @Element KV<String, Long> element,
        BoundedWindow window,
        @StateId("values") BagState<Long> values,
        @StateId("count") ValueState<Integer> count,
        @TimerId("end") Timer end,
        @TimerId("stale") Timer stale) {
      values.add(element.getValue());
      count.write(Objects.requireNonNullElse(count.read(), 0) + 1);
      end.set(window.maxTimestamp());
      stale.offset(Duration.millis(15)).withOutputTimestamp(window.maxTimestamp()).setRelative();
    }

    @OnTimer("end")
    public void onEnd(
        @Key String key, @StateId("values") BagState<Long> values, OutputReceiver<String> out) {
      out.output("end " + key + flush(values));
    }

    @OnTimer("stale")
    public void onStale(
        @Key String key, @StateId("values") BagState<Long> values, OutputReceiver<String> out) {
      out.output("stale " + key + flush(values));
    }

    @OnWindowExpiration
    public void onExpiry(
        @Key String key, @StateId("count") ValueState<Integer> count, OutputReceiver<String> out) {
      out.output("expired " + key + " after " + count.read());
    }

    private static List<Long> flush(BagState<Long> values) {
      List<Long> sorted = new ArrayList<>();
      values.read().forEach(sorted::add);
      Collections.sort(sorted);
      values.clear();
      return sorted;
    }
  }
}
