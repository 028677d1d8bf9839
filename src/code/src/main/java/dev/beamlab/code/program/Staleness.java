package dev.beamlab.code.program;

import dev.beamlab.code.graph.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which statements would not do today what they did when they last ran. */
final class Staleness {
  private final Program program;

  private final Set<Typed> stale = new HashSet<>();

  Staleness(Program program) {
    this.program = program;
    Bindings bindings = program.bindings();
    bindings.order().stream().filter(this::isChanged).forEach(stale::add);
    spread(stale);
  }

  Set<Typed> stale() {
    return stale;
  }

  /** Adds to these statements all that take anything from them. */
  void spread(Set<Typed> found) {
    for (int before = 0; before < found.size(); ) {
      before = found.size();
      for (Typed statement : program.bindings().order()) {
        if (!found.contains(statement)
            && !statement.isReading()
            && inputs(statement).stream().anyMatch(input -> found.contains(input.by))) {
          found.add(statement);
        }
      }
    }
  }

  /** What it reads and, since a step keeps the objects that it is given, their later changes. */
  List<Setting> inputs(Typed statement) {
    List<Setting> inputs = new ArrayList<>();
    for (String name : statement.saw.keySet()) {
      Setting input = program.bindings().of(name, statement);
      if (input != null) {
        inputs.add(input);
        if (!statement.applied().isEmpty()) {
          inputs.add(program.bindings().tip(input));
        }
      }
    }
    return inputs;
  }

  /** Whether the result of a look is no longer what its source would give. */
  boolean isOutdated(Typed look) {
    return look.basis != null && !look.basis.equals(Basis.signature(program, look));
  }

  /** The same as being stale, but also for the steps of one that only looked. */
  boolean hasOldSteps(Typed statement) {
    return differs(statement)
        || inputs(statement).stream().anyMatch(input -> stale.contains(input.by));
  }

  /** What a look gave stays good while the same code would give it, on new steps or old. */
  private boolean isChanged(Typed statement) {
    return statement.isReading()
        ? statement.set.values().stream().anyMatch(this::isUsed) && isOutdated(statement)
        : differs(statement);
  }

  private boolean isUsed(Setting setting) {
    return !Statement.isTemporary(setting.variable)
        || program.bindings().order().stream()
            .anyMatch(each -> each.saw.containsKey(setting.name()));
  }

  private boolean differs(Typed statement) {
    if (statement.hasLostSteps()
        || program.isEdited(statement)
        || (statement.readsStatics()
            && !statement.sawStatics.equals(program.bindings().staticsAbove(statement)))) {
      return true;
    }
    for (Setting seen : statement.saw.values()) {
      Setting now = program.bindings().of(seen.name(), statement);
      if (now == null
          || !now.isSameAs(seen, program.bindings().isChangedInPlace(seen.name()))
          || (!statement.applied().isEmpty() && isSpoilt(program.bindings().tip(now)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether its object was changed by a statement that has since been edited or deleted. */
  private static boolean isSpoilt(Setting tip) {
    return !tip.isCollected() && !tip.isIntact();
  }
}
