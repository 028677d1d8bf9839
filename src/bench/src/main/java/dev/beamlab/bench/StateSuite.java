package dev.beamlab.bench;

import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;

import dev.beamlab.engine.Tap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TypeDescriptor;

/** Keeps 2 GB in state, in triggered panes and in a side input, in a JVM with a 512 MB heap. */
final class StateSuite implements Suite {
  private static final int VALUE_BYTES = 1024;

  enum Job {
    VALUES("ValueState and a timer for each of 2M keys"),
    BAGS("BagState, half under one key"),
    MAP("MapState of one key"),
    PANES("Triggered panes, half under one key"),
    SIDE_INPUT("A map side input of 2M keys, each looked up");

    private final String title;

    Job(String title) {
      this.title = title;
    }
  }

  @Override
  public void run(Track track) throws Exception {
    long elements = track.inputs().scaled((2L << 30) / VALUE_BYTES);
    Fork small = Fork.USUAL.withHeap("512m").repeatingFor(0).cutOffAt(1800);
    for (Job job : Job.values()) {
      track
          .race(job.title + ": 2 GB with a 512 MB heap")
          .fork(EngineSuite.FUSED, small, () -> keep(job, elements));
    }
  }

  /** Runs the job, and fails unless every byte comes out. */
  static long keep(Job job, long elements) {
    Pipeline p = Runner.FUSED.newPipeline();
    PCollection<Long> numbers = p.apply(GenerateSequence.from(0).to(elements));
    PCollection<KV<Long, byte[]>> pairs =
        numbers.apply(
            MapElements.into(kvs(longs(), TypeDescriptor.of(byte[].class)))
                .via(n -> KV.of(keyOf(job, n), new byte[VALUE_BYTES])));
    PCollection<Long> sizes =
        switch (job) {
          case VALUES, BAGS, MAP -> pairs.apply(ParDo.of(new Keep(job)));
          case PANES -> panes(pairs);
          case SIDE_INPUT -> lookUp(numbers, pairs.apply(View.asMap()));
        };
    AtomicLong total = new AtomicLong();
    sizes.apply(Sum.longsGlobally()).apply(Tap.all(part -> sum -> total.addAndGet(sum.getValue())));
    p.run();
    if (total.get() != elements * VALUE_BYTES) {
      throw new IllegalStateException(total + " bytes came out of " + elements * VALUE_BYTES);
    }
    return total.get();
  }

  private static long keyOf(Job job, long n) {
    return switch (job) {
      case VALUES, SIDE_INPUT -> n;
      case BAGS, PANES -> n % 2 == 0 ? -1 : n / 2 % 50_000;
      case MAP -> 0;
    };
  }

  private static PCollection<Long> panes(PCollection<KV<Long, byte[]>> pairs) {
    return pairs
        .apply(
            Window.<KV<Long, byte[]>>configure()
                .triggering(Repeatedly.forever(AfterPane.elementCountAtLeast(Integer.MAX_VALUE)))
                .discardingFiredPanes())
        .apply(GroupByKey.create())
        .apply("Size", MapElements.into(longs()).via(pane -> SpillSuite.size(pane.getValue())));
  }

  private static PCollection<Long> lookUp(
      PCollection<Long> keys, PCollectionView<Map<Long, byte[]>> view) {
    Contextful.Fn<Long, Long> size =
        (key, c) -> (long) c.sideInput(view).getOrDefault(key, new byte[0]).length;
    return keys.apply(
        "Look up",
        MapElements.into(longs()).via(Contextful.fn(size, Requirements.requiresSideInputs(view))));
  }

  /** Keeps every value until the window's end. */
  static final class Keep extends DoFn<KV<Long, byte[]>, Long> {
    private static final long serialVersionUID = 1;

    @StateId("value")
    private final StateSpec<ValueState<byte[]>> valueSpec = StateSpecs.value();

    @StateId("bag")
    private final StateSpec<BagState<byte[]>> bagSpec = StateSpecs.bag();

    @StateId("map")
    private final StateSpec<MapState<Long, byte[]>> mapSpec = StateSpecs.map();

    @TimerId("end")
    private final TimerSpec endSpec = TimerSpecs.timer(TimeDomain.EVENT_TIME);

    private final Job job;
    private long seen;

    Keep(Job job) {
      this.job = job;
    }

    @ProcessElement
    public void keep(
        @Element KV<Long, byte[]> pair,
        BoundedWindow window,
        @StateId("value") ValueState<byte[]> value,
        @StateId("bag") BagState<byte[]> bag,
        @StateId("map") MapState<Long, byte[]> map,
        @TimerId("end") Timer end) {
      switch (job) {
        case VALUES -> value.write(pair.getValue());
        case BAGS -> bag.add(pair.getValue());
        default -> map.put(seen++ * 0x9E3779B97F4A7C15L, pair.getValue());
      }
      end.set(window.maxTimestamp());
    }

    @OnTimer("end")
    public void weigh(
        @StateId("value") ValueState<byte[]> value,
        @StateId("bag") BagState<byte[]> bag,
        @StateId("map") MapState<Long, byte[]> map,
        OutputReceiver<Long> out) {
      out.output(
          SpillSuite.size(
              switch (job) {
                case VALUES -> List.of(value.read());
                case BAGS -> bag.read();
                default -> map.values().read();
              }));
    }
  }
}
