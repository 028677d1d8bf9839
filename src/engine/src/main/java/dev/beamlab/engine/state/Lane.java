package dev.beamlab.engine.state;

import dev.beamlab.engine.runtime.Copier;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.Scratch;
import dev.beamlab.engine.store.SortedStore;
import dev.beamlab.engine.store.StoredTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.state.StateContext;

/** What the cells of one lane share: memory, a store, and what is known of the call under way. */
final class Lane {
  /** The first byte of a key in the store tells whose it is. The rest are {@link StoredCells}'. */
  static final int CONTENTS = 0;

  final SortedStore store;
  final ByteSink buffer = new ByteSink();
  final Set<ObjectSlot<?>> uncopied = new HashSet<>();
  final Map<String, StateTag<?>> tags = new HashMap<>();
  final List<Cell> emptied = new ArrayList<>();

  private final Scratch.Lease lease;
  private final Map<String, Copier> copiers = new HashMap<>();
  private final Map<String, StoredTable.Layout<?, ?>> layouts = new HashMap<>();
  private String binding = "";
  private long weight;
  private boolean full;
  private long ids;
  private long originRead = Step.NO_ORIGIN;

  Lane(Scratch scratch) {
    store = new SortedStore(scratch);
    lease = scratch.lease();
  }

  @SuppressWarnings("deprecation") // Beam has no other binder for a tag.
  Slot bind(Cell cell, StateTag<?> tag, StateContext<?> context) {
    binding = tag.getId();
    tags.putIfAbsent(binding, tag);
    return (Slot) tag.bind(new SlotBinder(cell, context));
  }

  /** The copier of the tag that is being bound. */
  @SuppressWarnings("unchecked") // It only gets that tag's values.
  Copier copierFor(Coder<?> coder) {
    return copiers.computeIfAbsent(binding, id -> new Copier((Coder<Object>) coder));
  }

  @SuppressWarnings("unchecked") // A tag has one type.
  <K, V> StoredTable.Layout<K, V> layoutOf(StateTag<?> tag, Coder<K> keys, Coder<V> values) {
    return (StoredTable.Layout<K, V>)
        layouts.computeIfAbsent(tag.getId(), id -> StoredTable.Layout.of(keys, values));
  }

  long newId() {
    return ids++;
  }

  /** The start of the keys under which one slot keeps its contents. */
  static ByteSink contentsOf(long id) {
    ByteSink key = new ByteSink();
    key.write(CONTENTS);
    key.writeLong(id);
    return key;
  }

  void grow(long bytes) {
    weight += bytes;
    full |= lease.grow(bytes);
  }

  long weight() {
    return weight;
  }

  /** Whether memory has been short since the cells last went to the store. */
  boolean isFull() {
    return full;
  }

  void emptiedMemory() {
    lease.release();
    uncopied.clear();
    weight = 0;
    full = false;
  }

  void mayBeEmpty(Cell cell) {
    if (cell.origin != Step.NO_ORIGIN) {
      emptied.add(cell);
    }
  }

  /** Notes a read of elements that the call may move to another cell, as when windows merge. */
  void readFrom(Cell cell) {
    originRead = Math.min(originRead, cell.origin);
  }

  void movedTo(Cell cell) {
    cell.origin = Math.min(cell.origin, originRead);
  }

  void endCall() {
    originRead = Step.NO_ORIGIN;
    emptied.clear();
  }
}
