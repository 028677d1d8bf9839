package dev.beamlab.engine.keyed;

import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.jspecify.annotations.Nullable;

/**
 * Groups by key and window, in the order of their first elements. Where windows merge, the table is
 * by key alone, and the key's other windows hang off the group found.
 */
final class GroupTable {
  private final boolean byKeyAlone;
  private final List<Group> groups = new ArrayList<>();
  private @Nullable Group[] slots = new Group[8];

  GroupTable(boolean byKeyAlone) {
    this.byKeyAlone = byKeyAlone;
  }

  @SuppressWarnings("ReferenceEquality") // A shortcut for the global window.
  @Nullable Group find(Object identity, int hash, BoundedWindow window) {
    int mask = slots.length - 1;
    for (int i = hash & mask; ; i = (i + 1) & mask) {
      Group group = slots[i];
      if (group == null
          || (group.hash == hash
              && identity.equals(group.identity)
              && (group.window == window || byKeyAlone || group.window.equals(window)))) {
        return group;
      }
    }
  }

  /** Adds a group that {@link #find} did not find. */
  void add(Group group) {
    groups.add(group);
    if (groups.size() * 2 > slots.length) {
      slots = new Group[slots.length * 4];
      for (Group each : groups) {
        place(each);
      }
    } else {
      place(group);
    }
  }

  private void place(Group group) {
    int mask = slots.length - 1;
    int i = group.hash & mask;
    while (slots[i] != null) {
      i = (i + 1) & mask;
    }
    slots[i] = group;
  }

  List<Group> groups() {
    return groups;
  }
}
