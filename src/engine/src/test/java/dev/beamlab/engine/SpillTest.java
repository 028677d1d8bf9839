package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.numbers;
import static dev.beamlab.engine.Trials.tap;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.CombiningState;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.MultimapState;
import org.apache.beam.sdk.state.OrderedListState;
import org.apache.beam.sdk.state.SetState;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.TimerMap;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.KvSwap;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.Top;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.WithTimestamps;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares runs that have almost no memory with runs that have plenty. */
class SpillTest {
  private static final FusedRunner CRAMPED = RUNNER.withMemoryBytes(200_000);
  private static final int COUNT = 60_000;

  @TempDir Path temporary;
  private String usualTemporary;

  @BeforeEach
  void redirectTemporaryFiles() {
    usualTemporary = System.getProperty("java.io.tmpdir");
    // A JVM's first pipeline unpacks Snappy's native library into the temporary directory.
    numbers(2);
    System.setProperty("java.io.tmpdir", temporary.toString());
  }

  @AfterEach
  void nothingIsLeft() {
    System.setProperty("java.io.tmpdir", usualTemporary);
    assertThat(temporary).isEmptyDirectory();
  }

  /** Half the elements have one key. */
  private static PCollection<KV<String, String>> skewed() {
    return skewed(COUNT);
  }

  private static PCollection<KV<String, String>> skewed(int count) {
    return numbers(count)
        .apply(WithTimestamps.of(n -> Instant.ofEpochMilli(n * n % 100_003)))
        .apply(
            MapElements.into(kvs(strings(), strings()))
                .via(
                    n ->
                        KV.of(n % 2 == 0 ? "hot" : "k" + n % 5003, "a value of some length " + n)));
  }

  private static long digest(Iterable<String> values) {
    long digest = 0;
    for (String value : values) {
      digest += value.hashCode() + (1L << 32);
    }
    return digest;
  }

  private static PCollection<String> group(PCollection<KV<String, String>> pairs) {
    return pairs
        .apply(GroupByKey.create())
        .apply(MapElements.into(strings()).via(g -> g.getKey() + " " + digest(g.getValue())));
  }

  private void assertSpillsAndAgrees(PCollection<?> result) {
    var tapped = tap(result);
    Supplier<List<String>> seen =
        () ->
            tapped.get().stream()
                .map(e -> e.getValue() + " " + e.getWindows() + e.getTimestamp().getMillis())
                .sorted()
                .toList();
    RUNNER.run(result.getPipeline());
    List<String> expected = seen.get();
    CRAMPED.run(result.getPipeline());
    assertThat(seen.get()).isNotEmpty().isEqualTo(expected);

    // That it did spill shows in its failing without a disk.
    System.setProperty("java.io.tmpdir", temporary.resolve("missing").toString());
    assertThatThrownBy(() -> CRAMPED.run(result.getPipeline()))
        .hasMessageContaining("does not fit in memory")
        .hasMessageContaining("-Djava.io.tmpdir");
  }

  @Test
  void groupsWithAHotKey() {
    assertSpillsAndAgrees(group(skewed()));
  }

  @Test
  void mergesSessionsAcrossSpills() {
    assertSpillsAndAgrees(
        group(
            skewed()
                .apply(
                    Window.<KV<String, String>>into(Sessions.withGapDuration(Duration.millis(40)))
                        .withTimestampCombiner(TimestampCombiner.EARLIEST))));
  }

  @Test
  void combines() {
    assertSpillsAndAgrees(
        skewed()
            .apply(Window.into(FixedWindows.of(Duration.standardSeconds(30))))
            .apply(Top.largestPerKey(2)));
  }

  @Test
  void joins() {
    TupleTag<String> left = new TupleTag<>();
    TupleTag<String> right = new TupleTag<>();
    PCollection<KV<String, String>> pairs = skewed();
    assertSpillsAndAgrees(
        KeyedPCollectionTuple.of(left, pairs)
            .and(right, pairs.apply(Filter.by(pair -> pair.getValue().contains("4"))))
            .apply(CoGroupByKey.create())
            .apply(
                "Digest",
                MapElements.into(strings())
                    .via(
                        g ->
                            g.getKey()
                                + digest(g.getValue().getAll(left))
                                + digest(g.getValue().getAll(right)))));
  }

