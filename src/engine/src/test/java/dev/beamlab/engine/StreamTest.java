package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.failureOf;
import static dev.beamlab.engine.Trials.tap;
import static dev.beamlab.engine.Trials.values;
import static org.apache.beam.sdk.values.TypeDescriptors.integers;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;

@Timeout(60)
class StreamTest {
  private static final AtomicInteger ACKNOWLEDGED = new AtomicInteger();
  private static final AtomicInteger OPEN_READERS = new AtomicInteger();

  /** Delivers messages 0 to 4 twice each, and then nothing more, for ever. */
  private static final class Subscription extends UnboundedSource<Integer, Subscription.Receipt> {
    static final class Receipt implements CheckpointMark, Serializable {
      @Override
      public void finalizeCheckpoint() {
        ACKNOWLEDGED.incrementAndGet();
      }
    }

    @Override
    public List<Subscription> split(int parts, PipelineOptions options) {
      return List.of(this);
    }

    @Override
    public boolean requiresDeduping() {
      return true;
    }

    @Override
    public Coder<Integer> getOutputCoder() {
      return VarIntCoder.of();
    }

    @Override
    public Coder<Receipt> getCheckpointMarkCoder() {
      return SerializableCoder.of(Receipt.class);
    }

    @Override
    public UnboundedReader<Integer> createReader(PipelineOptions options, Receipt from) {
      OPEN_READERS.incrementAndGet();
      return new UnboundedReader<>() {
        private int deliveries;

        @Override
        public boolean start() {
          return advance();
        }

        @Override
        public boolean advance() {
          return deliveries < 10 && ++deliveries > 0;
        }

        @Override
        public Integer getCurrent() {
          return (deliveries - 1) / 2;
        }

        @Override
        public byte[] getCurrentRecordId() {
          return new byte[] {getCurrent().byteValue()};
        }

        @Override
        public Instant getCurrentTimestamp() {
          return Instant.ofEpochMilli(100 + getCurrent());
        }

        @Override
        public Instant getWatermark() {
          return Instant.ofEpochMilli(90 + deliveries);
        }

        @Override
        public Receipt getCheckpointMark() {
          return new Receipt();
        }

        @Override
        public Subscription getCurrentSource() {
          return Subscription.this;
        }

        @Override
        public void close() {
          OPEN_READERS.decrementAndGet();
        }
      };
    }
  }

  private static void await(FusedResult result, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(result.waitUntilFinish(Duration.millis(2))).isNull();
    }
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(booleans = {false, true})
  void acknowledgesMessagesOnlyIfAllowed(boolean allowed) {
    ACKNOWLEDGED.set(0);
    Pipeline p = Pipeline.create();
    PCollection<Integer> messages = p.apply(Read.from(new Subscription()));
    var seen = tap(messages);
    // The clock moves on only after the round that read the messages has ended.
    Set<Instant> timesAfterwards = ConcurrentHashMap.newKeySet();
    messages.apply(
        Tap.<Integer>all(part -> message -> {})
            .withTimeObserver(
                (watermark, now) -> {
                  if (watermark.getMillis() == 100) {
                    timesAfterwards.add(now);
                  }
                }));
    FusedResult result = RUNNER.withAcknowledgement(allowed).start(p);
    await(result, () -> timesAfterwards.size() > 1);
    result.cancel();
    assertThat(values(seen.get())).containsExactly(0, 1, 2, 3, 4);
    assertThat(ACKNOWLEDGED.get() > 0).isEqualTo(allowed);
    assertThat(OPEN_READERS).hasValue(0);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(booleans = {false, true})
  void aLimitedReadAcknowledgesOnlyIfAllowed(boolean allowed) {
    ACKNOWLEDGED.set(0);
    PCollection<Integer> messages =
        Pipeline.create().apply(Read.from(new Subscription()).withMaxNumRecords(6));
    assertThat(collect(RUNNER.withAcknowledgement(allowed), messages)).containsExactly(0, 1, 2);
    assertThat(ACKNOWLEDGED).hasValue(allowed ? 1 : 0);
  }

  @Test
  void aFailedRoundAcknowledgesNothing() {
    ACKNOWLEDGED.set(0);
    Pipeline p = Pipeline.create();
    p.apply(Read.from(new Subscription()))
        .apply(Reshuffle.viaRandomKey())
        .apply(MapElements.into(integers()).via(n -> 1 / n));
    assertThat(failureOf(p).element()).isEqualTo(0);
    assertThat(ACKNOWLEDGED).hasValue(0);
  }

  @Test
  void tellsWhichWindowTheWatermarkHasYetToClose() {
    Pipeline p = Pipeline.create();
    p.apply(Read.from(new Subscription()))
        .apply(Window.into(FixedWindows.of(Duration.millis(1000))))
        .apply(Count.perElement());
    FusedResult result = RUNNER.start(p);
    await(result, () -> result.windows().get(0).watermark().getMillis() == 100);
    assertThat(result.progress().fraction()).isEmpty();
    result.cancel();
    assertThat(result.windows().get(0).earliestWaiting())
        .contains(new IntervalWindow(Instant.ofEpochMilli(0), Instant.ofEpochMilli(1000)));
  }

  @Test
  void reportsTimeBeforeTheElementsThatArriveUnderItAndWhatWasDropped() {
    Pipeline p = Pipeline.create();
    PCollection<String> words =
        p.apply(
            TestStream.create(StringUtf8Coder.of())
                .advanceWatermarkTo(Instant.ofEpochMilli(1))
                .addElements(TimestampedValue.of("prompt", Instant.ofEpochMilli(5)))
                .advanceProcessingTime(Duration.millis(7))
                .advanceWatermarkTo(Instant.ofEpochMilli(20))
                .addElements(TimestampedValue.of("late", Instant.ofEpochMilli(6)))
                .advanceWatermarkToInfinity());
    List<String> story = new ArrayList<>();
    long start = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
    words.apply(
        Tap.<String>all(part -> word -> story.add(word.getValue()))
            .withTimeObserver(
                (watermark, now) ->
                    story.add(
                        Math.min(99, watermark.getMillis()) + " at " + (now.getMillis() - start))));
    words.apply(Window.into(FixedWindows.of(Duration.millis(10)))).apply(Count.perElement());
    WindowStatus status = RUNNER.run(p).windows().get(0);

    assertThat(story).containsExactly("1 at 0", "prompt", "1 at 7", "20 at 7", "late", "99 at 7");
    assertThat(status.droppedCount()).isEqualTo(1);
    assertThat(status.dropped().get(0).element().getValue()).isEqualTo(KV.of("late", null));
    assertThat(status.dropped().get(0).watermark()).isEqualTo(Instant.ofEpochMilli(20));
  }

  @Test
  void aFastSourceWaitsForASlowStep() throws InterruptedException {
    CountDownLatch stuck = new CountDownLatch(1);
    Pipeline p = Pipeline.create();
    p.apply(GenerateSequence.from(0))
        .apply(Reshuffle.viaRandomKey())
        .apply(
            Tap.all(
                part ->
                    element -> {
                      stuck.countDown();
                      java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                    }));
    FusedResult result = RUNNER.start(p);
    stuck.await();
    long read = result.progress().elementsRead();
    assertThat(result.waitUntilFinish(Duration.millis(100))).isNull();
    assertThat(result.progress().elementsRead()).isEqualTo(read);
    result.cancel();
  }
}
