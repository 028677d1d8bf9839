package dev.beamlab.session.runs;

import dev.beamlab.engine.FusedResult;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.steps.Slice;
import dev.beamlab.session.steps.Step;
import dev.beamlab.session.streams.WithheldElements;
import dev.beamlab.views.Times;
import dev.beamlab.views.View;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** One look at a stream: it ends the run when the time is up, and redraws until then. */
final class Watcher {
  private static final long REDRAW_MILLIS = 300;

  private final Runs runs;
  private final PCollection<?> collection;
  private final Duration limit;
  private final List<Step> steps;
  private long start;
  private long drawnAt;
  private @Nullable View drawn;

  Watcher(Runs runs, PCollection<?> collection, Duration limit) {
    this.runs = runs;
    this.collection = collection;
    this.limit = limit;
    steps = Slice.of(collection, Slice.Shortcuts.NONE).steps();
  }

  /** Runs with the taps that {@code attach} applies, until the limit or until {@code enough}. */
  FusedResult run(Runnable attach, Predicate<FusedResult> enough) {
    // The time counts from here on, so that preparing the run takes none of it.
    Runnable attachAndStart =
        () -> {
          attach.run();
          start = System.nanoTime();
        };
    Runs.Enough stop = (result, unused) -> enough.test(result) || millis() >= limit.toMillis();
    return runs.watch(collection, attachAndStart, stop).result();
  }

  /**
   * The same, drawing as it goes, and once more at the end, which is what it returns. After an
   * interrupt or a failure, the last drawing stays.
   */
  View draw(
      Screen screen, Runnable attach, BooleanSupplier enough, Function<FusedResult, View> view) {
    try (Screen.Live live = screen.live()) {
      FusedResult ended =
          run(
              attach,
              result -> {
                if (millis() - drawnAt >= REDRAW_MILLIS) {
                  View now = view.apply(result);
                  if (!now.equals(drawn)) {
                    live.update(now);
                  }
                  drawn = now;
                  drawnAt = millis();
                }
                return enough.getAsBoolean();
              });
      View last = view.apply(ended);
      live.update(last);
      return last;
    }
  }

  /** Whether the run was stopped because its time was up. */
  boolean timedOut(FusedResult result) {
    return result.getState() == PipelineResult.State.CANCELLED && millis() >= limit.toMillis();
  }

  String stopped() {
    long millis = limit.toMillis();
    boolean seconds = millis % 1000 == 0 && millis < 120_000;
    return "Stopped watching the stream after "
        + (seconds ? millis / 1000 + " s" : Times.duration(millis))
        + ".";
  }

  /** Why nothing came out, if nothing did; otherwise only what was dropped. */
  List<String> notes(FusedResult result, boolean empty) {
    WithheldElements silence =
        new WithheldElements(
            result.profile(),
            result.windows(),
            name -> Explainer.enclosing(steps, name).map(Step::name).orElse(name));
    return empty ? silence.why() : silence.dropped();
  }

  private long millis() {
    return (System.nanoTime() - start) / 1_000_000;
  }
}
