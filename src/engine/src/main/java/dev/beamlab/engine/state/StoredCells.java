package dev.beamlab.engine.state;

import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.ByteSource;
import dev.beamlab.engine.store.Chunk;
import dev.beamlab.engine.store.Keys;
import dev.beamlab.engine.store.SortedStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.beam.runners.core.StateNamespaces;
import org.apache.beam.runners.core.StateTag;
import org.apache.beam.runners.core.TimerInternals;
import org.apache.beam.runners.core.TimerInternals.TimerData;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.state.StateContexts;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * The cells that memory had no room for. Each is listed by its first timer in each time domain, and
 * by its hold, so that the earliest can be found without loading any.
 */
final class StoredCells {
  private static final int CELLS = Lane.CONTENTS + 1;
  private static final int LISTS = CELLS + 1;
  private static final List<TimeDomain> DOMAINS = List.of(TimeDomain.values());
  private static final int HOLDS = DOMAINS.size();
  private static final int ADDRESS_IN_LIST = 1 + Long.BYTES;
  private static final int LISTING_BYTES = 160;
  private static final Chunk LISTED = Chunk.of(new ByteSink());

  private final Lane lane;
  private final Alarms alarms;
  private final Keys keys;
  private final Coder<BoundedWindow> windowCoder;
  private final Coder<TimerData> timerCoder;
  private final Listing[] lists = new Listing[HOLDS + 1];
  private long count;

  /** Goes through one list as it was after the last cells were stored. */
  private final class Listing {
    Iterator<SortedStore.Entry> rest = Collections.emptyIterator();
    byte @Nullable [] first;

    /** Those of the rest whose cells have been loaded. */
    Set<ByteBuffer> gone = new HashSet<>();

    byte @Nullable [] first() {
      while (first == null && count > 0 && rest.hasNext()) {
        byte[] key = rest.next().key();
        if (gone.remove(ByteBuffer.wrap(key))) {
          lane.grow(-LISTING_BYTES);
        } else {
          first = key;
        }
      }
      return first;
    }

    void remove(byte[] key) {
      lane.store.remove(key);
      if (Arrays.equals(first, key)) {
        first = null;
      } else {
        gone.add(ByteBuffer.wrap(key));
        lane.grow(LISTING_BYTES);
      }
    }

    long time() {
      byte[] key = first();
      return key == null ? Long.MAX_VALUE : ByteBuffer.wrap(key).getLong(1) ^ Long.MIN_VALUE;
    }
  }

  StoredCells(Lane lane, Alarms alarms, Keys keys, Coder<BoundedWindow> windowCoder) {
    this.lane = lane;
    this.alarms = alarms;
    this.keys = keys;
    this.windowCoder = windowCoder;
    timerCoder = TimerInternals.TimerDataCoderV2.of(windowCoder);
    Arrays.setAll(lists, i -> new Listing());
  }

  void storeAll(Collection<Cell> cells) throws IOException {
    ByteSink out = new ByteSink();
    for (Cell cell : cells) {
      out.clear();
      out.writeLong(cell.origin);
      VarInt.encode(cell.timers.size(), out);
      for (Alarms.Alarm alarm : cell.timers.values()) {
        timerCoder.encode(alarm.data, out);
      }
      byte[] key = keyOf(cell.address);
      listingsOf(cell, key).forEach(listing -> lane.store.put(listing, LISTED));
      for (Map.Entry<String, Slot> slot : cell.slots.entrySet()) {
        if (!slot.getValue().isCleared()) {
          StringUtf8Coder.of().encode(slot.getKey(), out);
          slot.getValue().save(out);
        }
      }
      lane.store.put(key, Chunk.of(out));
      count++;
    }
    for (int i = 0; i < lists.length; i++) {
      lists[i].rest = lane.store.startingWith(new byte[] {(byte) (LISTS + i)}).iterator();
      lists[i].first = null;
      lists[i].gone = new HashSet<>();
    }
  }

  /** Gives a new cell what was stored under its address, if anything, and forgets that. */
  void moveInto(Cell cell) throws IOException {
    if (count == 0) {
      return;
    }
    byte[] key = keyOf(cell.address);
    Chunk stored = lane.store.get(key);
    if (stored == null) {
      return;
    }
    ByteSource in = stored.reader();
    cell.origin = in.readLong();
    cell.talliedOrigin = cell.origin;
    for (int timers = VarInt.decodeInt(in); timers > 0; timers--) {
      alarms.set(cell, timerCoder.decode(in));
    }
    while (in.available() > 0) {
      StateTag<?> tag = Objects.requireNonNull(lane.tags.get(StringUtf8Coder.of().decode(in)));
      // Beam's runners give a DoFn's state no other context.
      cell.slot(tag, StateContexts.nullContext()).restore(in);
    }
    for (byte[] listing : listingsOf(cell, key)) {
      lists[listing[0] - LISTS].remove(listing);
    }
    lane.store.remove(key);
    count--;
  }

  private byte[] keyOf(Cell.Address address) throws IOException {
    ByteSink key = new ByteSink();
    key.write(CELLS);
    keys.write(address.identity(), key);
    StringUtf8Coder.of().encode(address.namespace().stringKey(), key);
    return key.toArray();
  }

  private List<byte[]> listingsOf(Cell cell, byte[] key) {
    long[] times = new long[lists.length];
    Arrays.fill(times, Long.MAX_VALUE);
    times[HOLDS] = cell.hold();
    for (Alarms.Alarm alarm : cell.timers.values()) {
      int domain = DOMAINS.indexOf(alarm.data.getDomain());
      times[domain] = Math.min(times[domain], alarm.time);
      times[HOLDS] = Math.min(times[HOLDS], alarms.holdOf(alarm));
    }
    List<byte[]> listings = new ArrayList<>();
    for (int i = 0; i < times.length; i++) {
      if (times[i] < Step.END_OF_TIME) {
        listings.add(
            ByteBuffer.allocate(ADDRESS_IN_LIST + key.length)
                .put((byte) (LISTS + i))
                .putLong(times[i] ^ Long.MIN_VALUE)
                .put(key)
                .array());
      }
    }
    return listings;
  }

  long hold() {
    return lists[HOLDS].time();
  }

  /** When the first timer is due, or {@code Long.MAX_VALUE}. */
  long firstTime(TimeDomain domain) {
    return lists[DOMAINS.indexOf(domain)].time();
  }

  /** Whose that timer is. */
  Cell.Address firstAddress(TimeDomain domain) throws IOException {
    ByteSource in = new ByteSource(Objects.requireNonNull(lists[DOMAINS.indexOf(domain)].first()));
    in.skipNBytes(ADDRESS_IN_LIST + 1);
    return new Cell.Address(
        keys.read(in), StateNamespaces.fromString(StringUtf8Coder.of().decode(in), windowCoder));
  }
}
