package dev.beamlab.engine.runtime;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.transforms.DoFn;

/**
 * Finalizes a checkpoint or a bundle once all that came of it has left the pipeline.
 *
 * <p>Elements carry no trace of where they came from. Instead each step's input has an origin,
 * which moves as a watermark does: the earliest round in which anything that arrives now can have
 * left a step that finalizes. A step that keeps elements keeps their origin with them. What a step
 * emitted in a round is done with when no step downstream keeps anything of that origin or older.
 */
final class Acknowledgements {
  private record Pending(long round, DoFn.BundleFinalizer.Callback callback) {}

  private final List<Step> steps;
  private final Map<Step, Queue<Pending>> pending = new ConcurrentHashMap<>();

  // By step: the oldest origin of what it may yet emit, and of what it or a later step keeps.
  private final long[] emitting;
  private final long[] kept;

  private volatile long round;

  Acknowledgements(List<Step> steps) {
    this.steps = steps;
    emitting = new long[steps.size()];
    kept = new long[steps.size()];
  }

  void add(Step step, DoFn.BundleFinalizer.Callback callback) {
    pending
        .computeIfAbsent(step, unused -> new ConcurrentLinkedQueue<>())
        .add(new Pending(round, callback));
  }

  /** Sets each step's origin for the coming round. No bundle may be open. */
  void startRound(Run run) {
    long next = round + 1;
    for (Step step : steps) {
      long origin = Step.NO_ORIGIN;
      for (Edge input : step.inputs) {
        origin = Math.min(origin, emitting[input.producer.id]);
      }
      step.origin = origin;
      kept[step.id] = step.oldestKept(run);
      boolean isAwaited = step.has(Step.Trait.FINALIZES);
      for (Step view : step.views) {
        // The view waits for what was made with its help.
        isAwaited |= emitting[view.id] != Step.NO_ORIGIN;
      }
      long own = isAwaited && step.outputWatermark() < Step.END_OF_TIME ? next : Step.NO_ORIGIN;
      emitting[step.id] = Math.min(Math.min(origin, own), kept[step.id]);
    }
    for (int i = steps.size() - 1; i >= 0; i--) {
      kept[i] = Math.min(kept[i], keptAfter(steps.get(i)));
    }
    round = next;
  }

  private long keptAfter(Step step) {
    long oldest = Step.NO_ORIGIN;
    for (Edge output : step.outputs) {
      for (Step consumer : output.consumers) {
        oldest = Math.min(oldest, kept[consumer.id]);
      }
    }
    return oldest;
  }

  /** Calls back, in the order of their rounds, those that are due: at the run's end, all. */
  void finalizeDue(Run run, Worker worker, boolean ended) {
    pending.forEach(
        (step, queue) -> {
          // Later steps may keep what they got from elsewhere, while this one waits to hear.
          long oldest = ended || run.counts().emitted(step) == 0 ? Step.NO_ORIGIN : keptAfter(step);
          while (!queue.isEmpty() && queue.element().round < oldest) {
            worker.stopIfAsked();
            try {
              queue.remove().callback.onBundleSuccess();
            } catch (Exception e) {
              throw run.fail(step, e);
            }
          }
        });
  }
}
