package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static org.apache.beam.sdk.values.TypeDescriptors.integers;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.FileIO;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.io.range.OffsetRange;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Contextful;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.GroupIntoBatches;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Requirements;
import org.apache.beam.sdk.transforms.Top;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Repeatedly;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Reads a log of numbers whose offset is committed, through each kind of step that keeps elements.
 * {@code -Dtrials} says how often to fail a run at a random moment.
 */
@Timeout(600)
class AcknowledgementTest {
  private static final int MESSAGES = 60;
  private static final Duration WINDOW = Duration.millis(10);
  private static final Set<Integer> WRITTEN = ConcurrentHashMap.newKeySet();
  private static final Set<Integer> COMMITTED_UNWRITTEN = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger COMMITTED = new AtomicInteger();
  private static final AtomicInteger CALLS_TO_FAILURE = new AtomicInteger();

  /** How many had been committed when the stream ended. */
  private static final AtomicInteger COMMITTED_IN_TIME = new AtomicInteger();

  @TempDir Path directory;

  @BeforeEach
  void forget() {
    WRITTEN.clear();
    COMMITTED_UNWRITTEN.clear();
    COMMITTED.set(0);
    CALLS_TO_FAILURE.set(-1);
  }

  private static void maybeFail() {
    if (CALLS_TO_FAILURE.getAndDecrement() == 0) {
      throw new IllegalStateException("a random moment");
    }
  }

  private record Offset(int next) implements UnboundedSource.CheckpointMark, Serializable {
    @Override
    public void finalizeCheckpoint() {
      maybeFail();
      IntStream.range(0, next).filter(n -> !WRITTEN.contains(n)).forEach(COMMITTED_UNWRITTEN::add);
      COMMITTED.set(next);
    }
  }

  /** Message n has the time n. Three come in a round, and the watermark trails by four. */
  private static final class Log extends UnboundedSource<Integer, Offset> {
    @Override
    public List<Log> split(int parts, PipelineOptions options) {
      return List.of(this);
    }

    @Override
    public Coder<Integer> getOutputCoder() {
      return VarIntCoder.of();
    }

    @Override
    public Coder<Offset> getCheckpointMarkCoder() {
      return SerializableCoder.of(Offset.class);
    }

    @Override
    public UnboundedReader<Integer> createReader(PipelineOptions options, Offset from) {
      return new UnboundedReader<>() {
        private int next = COMMITTED.get();
        private int asked;

        @Override
        public boolean start() {
          return advance();
        }

        @Override
        public boolean advance() {
          maybeFail();
          return ++asked % 4 != 0 && next < MESSAGES && ++next > 0;
        }

        @Override
        public Integer getCurrent() {
          return next - 1;
        }

        @Override
        public Instant getCurrentTimestamp() {
          return Instant.ofEpochMilli(getCurrent());
        }

        @Override
        public Instant getWatermark() {
          COMMITTED_IN_TIME.set(COMMITTED.get());
          return next < MESSAGES
              ? Instant.ofEpochMilli(next - 4)
              : BoundedWindow.TIMESTAMP_MAX_VALUE;
        }

        @Override
        public Offset getCheckpointMark() {
          return new Offset(next);
        }

        @Override
        public Log getCurrentSource() {
          return Log.this;
        }

        @Override
        public void close() {}
      };
    }
  }

  /** Gives its element back in the third round that it is asked. */
  @DoFn.BoundedPerElement
  static final class Slowly extends DoFn<Integer, Integer> {
    @GetInitialRestriction
    public OffsetRange range() {
      return new OffsetRange(0, 3);
    }

    @ProcessElement
    public ProcessContinuation process(
        ProcessContext c, RestrictionTracker<OffsetRange, Long> tracker) {
      long attempt = tracker.currentRestriction().getFrom();
      if (tracker.tryClaim(attempt) && attempt == 2) {
        c.output(c.element());
      }
      return attempt < 2 ? ProcessContinuation.resume() : ProcessContinuation.stop();
    }
  }

  enum Keeper {
    WINDOWS_IN_WINDOWS,
    SESSIONS,
    COMBINER,
    TRIGGER,
    TRIGGERED_SESSIONS,
    STATE,
    SPLITTABLE,
    GATE,
    SIDE_INPUT;

