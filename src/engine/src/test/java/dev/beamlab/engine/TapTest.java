package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.numbers;
import static dev.beamlab.engine.Trials.tap;
import static dev.beamlab.engine.Trials.workerThreads;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.ToString;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.beam.sdk.values.WindowingStrategy;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TapTest {
  @TempDir Path directory;

  private Path lines(String name, int count) throws IOException {
    return Files.write(
        directory.resolve(name), IntStream.range(0, count).mapToObj(i -> name + i).toList());
  }

  /** The first three elements, having checked that no step emitted many more. */
  private static List<String> firstThree(PCollection<String> lines) {
    List<String> seen = new ArrayList<>();
    lines.apply(Tap.first(3, line -> seen.add(line.getValue())));
    FusedResult result = RUNNER.run(lines.getPipeline());
    assertThat(result.getState()).isEqualTo(PipelineResult.State.DONE);
    assertThat(result.progress().elementsSeen()).isEqualTo(3);
    return seen;
  }

  @Test
  void partNumbersRestoreSourceOrderEvenThroughAReshuffle() {
    assertThat(collect(numbers(200_000).apply(Reshuffle.viaRandomKey())))
        .isEqualTo(LongStream.range(0, 200_000).boxed().toList());
  }

  @Test
  void filesOfAGlobComeInNameOrder() throws IOException {
    for (String name : List.of("d", "b", "e", "a", "c")) {
      lines(name, 1);
    }
    assertThat(collect(Pipeline.create().apply(TextIO.read().from(directory + "/*"))))
        .containsExactly("a0", "b0", "c0", "d0", "e0");
  }

  @Test
  void firstReadsOnlyWhatItNeedsOfAFile() throws IOException {
    PCollection<String> lines =
        Pipeline.create().apply(TextIO.read().from(lines("a", 200_000).toString()));
    assertThat(firstThree(lines)).containsExactly("a0", "a1", "a2");
  }

  @Test
  void firstReadsOnlyWhatItNeedsThroughMatchesAndReshuffles() throws IOException {
    PCollection<String> lines =
        Pipeline.create()
            .apply(FileIO.match().filepattern(lines("a", 200_000).toString()))
            .apply(FileIO.readMatches())
            .apply(TextIO.readFiles())
            .apply(Reshuffle.viaRandomKey());
    assertThat(firstThree(lines)).containsExactly("a0", "a1", "a2");
  }

  @Test
  void firstReadsOnlyWhatItNeedsOfTheLongestSequence() {
    assertThat(firstThree(numbers(Long.MAX_VALUE).apply(ToString.elements())))
        .containsExactly("0", "1", "2");
  }

  @Test
  void firstEndsAnEndlessStream() {
    assertThat(
            firstThree(
                Pipeline.create().apply(GenerateSequence.from(0)).apply(ToString.elements())))
        .hasSize(3);
    assertThat(workerThreads()).isEmpty();
  }

  @Test
  void firstAfterAGroupingSeesWholeGroups() {
    List<Long> counts = new ArrayList<>();
    PCollection<Long> numbers = numbers(10_000);
    numbers
        .apply(MapElements.into(longs()).via(n -> n % 100))
        .apply(Count.perElement())
        .apply(Tap.first(2, count -> counts.add(count.getValue().getValue())));
    RUNNER.run(numbers.getPipeline());
    assertThat(counts).containsExactly(100L, 100L);
  }

  private static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();

  static final class Batching extends DoFn<Long, Long> {
    @ProcessElement
    public void process(@Element Long n, OutputReceiver<Long> out) {
      out.output(n);
    }

    @FinishBundle
    public void finish(FinishBundleContext c) {
      c.output(-1L, Instant.EPOCH, GlobalWindow.INSTANCE);
      CALLS.add("finished");
    }

    @Teardown
    public void tearDown() {
      CALLS.add("torn down");
    }
  }

  @Test
  void firstFinishesOpenBundlesBeforeTeardownAndDeliversNoMore() {
    CALLS.clear();
    List<Long> seen = new ArrayList<>();
    PCollection<Long> numbers = numbers(1000);
    numbers.apply(ParDo.of(new Batching())).apply(Tap.first(2, n -> seen.add(n.getValue())));
    RUNNER.run(numbers.getPipeline());
    assertThat(seen).containsExactly(0L, 1L);
    assertThat(CALLS).containsExactly("finished", "torn down");
  }

  @Test
  void aFailedRunFinishesNoBundle() {
    CALLS.clear();
    PCollection<Long> numbers = numbers(1);
    numbers.apply(ParDo.of(new Batching())).apply(Filter.by(n -> 1 / n > 0));
    Trials.failureOf(numbers.getPipeline());
    assertThat(CALLS).containsExactly("torn down");
  }

  @Test
  void firstOfNoneDeliversNothing() {
    List<Object> seen = new ArrayList<>();
    Pipeline p = Pipeline.create();
    p.apply(GenerateSequence.from(0)).apply(Tap.first(0, seen::add));
    assertThat(RUNNER.run(p).getState()).isEqualTo(PipelineResult.State.DONE);
    assertThat(seen).isEmpty();
  }

  @Test
  void replayKeepsWindowsTimestampsAndPanes() {
    FixedWindows windows = FixedWindows.of(Duration.millis(10));
    List<WindowedValue<String>> elements =
        List.of(
            WindowedValues.of(
                "a",
                Instant.ofEpochMilli(3),
                windows.assignWindow(Instant.ofEpochMilli(3)),
                PaneInfo.ON_TIME_AND_ONLY_FIRING),
            WindowedValues.of(
                "b",
                Instant.ofEpochMilli(14),
                windows.assignWindow(Instant.ofEpochMilli(14)),
                PaneInfo.NO_FIRING));
    Pipeline p = Pipeline.create();
    var replayed =
        tap(
            p.apply(
                Replay.of(
                    List.of(elements.subList(0, 1), elements.subList(1, 2)),
                    StringUtf8Coder.of(),
                    WindowingStrategy.of(windows))));
    RUNNER.run(p);
    assertThat(replayed.get()).isEqualTo(elements);
  }
}
