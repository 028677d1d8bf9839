package dev.beamlab.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;

/** What the engine's tests share. */
final class Trials {
  static final FusedRunner RUNNER = FusedRunner.create().withParallelism(2);

  private static final Map<UUID, Queue<String>> RECORDED = new ConcurrentHashMap<>();

  private Trials() {}

  /** Taps the collection; the supplier gives its elements in source order after a run. */
  static <T> Supplier<List<WindowedValue<T>>> tap(PCollection<T> collection) {
    Map<Integer, List<WindowedValue<T>>> parts = new ConcurrentSkipListMap<>();
    collection.apply(
        "Tap " + UUID.randomUUID(),
        Tap.all(
            part -> {
              List<WindowedValue<T>> elements = new ArrayList<>();
              parts.put(part, elements);
              return elements::add;
            }));
    return () -> {
      List<WindowedValue<T>> all = parts.values().stream().flatMap(List::stream).toList();
      parts.clear();
      return all;
    };
  }

  static <T> List<T> values(List<WindowedValue<T>> elements) {
    return elements.stream().map(WindowedValue::getValue).toList();
  }

  static <T> List<T> collect(FusedRunner runner, PCollection<T> collection) {
    Supplier<List<WindowedValue<T>>> elements = tap(collection);
    runner.run(collection.getPipeline());
    return values(elements.get());
  }

  static <T> List<T> collect(PCollection<T> collection) {
    return collect(RUNNER, collection);
  }

  static StepFailure failureOf(Pipeline pipeline) {
    FusedResult result = RUNNER.start(pipeline);
    assertThatThrownBy(result::waitUntilFinish)
        .isInstanceOfSatisfying(
            FusedFailure.class, thrown -> assertThat(result.failure()).contains(thrown.failure()))
        .cause()
        .isSameAs(result.failure().orElseThrow().cause());
    assertThat(result.getState()).isEqualTo(PipelineResult.State.FAILED);
    return result.failure().orElseThrow();
  }

  static PCollection<Long> numbers(long count) {
    return Pipeline.create().apply("Numbers", GenerateSequence.from(0).to(count));
  }

  static List<String> workerThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("beamlab-"))
        .toList();
  }

  /** Checks that both runners give the same elements, windows, timestamps and panes. */
  static List<String> assertSameAsDirect(
      FusedRunner runner,
      Pipeline pipeline,
      List<? extends PCollection<?>> results,
      Object recipe) {
    UUID id = UUID.randomUUID();
    for (int i = 0; i < results.size(); i++) {
      results.get(i).apply("Record " + i, ParDo.of(new Recorder(id, i)));
    }
    // In this order, since DirectRunner rewrites the pipeline.
    List<String> fused = record(id, () -> runner.run(pipeline));
    List<String> direct = record(id, () -> pipeline.run().waitUntilFinish());
    assertThat(without(fused, direct))
        .as("Only on FusedRunner, against only on DirectRunner, for %s", recipe)
        .isEqualTo(without(direct, fused));
    return fused;
  }

  private static List<String> without(List<String> all, List<String> some) {
    List<String> rest = new ArrayList<>(all);
    some.forEach(rest::remove);
    return rest;
  }

  private static List<String> record(UUID id, Runnable run) {
    RECORDED.put(id, new ConcurrentLinkedQueue<>());
    run.run();
    return RECORDED.remove(id).stream().sorted().toList();
  }

  private static final class Recorder extends DoFn<Object, Void> {
    private final UUID id;
    private final int result;

    Recorder(UUID id, int result) {
      this.id = id;
      this.result = result;
    }

    @ProcessElement
    public void process(ProcessContext c, BoundedWindow window) {
      RECORDED
          .get(id)
          .add(
              result
                  + " "
                  + window
                  + " "
                  + c.timestamp().getMillis()
                  + " "
                  + c.pane()
                  + " "
                  + c.element());
    }
  }
}
