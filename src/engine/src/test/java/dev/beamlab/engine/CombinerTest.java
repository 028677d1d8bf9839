package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.assertSameAsDirect;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.failureOf;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.CombineFns;
import org.apache.beam.sdk.transforms.CombineWithContext;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.Latest;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Max;
import org.apache.beam.sdk.transforms.Mean;
import org.apache.beam.sdk.transforms.Min;
import org.apache.beam.sdk.transforms.Sample;
import org.apache.beam.sdk.transforms.SimpleFunction;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.Top;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sound combiners give DirectRunner's results, and broken ones fail on the smallest input. */
class CombinerTest {
  private static final int ELEMENTS = Integer.getInteger("elements", 60);

  /** Each takes another way through the engine. */
  enum Windowing {
    GLOBAL,
    SESSIONS,
    TRIGGERED;

    PCollection<KV<String, Long>> pairs(int count, int keys) {
      List<TimestampedValue<KV<String, Long>>> pairs = new ArrayList<>();
      for (long n = 0; n < count; n++) {
        pairs.add(
            TimestampedValue.of(KV.of("k" + n % keys, n * n % 101 + 1), Instant.ofEpochMilli(n)));
      }
      Window<KV<String, Long>> window =
          switch (this) {
            case GLOBAL -> Window.into(new GlobalWindows());
            case SESSIONS -> Window.into(Sessions.withGapDuration(Duration.millis(10)));
            case TRIGGERED ->
                Window.<KV<String, Long>>into(new GlobalWindows())
                    .triggering(
                        Repeatedly.forever(AfterPane.elementCountAtLeast(Integer.MAX_VALUE)))
                    .discardingFiredPanes();
          };
      return Pipeline.create().apply(Create.timestamped(pairs)).apply(window);
    }
  }

  enum Flaw {
    NONE,
    FORGETFUL_CODER,
    LOSSY_COMPACT,
    MERGE_KEEPS_LAST,
    MERGE_AVERAGES_AVERAGES,
    STARTS_AT_ONE
  }

  private static final class Tally implements Serializable {
    double mean;
    long count;
    transient long unsaved;
  }

  /** A running mean, whose last digits depend on how it is merged. */
  private static final class Average extends Combine.CombineFn<Long, Tally, Double> {
    private final Flaw flaw;

    Average(Flaw flaw) {
      this.flaw = flaw;
    }

    @Override
    public Tally createAccumulator() {
      Tally tally = new Tally();
      tally.count = flaw == Flaw.STARTS_AT_ONE ? 1 : 0;
      return tally;
    }

    @Override
    public Tally addInput(Tally tally, Long value) {
      Metrics.counter("test", "added").inc();
      tally.mean += (value - tally.mean) / ++tally.count;
      tally.unsaved += flaw == Flaw.FORGETFUL_CODER ? 1 : 0;
      return tally;
    }

    @Override
    public Tally compact(Tally tally) {
      tally.mean = flaw == Flaw.LOSSY_COMPACT ? Math.floor(tally.mean) : tally.mean;
      return tally;
    }

    @Override
    public Tally mergeAccumulators(Iterable<Tally> tallies) {
      Tally all = new Tally();
      for (Tally tally : tallies) {
        if (flaw == Flaw.MERGE_KEEPS_LAST) {
          all = tally;
        } else if (tally.count > 0) {
          long weight = flaw == Flaw.MERGE_AVERAGES_AVERAGES ? 1 : tally.count;
          all.count += weight;
          all.mean += (tally.mean - all.mean) * weight / all.count;
          all.unsaved += tally.unsaved;
        }
      }
      return all;
    }

    @Override
    public Double extractOutput(Tally tally) {
      return tally.mean + tally.unsaved;
    }
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aBrokenCombinerFailsOnThreeElements(Flaw flaw) {
    for (Windowing windowing : Windowing.values()) {
      StepFailure failure =
          failureOf(
              windowing.pairs(3, 1).apply("Mean", Combine.perKey(new Average(flaw))).getPipeline());
      assertThat(failure.step()).isEqualTo("Mean");
      assertThat(failure.cause())
          .hasMessageContaining("as happens on a cluster")
          .hasMessageContaining(
              switch (flaw) {
                case FORGETFUL_CODER, LOSSY_COMPACT -> "coder must keep every field";
                default -> "mergeAccumulators() must take in all";
              });
    }
  }

  @Test
  void theTrialLeavesNoTraceInMetrics() {
    FusedResult result =
        RUNNER.run(
            Windowing.GLOBAL
                .pairs(9, 1)
                .apply(Combine.perKey(new Average(Flaw.NONE)))
                .getPipeline());
    assertThat(result.metrics().allMetrics().getCounters())
        .map(MetricResult::getAttempted)
        .containsExactly(9L);
  }

