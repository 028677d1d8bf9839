package dev.beamlab.engine.keyed;

import dev.beamlab.engine.runtime.Edge;
import dev.beamlab.engine.runtime.Step;
import dev.beamlab.engine.store.ByteSink;
import dev.beamlab.engine.store.Keys;
import dev.beamlab.engine.store.SpillFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.TimestampCombiner;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.apache.beam.sdk.util.VarInt;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/** How one worker forms, merges and stores the groups of one step. */
final class GroupRules {
  final Keys keys;
  final Fold fold;
  final boolean merging;
  private final WindowFn<Object, BoundedWindow> windowFn;
  private final Coder<BoundedWindow> windowCoder;
  private final TimestampCombiner timestamps;
  private final boolean sessions;

  GroupRules(Edge input, Fold fold) {
    this.fold = fold;
    keys = new Keys(input.kvCoder().getKeyCoder());
    windowFn = input.windowing().getWindowFn();
    windowCoder = input.windowCoder();
    timestamps = input.windowing().getTimestampCombiner();
    merging = input.windowing().needsMerge();
    sessions = windowFn.getClass().equals(Sessions.class);
  }

  int hash(Object identity, BoundedWindow window) {
    return Keys.hash(identity, merging || window instanceof GlobalWindow ? 0 : window.hashCode());
  }

  /** The group of the key, given its first, that an element in this window can join at once. */
  @Nullable Group joinable(Group first, BoundedWindow window) {
    if (!merging) {
      return first;
    }
    // New windows go second in the chain, so that is the likeliest.
    Group recent = first.next == null ? first : first.next;
    if (sessions && ((IntervalWindow) recent.window).intersects((IntervalWindow) window)) {
      recent.window = ((IntervalWindow) recent.window).span((IntervalWindow) window);
      return recent;
    }
    return recent.window.equals(window) ? recent : null;
  }

  void note(Group group, long timestamp, long elements) {
    group.count += elements;
    if (timestamps == TimestampCombiner.EARLIEST) {
      group.timestamp = Math.min(group.timestamp, timestamp);
    } else if (timestamps == TimestampCombiner.LATEST) {
      group.timestamp = Math.max(group.timestamp, timestamp);
    }
  }

  Instant outputTime(Group group) {
    Instant end = group.window.maxTimestamp();
    return timestamps == TimestampCombiner.END_OF_WINDOW || group.timestamp > end.getMillis()
        ? end
        : Instant.ofEpochMilli(group.timestamp);
  }

  /** Puts one group, which must be in no chain, into the table. */
  void insert(GroupTable table, Group group) {
    Group first = table.find(group.identity, group.hash, group.window);
    if (first == null) {
      table.add(group);
    } else if (merging) {
      group.next = first.next;
      first.next = group;
    } else {
      absorb(first, List.of(group));
    }
  }

  void insertAll(GroupTable table, GroupTable from) {
    for (Group first : from.groups()) {
      for (Group group = first, next; group != null; group = next) {
        next = group.next;
        group.next = null;
        insert(table, group);
      }
    }
  }

  private void absorb(Group target, List<Group> others) {
    List<@Nullable Object> accumulators = new ArrayList<>(others.size() + 1);
    accumulators.add(target.accumulator);
    for (Group other : others) {
      accumulators.add(other.accumulator);
      note(target, other.timestamp, other.count);
      target.origin = Math.min(target.origin, other.origin);
    }
    target.accumulator = fold.merge(accumulators);
  }

  /** Takes a key's chain apart and merges its windows. */
  Collection<Group> mergeWindows(Group first) throws Exception {
    if (sessions && first.next == null) {
      return List.of(first);
    }
    Map<BoundedWindow, Group> byWindow = new LinkedHashMap<>();
    for (Group group = first, next; group != null; group = next) {
      next = group.next;
      group.next = null;
      Group same = byWindow.putIfAbsent(group.window, group);
      if (same != null) {
        absorb(same, List.of(group));
      }
    }
    List<BoundedWindow> windows = new ArrayList<>(byWindow.keySet());
    windowFn.mergeWindows(
        windowFn.new MergeContext() {
          @Override
          public Collection<BoundedWindow> windows() {
            return windows;
          }

          @Override
          public void merge(Collection<BoundedWindow> toMerge, BoundedWindow result) {
            List<Group> parts = new ArrayList<>();
            for (BoundedWindow window : toMerge) {
              take(window, parts);
            }
            take(result, parts);
            if (!parts.isEmpty()) {
              Group merged = parts.get(0);
              if (parts.size() > 1) {
                absorb(merged, parts.subList(1, parts.size()));
              }
              merged.window = result;
              byWindow.put(result, merged);
            }
          }

          private void take(BoundedWindow window, List<Group> parts) {
            Group part = byWindow.remove(window);
            if (part != null) {
              parts.add(part);
            }
          }
        });
    List<Group> merged = new ArrayList<>(byWindow.values());
    merged.sort(Comparator.comparing(group -> group.window.maxTimestamp()));
    return merged;
  }

  void write(Group group, SpillFile file) throws IOException {
    ByteSink out = file.tail();
    out.writeInt(group.hash);
    keys.write(group.identity, out);
    windowCoder.encode(group.window, out);
    if (timestamps != TimestampCombiner.END_OF_WINDOW) {
      out.writeLong(group.timestamp);
    }
    VarInt.encode(group.count, out);
    // Rounds are counted from 1.
    VarInt.encode(group.origin == Step.NO_ORIGIN ? 0 : group.origin, out);
    fold.write(group.accumulator, file);
  }

  Group read(SpillFile.Reader in) throws IOException {
    int hash = in.readInt();
    Object identity = keys.read(in);
    BoundedWindow window = windowCoder.decode(in);
    long timestamp = timestamps == TimestampCombiner.END_OF_WINDOW ? 0 : in.readLong();
    long count = VarInt.decodeLong(in);
    long origin = VarInt.decodeLong(in);
    Group group =
        new Group(identity, hash, window, timestamp, origin == 0 ? Step.NO_ORIGIN : origin);
    group.count = count;
    group.accumulator = fold.read(in);
    return group;
  }
}
