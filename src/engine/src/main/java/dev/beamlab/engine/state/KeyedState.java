package dev.beamlab.engine.state;

import static org.apache.beam.sdk.state.TimeDomain.EVENT_TIME;
import static org.apache.beam.sdk.state.TimeDomain.PROCESSING_TIME;
import static org.apache.beam.sdk.state.TimeDomain.SYNCHRONIZED_PROCESSING_TIME;

import dev.beamlab.engine.runtime.Clock;
import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Run;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.beam.runners.core.StateInternals;
import org.apache.beam.runners.core.StateNamespace;
import org.apache.beam.runners.core.StateNamespaces;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.state.State;
import org.apache.beam.sdk.state.StateContext;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state, timers and watermark holds of one lane's keys, as Beam's runners see them: through
 * whichever key is selected. A key and window with nothing left in it takes no memory. When memory
 * is short, all move to the lane's store between two calls, and each comes back when it is used.
 */
public final class KeyedState implements StateInternals, TimerInternals {
  private static final int FEW_CELLS = 16;

  private final Clock clock;
  private final long shareOfMemory;
  private final Keys keys;
  private final boolean copies;
  private final @Nullable String paneId;
  private final Lane lane;
  private final Alarms alarms;
  private final StoredCells stored;
  private final Tally origins = new Tally(Step.NO_ORIGIN);
  private final List<Cell> touched = new ArrayList<>();
  private Map<Cell.Address, Cell> cells = new HashMap<>();

  private Object selected = "";
  private @Nullable Cell last;
  private long arrivingOrigin = Step.NO_ORIGIN;
  private Instant watermark = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private Instant outputWatermark = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private Instant synchronizedTime = BoundedWindow.TIMESTAMP_MIN_VALUE;

  /**
   * Starts with no keys.
   *
   * @param paneId for a grouping, the state that has its elements; null for a DoFn, any of whose
   *     state and timers may, and whose timers hold the watermark at their output timestamps
   */
  public KeyedState(Run run, Edge input, @Nullable String paneId) {
    this.paneId = paneId;
    clock = run.clock();
    shareOfMemory = 2 * run.scratch().allowance() / run.lanes();
    copies = run.settings().checks();
    keys = new Keys(input.kvCoder().getKeyCoder());
    lane = new Lane(run.scratch());
    alarms = new Alarms(paneId == null);
    stored = new StoredCells(lane, alarms, keys, input.windowCoder());
  }

  public Keys keys() {
    return keys;
  }

  /**
   * Comes before the first element of a turn.
   *
   * @param origin that of the turn's elements
   * @param now the time at which the turn began, when every step upstream had had its own
   */
  public void startTurn(long origin, long now) {
    arrivingOrigin = origin;
    synchronizedTime = Instant.ofEpochMilli(now);
  }

  /** Comes after the last timer has been taken. */
  public void endTurn() throws IOException {
    if (copies) {
      for (ObjectSlot<?> slot : lane.uncopied) {
        slot.copy();
      }
      lane.uncopied.clear();
    }
  }

  public void setWatermarks(long input, long output) {
    watermark = Instant.ofEpochMilli(input);
    outputWatermark = Instant.ofEpochMilli(output);
  }

  /** Starts a call for a key. No state that an earlier call was given may be used again. */
  public void select(Object identity) throws IOException {
    endCall();
    selected = identity;
  }

  private void endCall() throws IOException {
    for (int i = 0; i < lane.emptied.size(); i++) {
      forgetOriginIfIdle(lane.emptied.get(i));
    }
    lane.endCall();
    last = null;
    // A few large values would only be loaded again at once, for each element.
    if (lane.isFull() && cells.size() > (lane.weight() > shareOfMemory ? 1 : FEW_CELLS)) {
      settle();
      stored.storeAll(cells.values());
      cells = new HashMap<>();
      alarms.clear();
      lane.emptiedMemory();
    }
  }

  private void forgetOriginIfIdle(Cell cell) {
    if (cell.origin != Step.NO_ORIGIN && !holdsInput(cell)) {
      cell.origin = Step.NO_ORIGIN;
    }
  }

  /** Whether more may yet come of the elements that went into a cell. */
  private boolean holdsInput(Cell cell) {
    if (paneId != null) {
      Slot pane = cell.slots.get(paneId);
      return pane != null && !pane.isCleared();
    }
    // A timer at the global window's end waits only for the stream to end.
    return cell.hasState() || cell.timers.values().stream().anyMatch(t -> t.time < Step.UNFINISHED);
  }

  public static BoundedWindow windowOf(StateNamespace namespace) {
    return ((StateNamespaces.WindowNamespace<?>) namespace).getWindow();
  }

  private Cell cell(StateNamespace namespace) {
    Cell cell = last;
    if (cell == null || !cell.address.namespace().equals(namespace)) {
      cell = cellAt(new Cell.Address(selected, namespace));
      cell.origin = Math.min(cell.origin, arrivingOrigin);
      last = cell;
    }
    return cell;
  }

