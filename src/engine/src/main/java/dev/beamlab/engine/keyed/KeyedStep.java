package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Inbox;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.store.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** A step with state and timers for each key. Keys are spread over lanes, which run in parallel. */
public abstract class KeyedStep extends WindowedStep {
  private final Inbox inbox;
  private final boolean timersHold;
  private final List<KeyedState> lanes = new ArrayList<>();

  /** What the step does with one lane's elements and timers in one turn. */
  public interface Bundle {
    void element(Object identity, KV<?, ?> element, Envelope envelope) throws Exception;

    default void afterElements() throws Exception {}

    /** Called with the timer's key selected. */
    void timer(@Nullable Object key, BoundedWindow window, TimerInternals.TimerData timer)
        throws Exception;

    default void finish() {}
  }

  /**
   * @param timersHold whether timers hold the watermark at their output timestamps
   */
  protected KeyedStep(String name, Edge input, boolean timersHold) {
    super(name, input, Trait.READ_ONLY);
    this.timersHold = timersHold;
    inbox = new Inbox(input.coder(), input.windowCoder());
  }

  protected final Inbox inbox() {
    return inbox;
  }

  protected abstract Bundle startBundle(Worker worker, KeyedState state);

  @Override
  protected final long takeTurn(Run run, long watermark) {
    while (lanes.size() < run.lanes()) {
      lanes.add(
          new KeyedState(this, run.clock(), new Keys(input().kvCoder().getKeyCoder()), timersHold));
    }
    long now = run.clock().now().getMillis();
    try (Inbox.Contents contents = inbox.take(lanes.size())) {
      List<Task> tasks = new ArrayList<>();
      for (int i = 0; i < lanes.size(); i++) {
        int lane = i;
        if (!contents.isEmpty(lane) || lanes.get(lane).hasDueTimer(watermark, now)) {
          tasks.add(worker -> runLane(worker, contents, lane, watermark, now));
        }
      }
      run.execute(this, tasks);
    }
    long hold = END_OF_TIME;
    BoundedWindow earliest = null;
    for (KeyedState lane : lanes) {
      hold = Math.min(hold, lane.hold());
      earliest = earlier(earliest, lane.nextWindow());
    }
    setEarliestWaiting(earliest);
    // At the end of time every window has expired, and its processing-time timers with it.
    return watermark >= END_OF_TIME ? END_OF_TIME : hold;
  }

  private void runLane(Worker worker, Inbox.Contents contents, int lane, long watermark, long now)
      throws Exception {
    Run run = worker.run();
    KeyedState state = lanes.get(lane);
    state.setWatermark(inputWatermark());
    Bundle bundle = startBundle(worker, state);
    contents.read(
        lane,
        (value, envelope) -> {
          KV<?, ?> element = (KV<?, ?>) Objects.requireNonNull(value);
          worker.stopIfAsked();
          try {
            if (!drop(run, element, envelope)) {
              Object identity = state.keys().identify(element.getKey());
              if (run.settings().profile()) {
                keyCounts().add(identity, 1);
              }
              bundle.element(identity, element, envelope);
            }
          } catch (Throwable t) {
            throw run.failOn(this, element, t);
          }
        });
    bundle.afterElements();
    // Processing time has passed before the watermark moves and perhaps expires the window.
    fireTimers(worker, state, bundle, now);
    state.setWatermark(watermark);
    fireTimers(worker, state, bundle, now);
    bundle.finish();
  }

  private static void fireTimers(Worker worker, KeyedState state, Bundle bundle, long now)
      throws Exception {
    for (TimerInternals.TimerData timer; (timer = state.takeDueTimer(now)) != null; ) {
      worker.stopIfAsked();
      bundle.timer(state.getKey(), KeyedState.windowOf(timer.getNamespace()), timer);
    }
  }

  @Override
  protected final void close() {
    lanes.clear();
  }
}
