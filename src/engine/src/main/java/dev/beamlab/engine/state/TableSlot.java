package dev.beamlab.engine.state;

import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import dev.beamlab.engine.store.StoredTable;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.sdk.state.MapState;
import org.apache.beam.sdk.state.MultimapState;
import org.apache.beam.sdk.state.OrderedListState;
import org.apache.beam.sdk.state.ReadableState;
import org.apache.beam.sdk.state.ReadableStates;
import org.apache.beam.sdk.state.SetState;
import org.apache.beam.sdk.values.TimestampedValue;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** State whose entries are each kept in the lane's store, so that one key's may exceed memory. */
abstract class TableSlot<K, V> extends Slot {
  private final StoredTable.Layout<K, V> layout;
  StoredTable<K, V> table;

  TableSlot(Cell cell, StoredTable.Layout<K, V> layout) {
    super(cell);
    this.layout = layout;
    table =
        new StoredTable<>(cell.lane.store, Lane.contentsOf(cell.lane.newId()).toArray(), layout);
  }

  public final ReadableState<Iterable<K>> keys() {
    return later(() -> table.keys());
  }

  public final ReadableState<Iterable<Map.Entry<K, V>>> entries() {
    return later(() -> table.entries(AbstractMap.SimpleImmutableEntry::new));
  }

  @Override
  final boolean isCleared() {
    return table.isEmpty();
  }

  @Override
  final void empty() {
    table.clear();
  }

  @Override
  final void save(ByteSink out) {
    table.writeTo(out);
  }

  @Override
  final void restore(ByteSource in) throws IOException {
    table = StoredTable.readFrom(in, cell.lane.store, layout);
  }

  static final class OfMap<K, V> extends TableSlot<K, V> implements MapState<K, V> {
    OfMap(Cell cell, StoredTable.Layout<K, V> layout) {
      super(cell, layout);
    }

    @Override
    public void put(K key, V value) {
      table.set(key, value);
    }

    @Override
    public ReadableState<@Nullable V> computeIfAbsent(
        K key, Function<? super K, ? extends V> make) {
      V before = table.getOrDefault(key, null);
      if (before == null) {
        table.set(key, make.apply(key));
      }
      return Slot.<@Nullable V>later(() -> before);
    }

    @Override
    public void remove(K key) {
      table.unset(key);
    }

    @Override
    public ReadableState<@Nullable V> get(K key) {
      return getOrDefault(key, null);
    }

    @Override
    public ReadableState<@Nullable V> getOrDefault(K key, @Nullable V absent) {
      return Slot.<@Nullable V>later(() -> table.getOrDefault(key, absent));
    }

    @Override
    public ReadableState<Iterable<V>> values() {
      return later(() -> table.entries((key, value) -> value));
    }
  }

  static final class OfSet<T> extends TableSlot<T, Void> implements SetState<T> {
    OfSet(Cell cell, StoredTable.Layout<T, Void> layout) {
      super(cell, layout);
    }

    @Override
    public void add(T value) {
      table.set(value, null);
    }

    @Override
    public ReadableState<Boolean> addIfAbsent(T value) {
      boolean absent = !table.isSet(value);
      add(value);
      return ReadableStates.immediate(absent);
    }

    @Override
    public ReadableState<Boolean> contains(T value) {
      return ReadableStates.immediate(table.isSet(value));
    }

    @Override
    public void remove(T value) {
      table.unset(value);
    }

    @Override
    public Iterable<T> read() {
      return table.keys();
    }

    @Override
    public OfSet<T> readLater() {
      return this;
    }
  }

  static final class OfMultimap<K, V> extends TableSlot<K, V> implements MultimapState<K, V> {
    OfMultimap(Cell cell, StoredTable.Layout<K, V> layout) {
      super(cell, layout);
    }

    @Override
    public void put(K key, V value) {
      table.add(key, value);
    }

    @Override
    public ReadableState<Iterable<V>> get(K key) {
      return later(() -> table.get(key));
    }

    @Override
    public void remove(K key) {
      table.removeAll(key);
    }

    @Override
    public ReadableState<Boolean> containsKey(K key) {
      return later(() -> !table.get(key).isEmpty());
    }
  }

  static final class OfOrderedList<T> extends TableSlot<Instant, T> implements OrderedListState<T> {
    OfOrderedList(Cell cell, StoredTable.Layout<Instant, T> layout) {
      super(cell, layout);
    }

    @Override
    public void add(TimestampedValue<T> value) {
      table.add(value.getTimestamp(), value.getValue());
    }

    @Override
    public Iterable<TimestampedValue<T>> read() {
      return table.entries((time, value) -> TimestampedValue.of(value, time));
    }

    @Override
    public Iterable<TimestampedValue<T>> readRange(Instant from, Instant to) {
      return table.entries(from, to, (time, value) -> TimestampedValue.of(value, time));
    }

    @Override
    public void clearRange(Instant from, Instant to) {
      table.clear(from, to);
    }

    @Override
    public OfOrderedList<T> readLater() {
      return this;
    }

    @Override
    public OfOrderedList<T> readRangeLater(Instant from, Instant to) {
      return this;
    }
  }
}