  @Test
  void groupsKeysThatSeldomRepeatWithoutADisk() {
    System.setProperty("java.io.tmpdir", temporary.resolve("missing").toString());
    PCollection<Long> sums =
        numbers(400_000)
            .apply(WithKeys.<Long, Long>of(n -> n % 200_000).withKeyType(longs()))
            .apply(GroupByKey.create())
            .apply(Combine.groupedValues(Sum.ofLongs()))
            .apply(Values.create());
    assertThat(collect(sums).stream().sorted().toList())
        .isEqualTo(LongStream.range(0, 200_000).map(n -> 2 * n + 200_000).boxed().toList());
  }

  @Test
  void reshuffles() {
    assertSpillsAndAgrees(skewed().apply(Reshuffle.viaRandomKey()));
  }

  @Test
  void holdsAMainInputUntilItsOwnTotalIsKnown() {
    PCollection<Long> numbers = numbers(COUNT);
    PCollectionView<Long> total = numbers.apply(Sum.longsGlobally().asSingletonView());
    assertSpillsAndAgrees(
        numbers.apply(
            MapElements.into(longs())
                .via(
                    Contextful.<Long, Long>fn(
                        (n, c) -> c.sideInput(total) - n,
                        Requirements.requiresSideInputs(total)))));
  }

