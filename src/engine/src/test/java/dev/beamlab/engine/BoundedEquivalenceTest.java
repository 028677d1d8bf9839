package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.assertSameAsDirect;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.range.OffsetRange;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Partition;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generates bounded pipelines from a seed, and compares their results with DirectRunner's. */
class BoundedEquivalenceTest {
  private static final Coder<KV<String, Long>> PAIRS =
      KvCoder.of(StringUtf8Coder.of(), VarLongCoder.of());

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 50));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesDirectRunnersAnswer(int seed) {
    Random random = new Random(seed * 7919L);
    Pipeline p = Pipeline.create();
    List<String> recipe = new ArrayList<>();
    List<PCollection<KV<String, Long>>> made = new ArrayList<>();
    made.add(source(p, random, "Source"));
    for (int i = 2 + random.nextInt(6); i > 0; i--) {
      int kind = random.nextInt(13);
      int from = Math.max(0, made.size() - 1 - random.nextInt(3));
      String name = "kind " + kind + " on " + from + " as " + made.size();
      recipe.add(name);
      made.add(step(kind, name, made.get(from), made, random).setCoder(PAIRS));
    }
    FusedRunner runner =
        FusedRunner.create()
            .withParallelism(1 + random.nextInt(4))
            .withChecks(random.nextBoolean());
    assertSameAsDirect(runner, p, made, recipe);
  }

  private static PCollection<KV<String, Long>> source(Pipeline p, Random random, String name) {
    List<TimestampedValue<KV<String, Long>>> elements = new ArrayList<>();
    int keys = 1 + random.nextInt(8);
    for (int i = random.nextInt(8) == 0 ? 0 : random.nextInt(60); i > 0; i--) {
      elements.add(
          TimestampedValue.of(
              KV.of("k" + random.nextInt(keys), (long) random.nextInt(100)),
              Instant.ofEpochMilli(random.nextInt(200))));
    }
    return p.apply(name, Create.timestamped(elements).withCoder(PAIRS));
  }

  private static PCollection<KV<String, Long>> step(
      int kind,
      String name,
      PCollection<KV<String, Long>> in,
      List<PCollection<KV<String, Long>>> made,
      Random random) {
    int n = 2 + random.nextInt(4);
    PCollection<KV<String, Long>> other = made.get(random.nextInt(made.size()));
    TypeDescriptor<KV<String, Long>> pairs = kvs(strings(), longs());
    return switch (kind) {
      case 0 ->
          in.apply(
              name,
              MapElements.into(pairs).via(e -> KV.of("k" + e.getValue() % n, e.getValue() + n)));
      case 1 ->
          in.apply(
              name,
              FlatMapElements.into(pairs)
                  .via(e -> Collections.nCopies((int) (e.getValue() % 3), e)));
      case 2, 3 -> windowed(in, name, random).apply(name, Sum.longsPerKey());
      case 4, 5 ->
          windowed(in, name, random)
              .apply(name, GroupByKey.create())
              .apply(
                  name + " fold",
                  MapElements.into(pairs).via(g -> KV.of(g.getKey(), fold(g.getValue()))));
      case 6 ->
          PCollectionList.of(global(in, name + " a"))
              .and(global(other, name + " b"))
              .apply(name, Flatten.pCollections());
      case 7 ->
          in.apply(
              name,
              random.nextBoolean()
                  ? Reshuffle.<String, Long>of()
                  : Reshuffle.<KV<String, Long>>viaRandomKey());
      case 8 ->
          in.apply(
                  name,
                  Partition.of(2, (KV<String, Long> e, int parts) -> (int) (e.getValue() % parts)))
              .get(n % 2);
      case 9 -> {
        Window<KV<String, Long>> windows = Window.into(FixedWindows.of(Duration.millis(20L * n)));
        PCollectionView<Map<String, Iterable<Long>>> view =
            other.apply(name + " side", windows).apply(name + " view", View.asMultimap());
        yield in.apply(name + " main", windows)
            .apply(name, ParDo.of(new LookUp(view)).withSideInputs(view));
      }
      case 10 -> {
        TupleTag<Long> left = new TupleTag<>();
        TupleTag<Long> right = new TupleTag<>();
        yield KeyedPCollectionTuple.of(left, global(in, name + " a"))
            .and(right, source(in.getPipeline(), random, name + " b"))
            .apply(name, CoGroupByKey.create())
            .apply(
                name + " fold",
                MapElements.into(pairs)
                    .via(
                        g ->
                            KV.of(
                                g.getKey(),
                                fold(g.getValue().getAll(left))
                                    + 2 * fold(g.getValue().getAll(right)))));
      }
      case 11 ->
          global(in, name + " a")
              .apply(name, Count.globally())
              .apply(name + " key", WithKeys.of("all"));
      default -> in.apply(name, ParDo.of(new CountUp()));
    };
  }

  private static PCollection<KV<String, Long>> global(
      PCollection<KV<String, Long>> in, String name) {
    return in.apply(
        name,
        Window.<KV<String, Long>>into(new GlobalWindows())
            .withTimestampCombiner(TimestampCombiner.LATEST));
  }

  private static PCollection<KV<String, Long>> windowed(
      PCollection<KV<String, Long>> in, String name, Random random) {
    Duration size = Duration.millis(5 + random.nextInt(60));
    WindowFn<Object, ?> windows =
        switch (random.nextInt(4)) {
          case 0 -> new GlobalWindows();
          case 1 -> FixedWindows.of(size);
          case 2 -> SlidingWindows.of(size.multipliedBy(2)).every(size);
          default -> Sessions.withGapDuration(size);
        };
    List<TimestampCombiner> combiners =
        List.of(
            TimestampCombiner.END_OF_WINDOW, TimestampCombiner.EARLIEST, TimestampCombiner.LATEST);
    // Windows made from the global window's last instant end beyond it, which Beam leaves
    // undefined.
    int combiner = windows instanceof GlobalWindows ? 1 + random.nextInt(2) : random.nextInt(3);
    return in.apply(
        name + " window",
        Window.<KV<String, Long>>into(windows).withTimestampCombiner(combiners.get(combiner)));
  }

  /** Depends on every value, but not on their order. */
  private static long fold(Iterable<Long> values) {
    long sum = 0;
    for (long value : values) {
      sum += value * value + 1;
    }
    return sum % 1009;
  }

  private static final class LookUp extends DoFn<KV<String, Long>, KV<String, Long>> {
    private final PCollectionView<Map<String, Iterable<Long>>> view;

    LookUp(PCollectionView<Map<String, Iterable<Long>>> view) {
      this.view = view;
    }

    @ProcessElement
    public void process(ProcessContext c) {
      String key = c.element().getKey();
      c.output(
          KV.of(
              key, c.element().getValue() + fold(c.sideInput(view).getOrDefault(key, List.of()))));
    }
  }

  /** Splittable, and stops for breath after every other output. */
  @DoFn.BoundedPerElement
  static final class CountUp extends DoFn<KV<String, Long>, KV<String, Long>> {
    @GetInitialRestriction
    public OffsetRange range(@Element KV<String, Long> element) {
      return new OffsetRange(0, element.getValue() % 4);
    }

    @ProcessElement
    public ProcessContinuation process(
        ProcessContext c, RestrictionTracker<OffsetRange, Long> tracker) {
      for (long i = tracker.currentRestriction().getFrom(); tracker.tryClaim(i); i++) {
        c.output(KV.of(c.element().getKey(), i));
        if (i % 2 == 1) {
          return ProcessContinuation.resume();
        }
      }
      return ProcessContinuation.stop();
    }
  }
}
