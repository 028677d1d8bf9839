package dev.beamlab.engine;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.steps.TapStep;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Hands a collection's elements to code in this process. Only {@link FusedRunner} can run it.
 *
 * <pre>{@code
 * words.apply(Tap.first(10, element -> System.out.println(element.getValue())));
 * }</pre>
 *
 * <p>Callbacks run on worker threads and are not serialized. The values are theirs to keep: no step
 * can change them afterwards. An element in several windows arrives once for each.
 */
@SuppressWarnings("serial") // Serializable only by inheritance.
public final class Tap<T> extends PTransform<PCollection<T>, PDone> {
  private static final long NO_LIMIT = -1;

  private final transient IntFunction<? extends Consumer<WindowedValue<T>>> sinks;
  private final long limit;
  private final transient @Nullable BiConsumer<Instant, Instant> timeObserver;

  private Tap(
      IntFunction<? extends Consumer<WindowedValue<T>>> sinks,
      long limit,
      @Nullable BiConsumer<Instant, Instant> timeObserver) {
    this.sinks = sinks;
    this.limit = limit;
    this.timeObserver = timeObserver;
  }

  /**
   * Delivers every element. {@code sinks} is called, from any thread, once for each part of the
   * input that has elements, and one thread then feeds the sink it returns. Part numbers have gaps,
   * and rise in source order: file order, or the order given to {@code Create}.
   */
  public static <T> Tap<T> all(IntFunction<? extends Consumer<WindowedValue<T>>> sinks) {
    return new Tap<>(sinks, NO_LIMIT, null);
  }

  /**
   * Delivers the first elements one at a time, in source order where the steps allow, and then ends
   * the run in the state DONE without reading further.
   */
  public static <T> Tap<T> first(long count, Consumer<WindowedValue<T>> sink) {
    if (count < 0) {
      throw new IllegalArgumentException("Cannot take " + count + " elements; ask for 0 or more");
    }
    return new Tap<>(part -> sink, count, null);
  }

  /**
   * Also reports the collection's watermark and the processing time, in that order, whenever either
   * has moved, and before the elements that arrive under them. Calls never overlap.
   */
  public Tap<T> withTimeObserver(BiConsumer<Instant, Instant> observer) {
    return new Tap<>(sinks, limit, observer);
  }

  @Override
  public PDone expand(PCollection<T> input) {
    return PDone.in(input.getPipeline());
  }

  @SuppressWarnings("unchecked") // The edge carries elements of type T.
  Step toStep(String name, Edge input) {
    IntFunction<?> untyped = sinks;
    return new TapStep(
        name, input, (IntFunction<Consumer<WindowedValue<Object>>>) untyped, limit, timeObserver);
  }
}
