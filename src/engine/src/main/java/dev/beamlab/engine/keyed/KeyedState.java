package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Clock;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.beam.runners.core.InMemoryStateInternals;
import org.apache.beam.runners.core.StateInternals;
import org.apache.beam.runners.core.StateNamespace;
import org.apache.beam.runners.core.StateNamespaces;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.sdk.state.State;
import org.apache.beam.sdk.state.StateContext;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.WatermarkHoldState;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state, timers and watermark holds of one lane's keys, as Beam's runners see them: through
 * whichever key is selected. A key and window with nothing left in it takes no memory.
 */
public final class KeyedState implements StateInternals, TimerInternals {
  private static final long NO_HOLD = Step.END_OF_TIME;

  private final Clock clock;
  private final Keys keys;
  private final boolean timersHold;
  private final Map<Address, Cell> cells = new HashMap<>();
  private final NavigableSet<Alarm> eventTimers = new TreeSet<>();
  private final NavigableSet<Alarm> processingTimers = new TreeSet<>();
  private final NavigableMap<Long, Integer> holds = new TreeMap<>();
  // Queues and holds are brought up to date in batches, as most timers are set again before then.
  private final List<Alarm> unqueued = new ArrayList<>();
  private final List<Cell> touched = new ArrayList<>();
  private Object selected = "";
  private @Nullable Cell last;
  private Instant watermark = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private Instant outputWatermark = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private Instant synchronizedTime = BoundedWindow.TIMESTAMP_MIN_VALUE;
  private long alarmsMade;

  private record Address(Object identity, StateNamespace namespace) {}

  /** One key in one window. */
  private static final class Cell {
    final Address address;
    final Map<String, State> states = new HashMap<>(4);
    final Map<String, Alarm> timers = new HashMap<>(4);
    long hold = NO_HOLD;
    boolean isTouched;

    Cell(Address address) {
      this.address = address;
    }
  }

  private static final class Alarm implements Comparable<Alarm> {
    final Cell cell;
    final String name;
    final long sequence;
    TimerData data;
    long time;
    boolean queued;
    boolean deleted;

    Alarm(Cell cell, String name, long sequence, TimerData data) {
      this.cell = cell;
      this.name = name;
      this.sequence = sequence;
      this.data = data;
    }

    @Override
    public int compareTo(Alarm other) {
      int order = Long.compare(time, other.time);
      if (order == 0) {
        order = data.getOutputTimestamp().compareTo(other.data.getOutputTimestamp());
      }
      if (order == 0) {
        order = name.compareTo(other.name);
      }
      return order != 0 ? order : Long.compare(sequence, other.sequence);
    }
  }

  KeyedState(Clock clock, Keys keys, boolean timersHold) {
    this.clock = clock;
    this.keys = keys;
    this.timersHold = timersHold;
  }

  Keys keys() {
    return keys;
  }

  public void select(Object identity) {
    selected = identity;
    last = null;
  }

  void setWatermarks(long input, long output) {
    watermark = Instant.ofEpochMilli(input);
    outputWatermark = Instant.ofEpochMilli(output);
  }

  /** The time at which the turn began, when every step upstream had had its own. */
  void setSynchronizedTime(long millis) {
    synchronizedTime = Instant.ofEpochMilli(millis);
  }

  static BoundedWindow windowOf(StateNamespace namespace) {
    return ((StateNamespaces.WindowNamespace<?>) namespace).getWindow();
  }

