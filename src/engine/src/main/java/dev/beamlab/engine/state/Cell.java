package dev.beamlab.engine.state;

import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.Keys;
import java.util.HashMap;
import java.util.Map;
import org.apache.beam.runners.core.StateNamespace;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.sdk.state.StateContext;

/** The state and timers of one key in one window. */
final class Cell {
  private static final int OBJECT_BYTES = 400;

  record Address(Object identity, StateNamespace namespace) {}

  final Lane lane;
  final Address address;
  final Map<String, Slot> slots = new HashMap<>(4);
  final Map<String, Alarms.Alarm> timers = new HashMap<>(4);

  /** The oldest origin of what has gone into it since it last held no input. */
  long origin = Step.NO_ORIGIN;

  // What the lane's tallies have for this cell.
  long talliedOrigin = Step.NO_ORIGIN;
  long talliedHold = Step.END_OF_TIME;

  boolean isTouched;
  private long weight;

  Cell(Lane lane, Address address) {
    this.lane = lane;
    this.address = address;
    grow(OBJECT_BYTES + Keys.weigh(address.identity));
  }

  void grow(long bytes) {
    if (bytes != 0) {
      weight += bytes;
      lane.grow(bytes);
    }
  }

  void release() {
    grow(-weight);
  }

  Slot slot(StateTag<?> tag, StateContext<?> context) {
    Slot slot = slots.get(tag.getId());
    if (slot == null) {
      slot = lane.bind(this, tag, context);
      slots.put(tag.getId(), slot);
    }
    return slot;
  }

  boolean hasState() {
    for (Slot slot : slots.values()) {
      if (!slot.isCleared()) {
        return true;
      }
    }
    return false;
  }

  /** Where its state, timers aside, holds the watermark. */
  long hold() {
    long hold = Step.END_OF_TIME;
    for (Slot slot : slots.values()) {
      if (slot instanceof ObjectSlot.Hold held && held.value != null) {
        hold = Math.min(hold, held.value.getMillis());
      }
    }
    return hold;
  }
}