  @Test
  void aCombinerMayDependOnOrderOrOnChance() {
    for (int count : List.of(2, 3, 40)) {
      PCollection<Long> values = Windowing.GLOBAL.pairs(count, 1).apply(Values.create());
      values.apply("Last", Combine.globally((Long a, Long b) -> b).withoutDefaults());
      values.apply("First", Combine.globally((Long a, Long b) -> a).withoutDefaults());
      values.apply("Some", Sample.fixedSizeGlobally(1));
      values.apply("Latest", Latest.globally());
      assertThat(collect(values.apply("Any", Sample.any(2)))).hasSize(2);
    }
  }

  /** Its accumulator's coder leaves out the notes, which only one key's values make. */
  private static final class Notes extends Combine.CombineFn<Long, Tally, Long> {
    @Override
    public Tally createAccumulator() {
      return new Tally();
    }

    @Override
    public Tally addInput(Tally tally, Long value) {
      tally.unsaved += value == 1500 ? 1 : 0;
      return tally;
    }

    @Override
    public Tally mergeAccumulators(Iterable<Tally> tallies) {
      Tally all = new Tally();
      tallies.forEach(tally -> all.unsaved += tally.unsaved);
      return all;
    }

    @Override
    public Long extractOutput(Tally tally) {
      return tally.unsaved;
    }
  }

  @Test
  void everyAccumulatorIsEncodedWhetherOrNotItWasTried() {
    PCollection<Long> notes =
        Trials.numbers(4000)
            .apply(MapElements.into(kvs(longs(), longs())).via(n -> KV.of(n, n)))
            .apply(Combine.perKey(new Notes()))
            .apply(Values.create());
    assertThat(collect(notes)).hasSize(4000).containsOnly(0L);
  }

  private static final class ScaledSum
      extends CombineWithContext.CombineFnWithContext<Long, Long, Long> {
    private final PCollectionView<Long> scale;

    ScaledSum(PCollectionView<Long> scale) {
      this.scale = scale;
    }

    @Override
    public Long createAccumulator(CombineWithContext.Context c) {
      return 0L;
    }

    @Override
    public Long addInput(Long sum, Long value, CombineWithContext.Context c) {
      return sum + value * c.sideInput(scale);
    }

    @Override
    public Long mergeAccumulators(Iterable<Long> sums, CombineWithContext.Context c) {
      return sum(sums);
    }

    @Override
    public Long extractOutput(Long sum, CombineWithContext.Context c) {
      return sum;
    }
  }

  private static final SimpleFunction<Long, Long> SAME = new SimpleFunction<>((Long n) -> n) {};

  private static Long sum(Iterable<Long> values) {
    long sum = 0;
    for (long value : values) {
      sum += value;
    }
    return sum;
  }

  @ParameterizedTest
  @EnumSource
  void combinersOfEveryKindGiveDirectRunnersResults(Windowing windowing) {
    PCollection<KV<String, Long>> pairs = windowing.pairs(ELEMENTS, 3);
    PCollectionView<Long> scale =
        pairs.getPipeline().apply("Scale", Create.of(3L)).apply(View.asSingleton());
    TupleTag<Long> least = new TupleTag<>();
    TupleTag<Long> most = new TupleTag<>();

    List<PCollection<?>> results =
        List.of(
            pairs.apply(Sum.longsPerKey()),
            pairs.apply(Mean.perKey()),
            pairs.apply(Top.largestPerKey(3)),
            pairs.apply("Iterable", Combine.<String, Long>perKey(CombinerTest::sum)),
            pairs.apply("Binary", Combine.<String, Long>perKey((Long a, Long b) -> a ^ b)),
            pairs.apply(
                "Context",
                Combine.<String, Long, Long>perKey(new ScaledSum(scale)).withSideInputs(scale)),
            pairs.apply(GroupByKey.create()).apply(Combine.groupedValues(Max.ofLongs())),
            pairs
                .apply("Rounded", Combine.perKey(new Average(Flaw.NONE)))
                .apply(
                    MapElements.into(strings())
                        .via(e -> "%s %.4f".formatted(e.getKey(), e.getValue() + 1e-7))),
            pairs
                .apply(
                    "Composed",
                    Combine.perKey(
                        CombineFns.compose()
                            .with(SAME, Min.ofLongs(), least)
                            .with(SAME, Max.ofLongs(), most)))
                .apply(
                    "Range",
                    MapElements.into(longs())
                        .via(e -> e.getValue().get(most) - e.getValue().get(least))));
    List<PCollection<?>> all = new ArrayList<>(results);
    if (windowing == Windowing.GLOBAL) {
      all.add(pairs.apply("Fanned out", Sum.<String>longsPerKey().withHotKeyFanout(4)));
      all.add(pairs.apply(Values.create()).apply(Mean.<Long>globally().withFanout(3)));
    }
    assertThat(assertSameAsDirect(RUNNER, pairs.getPipeline(), all, windowing))
        .hasSizeGreaterThanOrEqualTo(3 * results.size());
  }
}
