package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Envelope;
import dev.beamlab.engine.runtime.Inbox;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Task;
import dev.beamlab.engine.runtime.Worker;
import dev.beamlab.engine.state.KeyedState;
import java.io.IOException;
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
  private final @Nullable String paneId;
  private final List<KeyedState> lanes = new ArrayList<>();
  private int endsOffered;

  /** The watermarks and the processing time that a turn moves to. */
  private record Times(long input, long output, long now) {}

  /** What the step does with one lane's elements and timers in one turn. */
  public interface Bundle {
    void element(Object identity, KV<?, ?> element, Envelope envelope, int bytes) throws Exception;

    default void afterElements() throws Exception {}

    /** Called with the timer's key selected. */
    void timer(@Nullable Object key, BoundedWindow window, TimerInternals.TimerData timer)
        throws Exception;

    default void finish() {}
  }

  /**
   * @param paneId for a grouping, the state that has its elements; null for a DoFn
   */
  protected KeyedStep(String name, Edge input, @Nullable String paneId) {
    super(name, input, Trait.READ_ONLY);
    this.paneId = paneId;
    inbox = new Inbox(input.coder(), input.windowCoder());
  }

  protected final Inbox inbox() {
    return inbox;
  }

  protected abstract Bundle startBundle(Worker worker, KeyedState state);

  /**
   * Puts the end of time off by a round for elements, and by another for the processing-time timers
   * that they set, so that steps downstream get to act on what is emitted before all windows
   * expire.
   */
  @Override
  protected final long admit(Run run, long watermark) throws InterruptedException {
    if (watermark < END_OF_TIME || ++endsOffered > 2) {
      return watermark;
    }

    if (!run.clock().isScripted() && hasDueTimer(run.clock().now().getMillis() + 1)) {
      // A timer set for this very millisecond is due only in the next.
      Thread.sleep(1);
    }
    long now = run.clock().now().getMillis();
    // A synchronized timer set by the last elements would only repeat the final pane as an early
    // one.
    boolean hasWork =
        endsOffered == 1
            ? !inbox.isEmpty() || hasDueTimer(now)
            : lanes.stream().anyMatch(lane -> lane.hasDueUnsynchronizedTimer(now));
    if (!hasWork) {
      return watermark;
    }
    run.markBusy();
    return inputWatermark();
  }

  private boolean hasDueTimer(long now) {
    return lanes.stream().anyMatch(lane -> lane.hasDueTimer(inputWatermark(), now));
  }

  @Override
  protected final long takeTurn(Run run, long watermark) throws IOException {
    while (lanes.size() < run.lanes()) {
      lanes.add(new KeyedState(run, input(), paneId));
    }
    Times times =
        new Times(watermark, outputBeforeFiring(watermark), run.clock().now().getMillis());
    try (Inbox.Contents contents = inbox.take(lanes.size())) {
      List<Task> tasks = new ArrayList<>();
      for (int i = 0; i < lanes.size(); i++) {
        int lane = i;
        if (!contents.isEmpty(lane) || lanes.get(lane).hasDueTimer(watermark, times.now)) {
          tasks.add(worker -> runLane(worker, contents, lane, times));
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

  @Override
  protected final long oldestKept(Run run) {
    return outputWatermark() >= END_OF_TIME
        ? NO_ORIGIN
        : lanes.stream().mapToLong(KeyedState::oldestOrigin).min().orElse(NO_ORIGIN);
  }

  /**
   * How far the output watermark can go before any timer fires, which decides if a pane is late.
   */
  private long outputBeforeFiring(long watermark) {
    long output = inbox.isEmpty() ? watermark : START_OF_TIME;
    for (KeyedState lane : lanes) {
      output = Math.min(output, Math.min(lane.hold(), lane.nextEventTime()));
    }
    return Math.max(output, outputWatermark());
  }

  private void runLane(Worker worker, Inbox.Contents contents, int lane, Times times)
      throws Exception {
    Run run = worker.run();
    KeyedState state = lanes.get(lane);
    state.startTurn(origin(), times.now);
    state.setWatermarks(inputWatermark(), outputWatermark());
    Bundle bundle = startBundle(worker, state);
    if (times.input < END_OF_TIME) {
      // Processing time has passed before these elements came, and before any window expires.
      fireTimers(worker, state, bundle, times.now);
    }
    contents.read(
        lane,
        new Inbox.Handler() {
          private int bytes;

          @Override
          public void weigh(int encoded) {
            bytes = encoded;
          }

          @Override
          public void accept(@Nullable Object value, Envelope envelope) {
            KV<?, ?> element = (KV<?, ?>) Objects.requireNonNull(value);
            worker.stopIfAsked();
            try {
              if (!drop(run, element, envelope)) {
                Object identity = state.keys().identify(element.getKey());
                if (run.settings().profile()) {
                  keyCounts().add(identity, 1);
                }
                bundle.element(identity, element, envelope, bytes);
              }
            } catch (Throwable t) {
              throw run.failOn(KeyedStep.this, element, t);
            }
          }
        });
    bundle.afterElements();

    state.setWatermarks(times.input, times.output);
    fireTimers(worker, state, bundle, times.now);
    bundle.finish();
    state.endTurn();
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
