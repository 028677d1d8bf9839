package dev.beamlab.engine.steps;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Operator;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.runtime.Worker;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.beam.sdk.values.WindowedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** Hands copies of elements, and the passing of time, to callbacks in this process. */
public final class TapStep extends Step {
  private final IntFunction<? extends Consumer<WindowedValue<Object>>> sinks;
  private final long limit;
  private final @Nullable BiConsumer<Instant, Instant> timeObserver;
  private long delivered;
  private long reportedWatermark = Long.MIN_VALUE;
  private @Nullable Instant reportedTime;

  /** With a limit that is not negative, the run ends once that many elements are delivered. */
  public TapStep(
      String name,
      Edge input,
      IntFunction<? extends Consumer<WindowedValue<Object>>> sinks,
      long limit,
      @Nullable BiConsumer<Instant, Instant> timeObserver) {
    super(name, List.of(input), Trait.READ_ONLY);
    this.sinks = sinks;
    this.limit = limit;
    this.timeObserver = timeObserver;
    if (limit >= 0) {
      with(Trait.ENDS_EARLY);
    }
  }

  @Override
  protected Operator newOperator(Worker worker) {
    Copier copier = new Copier(input().coder());
    return new Operator(this, worker) {
      private Consumer<WindowedValue<Object>> sink = element -> {};

      @Override
      protected void startBundle() {
        reportTime(worker.run(), inputWatermark());
        sink = sinks.apply(worker.part());
      }

      @Override
      protected void process(@Nullable Object value, Envelope envelope) throws IOException {
        // A step that leads to a limit runs on one thread, so the count needs no lock.
        if (limit < 0 || delivered < limit) {
          Object copy = copier.copy(value);
          if (copier.hasShared()) {
            worker.run().scratch().keepOpen();
          }
          sink.accept(envelope.around(copy));
        }
        if (limit >= 0 && ++delivered == Math.max(1, limit)) {
          worker.run().satisfied();
        }
      }
    };
  }

  @Override
  protected long takeTurn(Run run, long watermark) {
    reportTime(run, watermark);
    return END_OF_TIME;
  }

  private synchronized void reportTime(Run run, long watermark) {
    if (timeObserver != null) {
      Instant now = run.clock().now();
      if (watermark != reportedWatermark || !now.equals(reportedTime)) {
        reportedWatermark = watermark;
        reportedTime = now;
        timeObserver.accept(Instant.ofEpochMilli(watermark), now);
      }
    }
  }
}
