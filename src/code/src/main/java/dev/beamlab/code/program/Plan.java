package dev.beamlab.code.program;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The statements that must run again for some values and steps to be today's, and no others. */
final class Plan {
  private final Bindings bindings;
  private final Staleness staleness;
  private final Set<Typed> stale;
  private final Set<Typed> planned = new HashSet<>();

  Plan(Program program, List<Setting> values, List<Typed> statements) {
    bindings = program.bindings();
    staleness = program.staleness();
    stale = new HashSet<>(staleness.stale());
    // Making an object again, for a change in place, outdates all else that took it.
    for (int before = -1; before < stale.size(); ) {
      before = stale.size();
      planned.clear();
      values.forEach(value -> need(value, false));
      statements.stream().filter(stale::contains).forEach(this::add);
      if (stale.addAll(planned)) {
        staleness.spread(stale);
      }
    }
  }

  /** In the program's order, but each after those that it takes from. */
  List<Typed> statements() {
    Set<Typed> seen = new HashSet<>();
    List<Typed> ordered = new ArrayList<>();
    bindings.order().forEach(statement -> visit(statement, seen, ordered));
    return ordered;
  }

  private void visit(Typed statement, Set<Typed> seen, List<Typed> ordered) {
    if (planned.contains(statement) && seen.add(statement)) {
      for (String name : statement.saw.keySet()) {
        Setting input = bindings.of(name, statement);
        if (input != null) {
          visit(input.by, seen, ordered);
        }
      }
      ordered.add(statement);
    }
  }

  private void add(Typed statement) {
    // One that looked is refused, whatever it needs.
    if (planned.add(statement) && !statement.isReading()) {
      for (Setting input : staleness.inputs(statement)) {
        need(input, input.ofPipeline && !statement.set.containsKey(input.name()));
      }
    }
  }

  /** {@code anyLater} is whether its object will do with the program's later changes to it. */
  private void need(Setting setting, boolean anyLater) {
    boolean usable = setting.isIntact() || (anyLater && bindings.tip(setting).isIntact());
    if (setting.by.live && (stale.contains(setting.by) || !usable)) {
      add(setting.by);
    }
  }
}