  private Cell cell(StateNamespace namespace) {
    Cell cell = last;
    if (cell == null || !cell.address.namespace.equals(namespace)) {
      cell = cells.computeIfAbsent(new Address(selected, namespace), Cell::new);
      last = cell;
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
  @SuppressWarnings({"unchecked", "deprecation"}) // A tag has one type; Beam has no other binder.
  public <T extends State> T state(StateNamespace namespace, StateTag<T> tag, StateContext<?> c) {
    Map<String, State> states = cell(namespace).states;
    T state = (T) states.get(tag.getId());
    if (state == null) {
      state = tag.bind(new InMemoryStateInternals.InMemoryStateBinder(c));
      states.put(tag.getId(), state);
    }
    return state;
  }

  /** Forgets all of the selected key's state and timers in a window. */
  public void clear(StateNamespace namespace) {
    Cell cell = cell(namespace);
    cell.states.clear();
    cell.timers.values().forEach(this::cancel);
    cell.timers.clear();
  }

  public boolean hasTimer(StateNamespace namespace, String id) {
    return cell(namespace).timers.containsKey(id);
  }

  private static String nameOf(String id, String family) {
    return family.isEmpty() ? id : id + '\0' + family;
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
    Cell cell = cell(timer.getNamespace());
    String name = nameOf(timer.getTimerId(), timer.getTimerFamilyId());
    Alarm alarm = cell.timers.get(name);
    if (alarm == null) {
      alarm = new Alarm(cell, name, alarmsMade++, timer);
      cell.timers.put(name, alarm);
      unqueued.add(alarm);
    } else if (alarm.queued && !alarm.data.equals(timer)) {
      dequeue(alarm);
      unqueued.add(alarm);
    }
    alarm.data = timer;
    alarm.time = timer.getTimestamp().getMillis();
  }

  @Override
  public void deleteTimer(StateNamespace namespace, String id, String family, TimeDomain domain) {
    deleteTimer(namespace, id, family);
  }

  @Override
  @SuppressWarnings("deprecation") // Part of the interface.
  public void deleteTimer(StateNamespace namespace, String id, String family) {
    Alarm alarm = cell(namespace).timers.remove(nameOf(id, family));
    if (alarm != null) {
      cancel(alarm);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Beam's trigger machinery still calls it.
  public void deleteTimer(TimerData timer) {
    deleteTimer(timer.getNamespace(), timer.getTimerId(), timer.getTimerFamilyId());
  }

  private void cancel(Alarm alarm) {
    alarm.deleted = true;
    if (alarm.queued) {
      dequeue(alarm);
    }
  }

  private NavigableSet<Alarm> queueOf(Alarm alarm) {
    return alarm.data.getDomain() == TimeDomain.EVENT_TIME ? eventTimers : processingTimers;
  }

  private long holdOf(Alarm alarm) {
    return timersHold ? alarm.data.getOutputTimestamp().getMillis() : NO_HOLD;
  }

  private void dequeue(Alarm alarm) {
    alarm.queued = false;
    queueOf(alarm).remove(alarm);
    moveHold(holdOf(alarm), NO_HOLD);
  }

  private void moveHold(long from, long to) {
    if (from != to) {
      if (from < NO_HOLD) {
        holds.computeIfPresent(from, (time, count) -> count == 1 ? null : count - 1);
      }
      if (to < NO_HOLD) {
        holds.merge(to, 1, Integer::sum);
      }
    }
  }

  private void settle() {
    for (Alarm alarm : unqueued) {
      if (!alarm.deleted) {
        alarm.queued = true;
        queueOf(alarm).add(alarm);
        moveHold(NO_HOLD, holdOf(alarm));
      }
    }
    unqueued.clear();
    for (Cell cell : touched) {
      cell.isTouched = false;
      long hold = NO_HOLD;
      boolean empty = cell.timers.isEmpty();
      for (State state : cell.states.values()) {
        if (!((InMemoryStateInternals.InMemoryState<?>) state).isCleared()) {
          empty = false;
          if (state instanceof WatermarkHoldState held) {
            hold = Math.min(hold, held.read().getMillis());
          }
        }
      }
      moveHold(cell.hold, hold);
      cell.hold = hold;
      if (empty) {
        cells.remove(cell.address);
      }
    }
    touched.clear();
    last = null;
  }

  private static boolean isDue(NavigableSet<Alarm> queue, long time) {
    return !queue.isEmpty() && queue.first().time < time;
  }

  boolean hasDueTimer(long watermark, long now) {
    return isDue(eventTimers, watermark) || isDue(processingTimers, now);
  }

  boolean hasDueUnsynchronizedTimer(long now) {
    return isDue(processingTimers, now)
        && processingTimers.first().data.getDomain() == TimeDomain.PROCESSING_TIME;
  }

  /** Removes the next timer that is due, and selects its key. */
  @Nullable TimerData takeDueTimer(long now) {
    settle();
    if (!hasDueTimer(watermark.getMillis(), now)) {
      return null;
    }
    Alarm alarm =
        (isDue(eventTimers, watermark.getMillis()) ? eventTimers : processingTimers).first();
    dequeue(alarm);
    alarm.cell.timers.remove(alarm.name);
    select(alarm.cell.address.identity);
    touch(alarm.cell);
    last = alarm.cell;
    return alarm.data;
  }

  /**
   * Removes the event-time timers that are due in the same key and window as the last one taken.
   */
  void dropOtherDueTimers() {
    for (Iterator<Alarm> it = Objects.requireNonNull(last).timers.values().iterator();
        it.hasNext(); ) {
      Alarm alarm = it.next();
      if (alarm.data.getDomain() == TimeDomain.EVENT_TIME && alarm.time < watermark.getMillis()) {
        cancel(alarm);
        it.remove();
      }
    }
  }

  long nextEventTime() {
    return eventTimers.isEmpty() ? NO_HOLD : eventTimers.first().time;
  }

  long hold() {
    return holds.isEmpty() ? NO_HOLD : holds.firstKey();
  }

  /** The window of the next event-time timer. */
  @Nullable BoundedWindow nextWindow() {
    return eventTimers.isEmpty() ? null : windowOf(eventTimers.first().data.getNamespace());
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
