package dev.beamlab.engine;

import static dev.beamlab.engine.Trials.RUNNER;
import static dev.beamlab.engine.Trials.collect;
import static dev.beamlab.engine.Trials.failureOf;
import static dev.beamlab.engine.Trials.numbers;
import static dev.beamlab.engine.Trials.tap;
import static dev.beamlab.engine.Trials.values;
import static dev.beamlab.engine.Trials.workerThreads;
import static org.apache.beam.sdk.values.TypeDescriptors.integers;
import static org.apache.beam.sdk.values.TypeDescriptors.kvs;
import static org.apache.beam.sdk.values.TypeDescriptors.longs;
import static org.apache.beam.sdk.values.TypeDescriptors.strings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.metrics.MetricResult;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.ValueProvider;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Filter;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

@Timeout(60)
class RunTest {
  private static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();
  private static volatile CountDownLatch entered;

  @TempDir Path directory;

  public interface Greeting extends PipelineOptions {
    @Default.String("hello")
    ValueProvider<String> getGreeting();

    void setGreeting(ValueProvider<String> greeting);
  }

  @Test
  void isChosenByNameAndTakesItsOptions() throws IOException {
    Pipeline p =
        Pipeline.create(
            PipelineOptionsFactory.fromArgs(
                    "--runner=FusedRunner", "--fusedParallelism=1", "--blockOnRun=false")
                .create());
    p.apply(GenerateSequence.from(0));
    PipelineResult result = p.run();
    assertThat(result.waitUntilFinish(Duration.millis(20))).isNull();
    assertThat(workerThreads()).hasSize(1);
    assertThat(result.cancel()).isEqualTo(PipelineResult.State.CANCELLED);
  }

  @Test
  void refusesANegativeSetting() {
    assertThatThrownBy(() -> RUNNER.withParallelism(-1))
        .hasMessageContaining("parallelism must be positive");
  }

  @Test
  void runsAnEmptyPipeline() {
    assertThat(RUNNER.run(Pipeline.create()).getState()).isEqualTo(PipelineResult.State.DONE);
  }

  @Test
  void valueProvidersTakeTheirDefaultsAtRunTime() {
    Greeting options = PipelineOptionsFactory.as(Greeting.class);
    assertThat(
            collect(
                Pipeline.create(options)
                    .apply(Create.ofProvider(options.getGreeting(), StringUtf8Coder.of()))))
        .containsExactly("hello");
  }

  private static final class Numbering extends DoFn<Long, Integer> {
    int seen;

    @ProcessElement
    public void process(OutputReceiver<Integer> out) {
      out.output(++seen);
    }
  }

  @Test
  void aRunChangesNeitherThePipelineNorItsDoFns() {
    Numbering fn = new Numbering();
    PCollection<Integer> numbered = numbers(2).apply(ParDo.of(fn));
    var seen = tap(numbered);
    for (int run = 0; run < 2; run++) {
      RUNNER.run(numbered.getPipeline());
      assertThat(values(seen.get())).containsExactly(1, 2);
    }
    assertThat(fn.seen).isZero();
  }

  @Test
  void workersAreDaemonsWithTheCallersClassLoader() {
    Thread caller = Thread.currentThread();
    ClassLoader before = caller.getContextClassLoader();
    caller.setContextClassLoader(new ClassLoader("session", before) {});
    try {
      PCollection<String> threads =
          numbers(100_000)
              .apply(
                  MapElements.into(strings())
                      .via(
                          n ->
                              Thread.currentThread().getContextClassLoader().getName()
                                  + " "
                                  + Thread.currentThread().isDaemon()));
      assertThat(collect(threads)).containsOnly("session true");
    } finally {
      caller.setContextClassLoader(before);
    }
  }

  private static final class Swallowing extends DoFn<Long, Long> {
    @ProcessElement
    public void process(@Element Long n, OutputReceiver<Long> out) {
      try {
        out.output(n - 3);
      } catch (Throwable swallowed) {
        CALLS.add("swallowed");
      }
    }
  }

  @Test
  void aFailureNamesTheStepThatThrewAndItsElementEvenIfAnEarlierStepCatchesIt() {
    PCollection<Long> numbers = numbers(5);
    numbers
        .apply("Shift", ParDo.of(new Swallowing()))
        .apply("Divide", MapElements.into(longs()).via(n -> 100 / n));
    StepFailure failure = failureOf(numbers.getPipeline());
    assertThat(failure.step()).startsWith("Divide/");
    assertThat(failure.element()).isEqualTo(0L);
    assertThat(failure.cause()).isInstanceOf(ArithmeticException.class);
    assertThat(workerThreads()).isEmpty();
  }

  private static long depth(long n) {
    return n < 0 ? 0 : 1 + depth(n + 1);
  }