  @Test
  void keepsOpenWindowsOfAStreamAcrossSpills() {
    TestStream.Builder<KV<String, String>> script =
        TestStream.create(KvCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of()));
    for (int i = 0; i < 600; i++) {
      script =
          script.addElements(
              TimestampedValue.of(
                  KV.of("k" + i % 3, String.valueOf(i).repeat(1000)),
                  Instant.ofEpochMilli(i + i % 7 * 100)));
      script = i % 50 == 49 ? script.advanceWatermarkTo(Instant.ofEpochMilli(i)) : script;
    }
    assertSpillsAndAgrees(
        group(
            Pipeline.create()
                .apply(script.advanceWatermarkToInfinity())
                .apply(Window.into(FixedWindows.of(Duration.millis(200))))));
  }

  /** Uses every kind of state, and sums it all up at each of a key's timers. */
  static final class Hoard extends DoFn<KV<String, String>, String> {
    @StateId("last")
    private final StateSpec<ValueState<List<String>>> lastSpec =
        StateSpecs.value(ListCoder.of(StringUtf8Coder.of()));

    @StateId("bag")
    private final StateSpec<BagState<String>> bagSpec = StateSpecs.bag();

    @StateId("sum")
    private final StateSpec<CombiningState<Long, long[], Long>> sumSpec =
        StateSpecs.combining(Sum.ofLongs());

    @StateId("map")
    private final StateSpec<MapState<Double, String>> mapSpec = StateSpecs.map();

    @StateId("set")
    private final StateSpec<SetState<Integer>> setSpec = StateSpecs.set();

    @StateId("multimap")
    private final StateSpec<MultimapState<Integer, String>> multimapSpec =
        StateSpecs.multimap(VarIntCoder.of(), StringUtf8Coder.of());

    @StateId("list")
    private final StateSpec<OrderedListState<String>> listSpec =
        StateSpecs.orderedList(StringUtf8Coder.of());

    @TimerFamily("timers")
    @SuppressWarnings("UnusedVariable") // Beam reads it by reflection.
    private final TimerSpec timersSpec = TimerSpecs.timerMap(TimeDomain.EVENT_TIME);

    @ProcessElement
    public void process(
        @Element KV<String, String> element,
        @Timestamp Instant time,
        @StateId("last") ValueState<List<String>> last,
        @StateId("bag") BagState<String> bag,
        @StateId("sum") CombiningState<Long, long[], Long> sum,
        @StateId("map") MapState<Double, String> map,
        @StateId("set") SetState<Integer> set,
        @StateId("multimap") MultimapState<Integer, String> multimap,
        @StateId("list") OrderedListState<String> list,
        @TimerFamily("timers") TimerMap timers) {
      String value = element.getValue();
      int n = value.hashCode() >>> 1;
      last.write(List.of(value));
      bag.add(value);
      sum.add((long) n);
      map.put(n % 700 / 2.0, "" + Objects.hash(value, map.get(n % 300 / 2.0).read()));
      map.remove(n % 501 / 2.0);
      sum.add(set.addIfAbsent(n % 900).read() ? 1L : 0L);
      set.remove(n % 401);
      multimap.put(n % 50, value);
      list.add(TimestampedValue.of(value, time));
      if (n % 97 == 0) {
        multimap.remove(n % 50);
        list.clearRange(time.minus(Duration.millis(500)), time);
      }
      Instant due = Instant.ofEpochMilli(200_000 + n % 2);
      timers.get("at " + due).withOutputTimestamp(time).set(due);
    }

    @OnTimerFamily("timers")
    public void sumUp(
        @Key String key,
        @StateId("last") ValueState<List<String>> last,
        @StateId("bag") BagState<String> bag,
        @StateId("sum") CombiningState<Long, long[], Long> sum,
        @StateId("map") MapState<Double, String> map,
        @StateId("set") SetState<Integer> set,
        @StateId("multimap") MultimapState<Integer, String> multimap,
        @StateId("list") OrderedListState<String> list,
        OutputReceiver<String> out) {
      Iterable<String> before = bag.read();
      bag.clear();
      List<String> all = new ArrayList<>();
      map.entries().read().forEach(entry -> all.add(entry.getKey() + entry.getValue()));
      set.read().forEach(member -> all.add("" + member));
      multimap.keys().read().forEach(k -> all.add(k + " " + digest(multimap.get(k).read())));
      StringBuilder ordered = new StringBuilder();
      list.read().forEach(entry -> ordered.append(entry.getTimestamp().getMillis()));
      out.output(
          key
              + List.of(
                  last.read(),
                  digest(before),
                  sum.read(),
                  digest(all),
                  ordered.toString().hashCode()));
      map.clear();
      multimap.clear();
    }
  }

  @Test
  void keepsStateOfEveryKindAndItsTimers() {
    assertSpillsAndAgrees(skewed(COUNT / 10).apply(ParDo.of(new Hoard())));
  }

  @Test
  void stateOfEveryKindGivesDirectRunnersAnswer() {
    TestStream.Builder<KV<String, String>> script =
        TestStream.create(KvCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of()));
    for (int i = 0; i < 60; i++) {
      script =
          script.addElements(
              TimestampedValue.of(
                  KV.of("k" + i % 3, "v".repeat(5000) + i), Instant.ofEpochMilli(i * i % 1009)));
    }
    Pipeline p = Pipeline.create();
    PCollection<String> sums =
        p.apply(script.advanceWatermarkToInfinity()).apply(ParDo.of(new Hoard()));
    assertThat(Trials.assertSameAsDirect(CRAMPED.withParallelism(1), p, List.of(sums), "state"))
        .hasSize(6);
  }

  @Test
  void keepsTriggeredPanesWhileTheirWindowsMerge() {
    assertSpillsAndAgrees(
        group(
            skewed(COUNT / 5)
                .apply(
                    Window.<KV<String, String>>into(Sessions.withGapDuration(Duration.millis(40)))
                        .triggering(
                            AfterWatermark.pastEndOfWindow()
                                .withEarlyFirings(AfterPane.elementCountAtLeast(9)))
                        .withTimestampCombiner(TimestampCombiner.EARLIEST)
                        .withAllowedLateness(Duration.ZERO)
                        .accumulatingFiredPanes())));
  }

  @Test
  void looksUpInMapsOnDisk() {
    PCollection<KV<String, String>> pairs = skewed(COUNT / 3);
    PCollectionView<Map<String, Iterable<String>>> byKey = pairs.apply(View.asMultimap());
    PCollectionView<Map<String, String>> byValue = pairs.apply(KvSwap.create()).apply(View.asMap());
    Contextful.Fn<Long, String> find =
        (n, c) ->
            digest(c.sideInput(byKey).getOrDefault(n == 0 ? "hot" : "k" + n, List.of()))
                + c.sideInput(byValue).get("a value of some length " + n * 9)
                + (n == 2 ? c.sideInput(byValue).size() + digest(c.sideInput(byKey).keySet()) : 0);
    assertSpillsAndAgrees(
        pairs
            .getPipeline()
            .apply("Questions", GenerateSequence.from(0).to(6000))
            .apply(
                "Look up",
                MapElements.into(strings())
                    .via(Contextful.fn(find, Requirements.requiresSideInputs(byKey, byValue)))));
  }

  @Test
  void aTappedGroupOutlivesItsRun() {
    Iterable<String> hot =
        collect(CRAMPED, skewed().apply(GroupByKey.create())).stream()
            .filter(g -> g.getKey().equals("hot"))
            .findFirst()
            .orElseThrow()
            .getValue();
    assertThat(hot).hasSize(COUNT / 2);
  }
}
