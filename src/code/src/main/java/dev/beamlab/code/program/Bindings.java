package dev.beamlab.code.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each name means at each place in the program as it now stands: the last statement above that
 * sets it or, at a prompt, the declaration that has since taken that one's place.
 */
final class Bindings {
  private final List<Typed> order;
  private final Map<Typed, Integer> positions = new HashMap<>();
  private final Map<String, List<Typed>> writers = new HashMap<>();
  private final Map<String, List<Typed>> definers = new HashMap<>();

  private final Set<Cell> cellsWithSteps = new HashSet<>();

  Bindings(List<Typed> order) {
    this.order = order;
    for (Typed statement : order) {
      positions.put(statement, positions.size());
      for (String name : statement.set.keySet()) {
        writers.computeIfAbsent(name, unused -> new ArrayList<>()).add(statement);
      }
      if (!statement.applied().isEmpty() && !statement.cell.isPrompt()) {
        cellsWithSteps.add(statement.cell);
      } else if (statement.defines != null) {
        definers.computeIfAbsent(statement.defines.form(), it -> new ArrayList<>()).add(statement);
      }
    }
  }

  List<Typed> order() {
    return order;
  }

  /** One that is running is not yet in the program, and stands after all that its cell has. */
  int position(Typed statement) {
    return positions.getOrDefault(statement, statement.askedAt);
  }

  /** What a statement would read if it ran in its place; null if nothing sets that variable. */
  @Nullable Setting of(String name, Typed reader) {
    Setting seen = reader.saw.get(name);
    if (seen != null && reader.pinned.contains(name)) {
      return seen.by.set.getOrDefault(name, seen);
    }
    Cell preferred = reader.prefers.get(name);
    Setting found = null;
    for (Setting setting : settings(name)) {
      if (!setting.by.equals(reader)
          && (position(setting.by) < position(reader)
              || setting.by.cell.equals(preferred)
              || (found == null && isDeclaredBelow(setting, reader)))) {
        found = setting;
      }
    }
    Typed maker = found == null ? null : origin(found).by;
    if (maker == null || maker.successor == null || !maker.declares().equals(name)) {
      return found;
    }
    while (maker.successor != null && maker.successor.live) {
      maker = maker.successor;
    }
    Setting declared = maker.set.get(name);
    return declared == null || maker.equals(reader) ? found : tip(declared);
  }

  /** A cell may use what a lower one declares, unless that is there for other steps' sake. */
  private boolean isDeclaredBelow(Setting setting, Typed reader) {
    Setting seen = reader.saw.get(setting.name());
    return setting.declares()
        && !setting.by.cell.equals(reader.cell)
        && (seen == null
            || seen.by.cell.equals(setting.by.cell)
            || seen.by.source.equals(setting.by.source)
            || order.subList(position(setting.by), order.size()).stream()
                .noneMatch(it -> !it.applied().isEmpty() && it.saw.containsKey(setting.name())));
  }

  /** The same after every change in place, which whoever holds the object sees. */
  Setting tip(Setting setting) {
    Setting tip = setting;
    for (Setting later : after(setting)) {
      if (!later.inPlace) {
        break;
      }
      tip = later;
    }
    return tip;
  }

  /** The setting that made the object, before any change in place. */
  Setting origin(Setting setting) {
    Setting origin = setting;
    for (Setting earlier : settings(setting.name())) {
      if (setting.inPlace && !earlier.inPlace && position(earlier.by) < position(setting.by)) {
        origin = earlier;
      }
    }
    return origin;
  }

  /** Whether any statement changes this variable's object in place. */
  boolean isChangedInPlace(String name) {
    return settings(name).stream().anyMatch(each -> each.inPlace);
  }

  /**
   * What a step's function reads from a variable during a look. That follows assignments, but a
   * name that a later cell declares is another variable.
   */
  @Nullable Setting onWorkers(String name, Typed step, Typed look) {
    Setting last = of(name, step);
    for (Setting later : last == null ? List.<Setting>of() : after(last)) {
      if (later.declares() && !later.by.cell.isPrompt()) {
        return last;
      } else if (later.inPlace
          || position(later.by) < position(look)
          || later.by.cell.equals(look.prefers.get(name))) {
        last = later;
      }
    }
    return last;
  }

  /**
   * The definition that a statement's steps have during a look: the last above the look, short of
   * one that a later cell makes for steps of its own.
   */
  @Nullable Typed definition(String form, Typed user, Typed look) {
    Typed found = null;
    for (Typed definer : definers.getOrDefault(form, List.of())) {
      if (found == null || position(definer) < position(user)) {
        found = definer;
      } else if (cellsWithSteps.contains(definer.cell) && !definer.cell.equals(user.cell)) {
        break;
      } else if (position(definer) < position(look) || definer.cell.document == null) {
        found = definer;
      }
    }
    return found;
  }

  /** A statement, and all that it takes anything from, short of what a look gave. */
  Set<Typed> builtOn(Typed statement) {
    Set<Typed> found = new LinkedHashSet<>();
    Deque<Typed> pending = new ArrayDeque<>(List.of(statement));
    while (!pending.isEmpty()) {
      Typed next = pending.remove();
      if (found.add(next) && (!next.isReading() || next.equals(statement))) {
        for (String name : next.saw.keySet()) {
          Optional.ofNullable(of(name, next)).ifPresent(it -> pending.add(it.by));
        }
      }
    }
    return found;
  }

  /** The statements above this one that set static fields or system properties. */
  List<String> staticsAbove(Typed reader) {
    return order.stream()
        .filter(each -> each.setsStatics() && position(each) < position(reader))
        .map(each -> each.source)
        .toList();
  }

  /** Whether this is the one definition of its form. */
  boolean isOnly(String form, Typed definition) {
    return List.of(definition).equals(definers.get(form));
  }

  List<Setting> settings(String name) {
    return writers.getOrDefault(name, List.of()).stream()
        .map(writer -> Objects.requireNonNull(writer.set.get(name)))
        .toList();
  }

  private List<Setting> after(Setting setting) {
    int position = position(setting.by);
    return settings(setting.name()).stream().filter(each -> position(each.by) > position).toList();
  }
}
