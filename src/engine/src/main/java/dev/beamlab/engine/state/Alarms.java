package dev.beamlab.engine.state;

import dev.beamlab.engine.runtime.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.beam.runners.core.TimerInternals.TimerData;
import org.apache.beam.sdk.state.TimeDomain;
import org.jspecify.annotations.Nullable;

/** The timers of the cells that are in memory, in the order in which they are due. */
final class Alarms {
  private static final long NO_HOLD = Step.END_OF_TIME;
  private static final int OBJECT_BYTES = 320;

  final Tally holds = new Tally(NO_HOLD);
  private final boolean timersHold;
  private final NavigableSet<Alarm> inEventTime = new TreeSet<>();
  private final NavigableSet<Alarm> inProcessingTime = new TreeSet<>();

  // The queues are brought up to date in batches, as most timers are set again before then.
  private final List<Alarm> unqueued = new ArrayList<>();

  private long made;

  static final class Alarm implements Comparable<Alarm> {
    final Cell cell;
    private final String name;
    private final long sequence;
    TimerData data;
    long time;
    private boolean queued;
    private boolean deleted;

    private Alarm(Cell cell, String name, long sequence, TimerData data) {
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

  Alarms(boolean timersHold) {
    this.timersHold = timersHold;
  }

  static String nameOf(String id, String family) {
    return family.isEmpty() ? id : id + '\0' + family;
  }

  void set(Cell cell, TimerData timer) {
    String name = nameOf(timer.getTimerId(), timer.getTimerFamilyId());
    Alarm alarm = cell.timers.get(name);
    if (alarm == null) {
      alarm = new Alarm(cell, name, made++, timer);
      cell.timers.put(name, alarm);
      cell.grow(OBJECT_BYTES);
      unqueued.add(alarm);
    } else if (alarm.queued && !alarm.data.equals(timer)) {
      dequeue(alarm);
      unqueued.add(alarm);
    }
    alarm.data = timer;
    alarm.time = timer.getTimestamp().getMillis();
  }

  void remove(Alarm alarm) {
    alarm.deleted = true;
    if (alarm.queued) {
      dequeue(alarm);
    } else if (unqueued.size() > 2 * Short.MAX_VALUE) {
      // Timers that are set and removed again count against no allowance.
      settle();
    }
    alarm.cell.timers.remove(alarm.name);
    alarm.cell.grow(-OBJECT_BYTES);
    alarm.cell.lane.mayBeEmpty(alarm.cell);
  }

  private NavigableSet<Alarm> queueOf(TimeDomain domain) {
    return domain == TimeDomain.EVENT_TIME ? inEventTime : inProcessingTime;
  }

  long holdOf(Alarm alarm) {
    return timersHold ? alarm.data.getOutputTimestamp().getMillis() : NO_HOLD;
  }

  private void dequeue(Alarm alarm) {
    alarm.queued = false;
    queueOf(alarm.data.getDomain()).remove(alarm);
    holds.move(holdOf(alarm), NO_HOLD);
  }

  void settle() {
    for (Alarm alarm : unqueued) {
      if (!alarm.deleted) {
        alarm.queued = true;
        queueOf(alarm.data.getDomain()).add(alarm);
        holds.move(NO_HOLD, holdOf(alarm));
      }
    }
    unqueued.clear();
  }

  /** The two kinds of processing time share a queue. */
  @Nullable Alarm first(TimeDomain domain) {
    return queueOf(domain).isEmpty() ? null : queueOf(domain).first();
  }

  long firstTime(TimeDomain domain) {
    Alarm first = first(domain);
    return first == null ? Long.MAX_VALUE : first.time;
  }

  void clear() {
    inEventTime.clear();
    inProcessingTime.clear();
    holds.clear();
  }
}