  @Test
  void errorsAreFailuresToo() {
    PCollection<Long> deep =
        numbers(1).apply("Deep", MapElements.into(longs()).via(RunTest::depth));
    assertThat(failureOf(deep.getPipeline()).cause()).isInstanceOf(StackOverflowError.class);
    PCollection<Integer> huge =
        numbers(1)
            .apply(
                "Huge", MapElements.into(integers()).via(n -> new long[Integer.MAX_VALUE].length));
    assertThat(failureOf(huge.getPipeline()).cause()).isInstanceOf(OutOfMemoryError.class);
  }

  @Test
  void aMissingFileFailsTheReadWithNoElement() {
    Pipeline p = Pipeline.create();
    p.apply("Lines", TextIO.read().from(directory + "/none.txt"));
    StepFailure failure = failureOf(p);
    assertThat(failure.step()).isEqualTo("Lines/Read");
    assertThat(failure.hasElement()).isFalse();
    assertThat(failure.cause()).hasMessageContaining("none.txt");
  }

  static final class Endless extends DoFn<Long, String> {
    private final boolean sleeps;

    Endless(boolean sleeps) {
      this.sleeps = sleeps;
    }

    @ProcessElement
    public void process(OutputReceiver<String> out) throws InterruptedException {
      out.output("once");
      entered.countDown();
      while (true) {
        out.output("again");
        if (sleeps) {
          Thread.sleep(Long.MAX_VALUE);
        }
      }
    }

    @Teardown
    public void tearDown() {
      CALLS.add("torn down, interrupted: " + Thread.currentThread().isInterrupted());
    }
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(booleans = {false, true})
  void cancelStopsEveryWorkerAndRemovesHalfWrittenFiles(boolean sleeps) throws Exception {
    CALLS.clear();
    entered = new CountDownLatch(2);
    PCollection<String> endless = numbers(1000).apply(ParDo.of(new Endless(sleeps)));
    (sleeps
            ? endless
            : endless.apply(Filter.by(s -> ThreadLocalRandom.current().nextInt(1000) == 0)))
        .apply(TextIO.write().to(directory + "/out"));
    FusedResult result = RUNNER.start(endless.getPipeline());
    entered.await();
    assertThat(result.cancel()).isEqualTo(PipelineResult.State.CANCELLED);
    assertThat(workerThreads()).isEmpty();
    assertThat(result.failure()).isEmpty();
    assertThat(CALLS)
        .containsExactly("torn down, interrupted: false", "torn down, interrupted: false");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aFailedWindowedWriteLeavesNothing() {
    PCollection<Long> numbers = numbers(10);
    numbers
        .apply(MapElements.into(strings()).via(n -> "" + 100 / (n - 9)))
        .apply(Window.into(FixedWindows.of(Duration.standardDays(1))))
        .apply(TextIO.write().to(directory + "/out").withWindowedWrites());
    assertThat(failureOf(numbers.getPipeline()).element()).isEqualTo(9L);
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void interruptingTheCallerCancelsTheRun() {
    Pipeline p = Pipeline.create();
    p.apply(GenerateSequence.from(0));
    FusedResult result = RUNNER.start(p);
    Thread.currentThread().interrupt();
    assertThatThrownBy(result::waitUntilFinish)
        .isInstanceOf(java.util.concurrent.CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.getState()).isEqualTo(PipelineResult.State.CANCELLED);
    assertThat(workerThreads()).isEmpty();
  }

  @Test
  void theProfileHasCountsTimesHotKeysAndMetrics() {
    PCollection<Long> numbers = numbers(1000);
    numbers
        .apply(
            "Key",
            MapElements.into(kvs(strings(), longs()))
                .via(
                    n -> {
                      Metrics.counter("test", "keyed").inc();
                      return KV.of(n < 900 ? "hot" : "k" + n % 4, n);
                    }))
        .apply("Sum", Sum.longsPerKey());
    FusedResult result = RUNNER.withProfile(true).run(numbers.getPipeline());

    assertThat(result.profile())
        .map(step -> step.step() + " " + step.elementsIn() + " " + step.elementsOut())
        .containsExactly(
            "Numbers/Read(BoundedCountingSource) 0 1000",
            "Key/Map/ParMultiDo(Anonymous) 1000 1000",
            "Sum 1000 5");
    assertThat(result.profile()).allMatch(step -> step.time().toNanos() > 0);
    assertThat(result.profile().get(2).hotKeys())
        .hasSize(5)
        .startsWith(new StepProfile.HotKey("hot", 900));
    assertThat(
            result
                .metrics()
                .queryMetrics(MetricsFilter.builder().addStep("Key").build())
                .getCounters())
        .map(MetricResult::getCommitted)
        .containsExactly(1000L);
    assertThat(result.progress().elementsRead()).isEqualTo(1000);
    assertThat(result.progress().fraction()).hasValue(1);
  }

  @Test
  void fusesAThousandSteps() {
    PCollection<Long> numbers = numbers(2);
    for (int i = 0; i < 1000; i++) {
      numbers = numbers.apply("Add " + i, MapElements.into(longs()).via(n -> n + 1));
    }
    assertThat(collect(numbers)).containsExactly(1000L, 1001L);
  }
}