    PCollection<Integer> apply(PCollection<Integer> in) {
      Window<Integer> fixed = Window.into(FixedWindows.of(WINDOW));
      Window<Integer> sessions = Window.into(Sessions.withGapDuration(Duration.millis(3)));
      return switch (this) {
        case WINDOWS_IN_WINDOWS ->
            regroup(
                "Long",
                regroup("Short", in.apply(fixed))
                    .apply("Longer", Window.into(FixedWindows.of(Duration.millis(20)))));
        case SESSIONS -> regroup("Sessions", in.apply(sessions));
        case COMBINER ->
            in.apply(fixed)
                .apply(Top.<Integer>largest(99).withoutDefaults())
                .apply(Flatten.iterables());
        case TRIGGER ->
            regroup(
                "Panes",
                in.apply(
                    Window.<Integer>configure()
                        .triggering(Repeatedly.forever(AfterPane.elementCountAtLeast(4)))
                        .discardingFiredPanes()));
        case TRIGGERED_SESSIONS ->
            regroup(
                "Sessions", in.apply(sessions.withAllowedLateness(WINDOW).discardingFiredPanes()));
        case STATE ->
            in.apply(WithKeys.of("all"))
                .apply(GroupIntoBatches.ofSize(7))
                .apply(Values.create())
                .apply(Flatten.iterables());
        case SPLITTABLE -> in.apply(ParDo.of(new Slowly()));
        case GATE -> {
          PCollectionView<List<Long>> ticks = ticks(in).apply(View.asList());
          yield in.apply(fixed)
              .apply(
                  MapElements.into(integers())
                      .via(
                          Contextful.<Integer, Integer>fn(
                              (n, c) -> n, Requirements.requiresSideInputs(ticks))));
        }
        case SIDE_INPUT -> {
          PCollectionView<List<Integer>> view = in.apply(fixed).apply(View.asList());
          yield regroup(
              "Long",
              ticks(in)
                  .apply(
                      FlatMapElements.into(integers())
                          .via(
                              Contextful.<Long, Iterable<Integer>>fn(
                                  (n, c) -> c.sideInput(view),
                                  Requirements.requiresSideInputs(view))))
                  .apply("Longer", Window.into(FixedWindows.of(Duration.millis(20)))));
        }
      };
    }

    /** One in each window, from a source that acknowledges nothing and runs behind the log. */
    private static PCollection<Long> ticks(PCollection<Integer> in) {
      TestStream.Builder<Long> ticks = TestStream.create(VarLongCoder.of());
      for (long time = 0; time < MESSAGES; time += WINDOW.getMillis()) {
        ticks =
            ticks
                .advanceWatermarkTo(Instant.ofEpochMilli(time))
                .advanceProcessingTime(WINDOW)
                .advanceProcessingTime(WINDOW)
                .addElements(TimestampedValue.of(time, Instant.ofEpochMilli(time)));
      }
      return in.getPipeline()
          .apply(ticks.advanceWatermarkToInfinity())
          .apply("Ticks", Window.into(FixedWindows.of(WINDOW)));
    }

    private static PCollection<Integer> regroup(String name, PCollection<Integer> in) {
      return in.apply(
              name + " key", WithKeys.<Integer, Integer>of(n -> n / 10).withKeyType(integers()))
          .apply(name, GroupByKey.create())
          .apply(name + " values", Values.create())
          .apply(name + " each", Flatten.iterables());
    }
  }

  private static Pipeline job(Keeper keeper) {
    Pipeline p = Pipeline.create();
    keeper
        .apply(p.apply(Read.from(new Log())))
        .apply(
            Tap.all(
                part ->
                    message -> {
                      maybeFail();
                      WRITTEN.add(message.getValue());
                    }));
    return p;
  }

  @ParameterizedTest
  @EnumSource
  void commitsWhatHasBeenWrittenAndNothingElse(Keeper keeper) {
    RUNNER.run(job(keeper));
    assertThat(COMMITTED_UNWRITTEN).isEmpty();
    assertThat(COMMITTED).hasValue(MESSAGES);
    assertThat(COMMITTED_IN_TIME).hasPositiveValue();
  }

  static IntStream trials() {
    return IntStream.range(0, Integer.getInteger("trials", 4));
  }

  @ParameterizedTest
  @MethodSource("trials")
  void losesNothingWhenRunsFailAtRandom(int seed) {
    Random random = new Random(seed * 7919L);
    Pipeline p = job(Keeper.values()[seed % Keeper.values().length]);
    CALLS_TO_FAILURE.set(random.nextInt(2 * MESSAGES));
    assertThat(Trials.failureOf(p).cause()).hasMessage("a random moment");
    RUNNER.run(p);
    assertThat(COMMITTED_UNWRITTEN).isEmpty();
    assertThat(WRITTEN).hasSize(MESSAGES);
  }

  @Test
  void aLookCommitsNothing() {
    RUNNER.withAcknowledgement(false).run(job(Keeper.COMBINER));
    assertThat(WRITTEN).hasSize(MESSAGES);
    assertThat(COMMITTED).hasValue(0);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(strings = {"shards", "no shards", "no panes"})
  void whatComesAgainIsWrittenBesideTheFilesOfTheEarlierRun(String naming) throws IOException {
    Pipeline p = Pipeline.create();
    FileIO.Write<Void, String> write =
        FileIO.<String>write().via(TextIO.sink()).to(directory.toString());
    p.apply(Read.from(new Log()))
        .apply(MapElements.into(strings()).via(n -> "" + n))
        .apply(Window.into(FixedWindows.of(WINDOW)))
        .apply(
            switch (naming) {
              case "shards" -> write.withNumShards(2);
              case "no shards" -> write.withAutoSharding();
              default ->
                  write
                      .withNumShards(1)
                      .withNaming(
                          (window, pane, count, shard, zip) ->
                              "" + window.maxTimestamp().getMillis());
            });
    for (int committed : List.of(0, 57, 58)) {
      COMMITTED.set(committed);
      RUNNER.run(p);
    }
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    assertThat(lines).hasSize(MESSAGES + 3 + 2);
    assertThat(Set.copyOf(lines)).hasSize(MESSAGES);
  }
}
