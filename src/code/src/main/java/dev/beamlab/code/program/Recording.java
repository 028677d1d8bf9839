package dev.beamlab.code.program;

import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Variable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Notes in a statement what its latest run read and set. */
record Recording(Program program, Typed statement, Entry entry) {
  void make() {
    boolean idle = entry.steps().isEmpty() && entry.writes().isEmpty();
    Footprint footprint =
        idle && (statement.looked || entry.failed())
            ? Footprint.NONE
            : Footprint.of(entry, program.journal, program.holders);
    Map<String, Setting> saw = new LinkedHashMap<>();
    for (String name : footprint.reads()) {
      Optional.ofNullable(program.held.get(name)).ifPresent(held -> saw.put(name, held));
    }
    boolean mayHoldSteps =
        !statement.looked
            && (!entry.steps().isEmpty() || saw.values().stream().anyMatch(it -> it.ofPipeline));
    Map<String, Setting> set = new LinkedHashMap<>();
    for (String name : changed(footprint)) {
      Variable variable = program.journal.variable(name, Integer.MAX_VALUE).orElse(null);
      Setting before = program.held.get(name);
      if (variable == null) {
        continue;
      }
      if (before == null
          || footprint.assigns().contains(name)
          || before.value() != variable.value()) {
        set.put(name, new Setting(statement, variable, null, mayHoldSteps));
      } else {
        saw.put(name, before);
        set.put(name, new Setting(statement, variable, before, mayHoldSteps || before.ofPipeline));
      }
    }
    entry.outOfOrder(saw.values().stream().anyMatch(it -> it.variable.isDisplaced()));
    program.held.putAll(set);
    statement.entry = entry;
    statement.footprint = footprint;
    statement.saw = saw;
    statement.sawStatics =
        statement.readsStatics() ? program.bindings().staticsAbove(statement) : List.of();
    statement.set = set;
  }

  /** What the steps of a run change as they go is no part of the program. */
  private Set<String> changed(Footprint footprint) {
    Set<String> changed = new LinkedHashSet<>(entry.failed() ? Set.of() : footprint.assigns());
    if (!statement.looked) {
      entry.writes().keySet().forEach(variable -> changed.add(variable.name()));
      changed.addAll(entry.failed() ? Set.of() : footprint.changes());
    } else if (!entry.failed()) {
      // Such as list.addAll(collect(words)).
      changed.addAll(footprint.changes());
    }
    return changed;
  }
}
