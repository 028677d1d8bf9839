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
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.Top;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.WithTimestamps;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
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
    return numbers(COUNT)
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