  private Cell cellAt(Cell.Address address) {
    Cell cell = cells.get(address);
    if (cell == null) {
      cell = new Cell(lane, address);
      cells.put(address, cell);
      try {
        stored.moveInto(cell);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    touch(cell);
    return cell;
  }

  private void touch(Cell cell) {
    if (!cell.isTouched) {
      cell.isTouched = true;
      touched.add(cell);
    }
  }

  @Override
  public @Nullable Object getKey() {
    try {
      return keys.keyOf(selected);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // A tag has one type.
  public <T extends State> T state(StateNamespace namespace, StateTag<T> tag, StateContext<?> c) {
    return (T) cell(namespace).slot(tag, c);
  }

  /** Forgets all of the selected key's state and timers in a window. */
  public void clear(StateNamespace namespace) {
    Cell cell = cell(namespace);
    cell.slots.values().forEach(Slot::clear);
    List.copyOf(cell.timers.values()).forEach(alarms::remove);
  }

  public boolean hasTimer(StateNamespace namespace, String id) {
    return cell(namespace).timers.containsKey(id);
  }

  @Override
  public void setTimer(
      StateNamespace namespace,
      String id,
      String family,
      Instant target,
      Instant outputTimestamp,
      TimeDomain domain) {
    setTimer(TimerData.of(id, family, namespace, target, outputTimestamp, domain));
  }

  @Override
  @SuppressWarnings("deprecation") // Beam's trigger machinery still calls it.
  public void setTimer(TimerData timer) {
    alarms.set(cell(timer.getNamespace()), timer);
  }

  @Override
  public void deleteTimer(StateNamespace namespace, String id, String family, TimeDomain domain) {
    deleteTimer(namespace, id, family);
  }

  @Override
  @SuppressWarnings("deprecation") // Part of the interface.
  public void deleteTimer(StateNamespace namespace, String id, String family) {
    Alarms.Alarm alarm = cell(namespace).timers.get(Alarms.nameOf(id, family));
    if (alarm != null) {
      alarms.remove(alarm);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Beam's trigger machinery still calls it.
  public void deleteTimer(TimerData timer) {
    deleteTimer(timer.getNamespace(), timer.getTimerId(), timer.getTimerFamilyId());
  }

  /** Brings the queues and tallies up to date, and drops the cells that are empty. */
  private void settle() {
    alarms.settle();
    for (Cell cell : touched) {
      cell.isTouched = false;
      long hold = cell.hold();
      alarms.holds.move(cell.talliedHold, hold);
      cell.talliedHold = hold;
      forgetOriginIfIdle(cell);
      origins.move(cell.talliedOrigin, cell.origin);
      cell.talliedOrigin = cell.origin;
      if (cell.timers.isEmpty() && !cell.hasState()) {
        cells.remove(cell.address);
        cell.release();
      }
    }
    touched.clear();
  }

  public boolean hasDueTimer(long watermark, long now) {
    return nextEventTime() < watermark
        || alarms.firstTime(PROCESSING_TIME) < now
        || stored.firstTime(PROCESSING_TIME) < now
        || stored.firstTime(SYNCHRONIZED_PROCESSING_TIME) < now;
  }

  public boolean hasDueUnsynchronizedTimer(long now) {
    Alarms.Alarm first = alarms.first(PROCESSING_TIME);
    return (first != null && first.time < now && first.data.getDomain() == PROCESSING_TIME)
        || stored.firstTime(PROCESSING_TIME) < now;
  }

  /** Removes the next timer that is due, and selects its key. */
  public @Nullable TimerData takeDueTimer(long now) throws IOException {
    endCall();
    settle();
    boolean inEventTime = nextEventTime() < watermark.getMillis();
    if (inEventTime) {
      loadFirstTimer(EVENT_TIME, watermark.getMillis());
    } else {
      loadFirstTimer(PROCESSING_TIME, now);
      loadFirstTimer(SYNCHRONIZED_PROCESSING_TIME, now);
    }
    Alarms.Alarm alarm = alarms.first(inEventTime ? EVENT_TIME : PROCESSING_TIME);
    if (alarm == null || (!inEventTime && alarm.time >= now)) {
      return null;
    }
    alarms.remove(alarm);
    selected = alarm.cell.address.identity();
    touch(alarm.cell);
    last = alarm.cell;
    // It may read a side input, for which the step's input is given an origin.
    last.origin = Math.min(last.origin, arrivingOrigin);
    return alarm.data;
  }

  private void loadFirstTimer(TimeDomain domain, long time) throws IOException {
    if (stored.firstTime(domain) < Math.min(time, alarms.firstTime(domain))) {
      cellAt(stored.firstAddress(domain));
      settle();
    }
  }

  /**
   * Removes the event-time timers that are due in the same key and window as the last one taken.
   */
  public void dropOtherDueTimers() {
    for (Alarms.Alarm alarm : List.copyOf(Objects.requireNonNull(last).timers.values())) {
      if (alarm.data.getDomain() == EVENT_TIME && alarm.time < watermark.getMillis()) {
        alarms.remove(alarm);
      }
    }
  }

  public long nextEventTime() {
    return Math.min(alarms.firstTime(EVENT_TIME), stored.firstTime(EVENT_TIME));
  }

  public long hold() {
    return Math.min(alarms.holds.least(), stored.hold());
  }

  /** The oldest origin of the input of which more may yet come. */
  public long oldestOrigin() {
    return origins.least();
  }

  /** The window of the next event-time timer. */
  public @Nullable BoundedWindow nextWindow() throws IOException {
    if (stored.firstTime(EVENT_TIME) < alarms.firstTime(EVENT_TIME)) {
      return windowOf(stored.firstAddress(EVENT_TIME).namespace());
    }
    Alarms.Alarm first = alarms.first(EVENT_TIME);
    return first == null ? null : windowOf(first.data.getNamespace());
  }

  @Override
  public Instant currentProcessingTime() {
    return clock.now();
  }

  @Override
  public Instant currentSynchronizedProcessingTime() {
    return synchronizedTime;
  }

  @Override
  public Instant currentInputWatermarkTime() {
    return watermark;
  }

  @Override
  public Instant currentOutputWatermarkTime() {
    return outputWatermark;
  }
}
