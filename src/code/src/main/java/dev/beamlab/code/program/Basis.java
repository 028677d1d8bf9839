package dev.beamlab.code.program;

import dev.beamlab.code.Fingerprint;
import dev.beamlab.code.source.Uses.Timing;
import dev.beamlab.code.source.Uses.Use;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements and definitions that a look stands on, told from their source. */
final class Basis {
  private final Program program;
  private final Bindings bindings;
  private final Typed look;
  private final Set<Typed> statements = new LinkedHashSet<>();
  private final Set<Typed> definitions = new LinkedHashSet<>();

  /** Each definition that is used and that no cell has any more, with a statement that uses it. */
  private final Map<Typed, Typed> orphans = new LinkedHashMap<>();

  Basis(Program program, Typed look) {
    this.program = program;
    this.bindings = program.bindings();
    this.look = look;
  }

  /** All that a finished look has shown, in a form that is equal for an equal result. */
  static List<?> signature(Program program, Typed look) {
    Basis basis = new Basis(program, look).with(List.of(look));
    if (look.seesAllSteps) {
      List<Typed> above = basis.bindings.order().subList(0, basis.bindings.position(look));
      basis.with(above.stream().filter(Typed::isWanted).toList());
    }
    List<Object> signature = new ArrayList<>();
    for (Typed each :
        Stream.concat(basis.statements.stream(), basis.definitions.stream()).toList()) {
      signature.add(each.source.strip());

      signature.add(each.readsStatics() ? basis.bindings.staticsAbove(each) : List.of());
      for (Setting setting : each.set.values()) {
        // The same source gives another value if it reads the clock or a file.
        if (!each.looked && each.saw.isEmpty() && setting.state.sight() == Fingerprint.Sight.DATA) {
          signature.add(setting.state.content());
        }
      }
    }
    return signature;
  }

  Set<Typed> definitions() {
    return definitions;
  }

  Map<Typed, Typed> orphans() {
    return orphans;
  }

  /** Adds these statements, and all that they need. */
  Basis with(Collection<Typed> roots) {
    Deque<Typed> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      Typed next = pending.remove();
      if (statements.add(next)) {
        Set<String> names = new LinkedHashSet<>(next.saw.keySet());
        for (Use use : uses(next)) {
          names.add(use.name());
          if (use.timing() != Timing.NOW) {
            add(bindings.onWorkers(use.name(), next, look), pending);
          }
        }
        names.forEach(name -> add(bindings.of(name, next), pending));
      }
    }
    return this;
  }

  /** The names other than methods' in a statement, and in the definitions that it leads to. */
  List<Use> uses(Typed statement) {
    List<Use> found = new ArrayList<>();
    Set<Typed> seen = new HashSet<>(Set.of(statement));
    Deque<Typed> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      for (Use use : program.names.uses(pending.remove())) {
        if (!use.isMethod()) {
          found.add(use);
        }
        for (Typed known : program.names.definitions(use)) {
          String form = Objects.requireNonNull(known.defines).form();
          Typed meant = bindings.definition(form, statement, look);
          if (meant == null) {
            orphans.putIfAbsent(known, statement);
          } else if (seen.add(meant)) {
            definitions.add(meant);
            pending.add(meant);
          }
        }
      }
    }
    return found;
  }

  private void add(@Nullable Setting setting, Deque<Typed> pending) {
    if (setting != null) {
      pending.add(setting.by);
      pending.add(bindings.tip(setting).by);
    }
  }
}
