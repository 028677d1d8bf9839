package dev.beamlab.code.program;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Piece;
import dev.beamlab.code.ReachableCode;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.AppliedStep;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The variables that some steps read as they run, and that may not hold what they should. */
final class WorkerReads {
  private final Program program;
  private final Typed look;
  private final Set<Typed> owners = new LinkedHashSet<>();
  private final Map<String, Set<Typed>> readers = new LinkedHashMap<>();

  WorkerReads(Program program, Typed look, Collection<? extends AppliedStep> steps) {
    this.program = program;
    this.look = look;
    Map<AppliedStep, Typed> known = new HashMap<>();
    program.bindings().order().forEach(each -> each.steps().forEach(it -> known.put(it, each)));
    steps.stream().map(known::get).filter(Objects::nonNull).forEach(owners::add);
    owners.remove(look);
    // Nearly always one search, or none, shows that there is nothing to find.
    if (program.held.values().stream().anyMatch(this::isInDoubt) && !inDoubt(steps).isEmpty()) {
      for (AppliedStep step : steps) {
        for (String name : inDoubt(List.of(step))) {
          readers
              .computeIfAbsent(name, unused -> new LinkedHashSet<>())
              .add(known.getOrDefault(step, look));
        }
      }
    }
  }

  /** The statements that applied the steps, but for the look's own. */
  Set<Typed> owners() {
    return owners;
  }

  Set<String> names() {
    return readers.keySet();
  }

  /**
   * What all the steps should find in a variable. Throws if they differ, since there is only one.
   */
  Setting setting(String name) {
    Setting held = Objects.requireNonNull(program.held.get(name));
    Setting meant = null;
    for (Typed reader : readers.getOrDefault(name, Set.of())) {
      Setting its = program.bindings().onWorkers(name, reader, look);
      if (its == null) {
        throw OutOfDate.missing(reader, name, held.by);
      } else if (!its.hasTypeOf(held)) {
        throw OutOfDate.twice(name, its.by, held.by);
      } else if (meant != null && !meant.isSameAs(its, false)) {
        throw OutOfDate.twice(name, meant.by, its.by);
      }
      meant = its;
    }
    return Objects.requireNonNull(meant);
  }

  private List<String> inDoubt(Collection<? extends AppliedStep> steps) {
    List<Piece> code = steps.stream().flatMap(step -> step.code().stream()).toList();
    return ReachableCode.quickly(program.holders, code).variables().stream()
        .filter(Holders::isVariable)
        .flatMap(field -> Stream.ofNullable(program.held.get(field.getName())))
        .filter(this::isInDoubt)
        .map(Setting::name)
        .toList();
  }

  private boolean isInDoubt(Setting held) {
    return !held.ofPipeline
        && !Statement.isTemporary(held.variable)
        && (!List.of(held).equals(program.bindings().settings(held.name()))
            || program.staleness().stale().contains(held.by));
  }
}
