package dev.beamlab.code.program;

import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.source.Uses.Timing;
import dev.beamlab.code.source.Uses.Use;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;

/** Brings up to date what one statement asks for, from just before it is compiled to its end. */
public final class Rebuild implements AutoCloseable {
  /** A rebuilt statement may read what it did not before, and that may be out of date too. */
  private static final int MOST_ROUNDS = 5;

  private final Program program;
  private final Typed asker;
  private final Reruns reruns;
  private final List<String> notes = new ArrayList<>();

  /** For a snippet that is about to be compiled. */
  public Rebuild(Program program, SnippetRunner runner, String source, Typed.Place place) {
    this(program, runner, program.newStatement(source, place));
  }

  /** For a look that is to be drawn again. */
  public Rebuild(Program program, SnippetRunner runner, Typed asker) {
    this.program = program;
    this.asker = asker;
    this.reruns = new Reruns(program, runner);
    program.begin(asker);
  }

  public Typed asker() {
    return asker;
  }

  /** The names of the steps that have been rebuilt since the last call. */
  public List<String> takeRebuilt() {
    return reruns.takeRebuilt();
  }

  /** What else the user should know, since the last call. */
  public List<String> takeNotes() {
    List<String> taken = List.copyOf(notes);
    notes.clear();
    return taken;
  }

  /**
   * If the statement names a part of a pipeline, gives all that it names its value in its place.
   */
  public void forNames() {
    if (program.isPlainFor(asker)) {
      return;
    }
    Set<String> possible = program.names.possibleVariables(asker);
    if (possible.stream().noneMatch(this::isOfPipeline)
        || (possible.stream().allMatch(this::isReady) && !program.hasRivalDefinitions())) {
      return;
    }
    Set<String> names = new LinkedHashSet<>(asker.saw.keySet());
    for (Use use : new Basis(program, asker).uses(asker)) {
      if (use.timing() != Timing.ON_WORKERS && program.held.containsKey(use.name())) {
        names.add(use.name());
      }
    }
    if (names.stream().anyMatch(this::isOfPipeline) && !Names.isDefinition(asker.source)) {
      names.forEach(this::prefer);
      useDefinitions(List.of(asker));
      give(names, this::asked);
    }
  }

  /** The same for the collections among the variables, which a query names in its text. */
  public void forTables(Predicate<String> named) {
    if (!program.isPlainFor(asker)) {
      List<String> names =
          program.held.keySet().stream().filter(named).filter(this::isOfPipeline).toList();
      useDefinitions(values(names, this::asked).stream().map(each -> each.by).toList());
      give(names, this::asked);
    }
  }

  /** Gives a pipeline all the steps that the program applies to it, and no others. */
  public void forPipeline(Pipeline pipeline) {
    if (program.isPlainFor(asker)) {
      return;
    }
    PipelineParts parts = new PipelineParts(program, pipeline);
    parts.requireFinishedCells(asker.cell);
    List<Typed> wanted = parts.wanted(notes::add);
    useDefinitions(wanted);
    bring(List::of, wanted);
    parts.retireUnwanted();
  }

  /** Throws unless these steps are today's, and gives their functions today's variables. */
  public void forSteps(Collection<? extends AppliedStep> steps) {
    if (program.isPlainFor(asker)) {
      return;
    }
    WorkerReads reads = new WorkerReads(program, asker, steps);
    reads.names().forEach(this::prefer);
    give(reads.names(), reads::setting);
    for (Typed owner : reads.owners()) {
      if (program.staleness().stale().contains(owner)) {
        throw new OutOfDate(owner, "is out of date", "Ask again, by the name of a variable.");
      }
    }
  }

  /** Rebuilds all that can be, and says why the rest cannot. */
  public List<OutOfDate> forEverything() {
    Map<String, OutOfDate> refusals = new LinkedHashMap<>();
    for (Typed statement : program.bindings().order()) {
      try {
        if (statement.isWanted()
            && !statement.isLeftBehind
            && program.staleness().stale().contains(statement)) {
          useDefinitions(List.of(statement));
          bring(List::of, List.of(statement));
        }
      } catch (OutOfDate refusal) {
        refusals.putIfAbsent(refusal.getMessage(), refusal);
      }
    }
    return List.copyOf(refusals.values());
  }

  /** Runs the statement itself again, if all that it does is look. */
  public void redraw() {
    reruns.run(asker);
    asker.basis = null;
  }

  /** Leaves each variable as the user last set it. */
  @Override
  public void close() {
    try {
      reruns.putBack();
    } finally {
      program.end();
    }
  }

  private boolean isOfPipeline(String name) {
    return Stream.of(program.held.get(name), program.bindings().of(name, asker))
        .anyMatch(setting -> setting != null && setting.ofPipeline);
  }

  /** Whether a variable holds just what the statement should find in it. */
  private boolean isReady(String name) {
    Setting meant = program.bindings().of(name, asker);
    return meant != null
        && meant.equals(program.held.get(name))
        && meant.equals(program.bindings().tip(meant))
        && meant.isIntact()
        && !program.staleness().stale().contains(meant.by)
        && reruns.isInstalled(meant);
  }

  /**
   * With no list from the front end, a cell that was first run later may stand above this one. It
   * is taken to if it only sets a value that no step has used.
   */
  private void prefer(String name) {
    Bindings bindings = program.bindings();
    Setting last = program.held.get(name);
    if (asker.cell.document == null
        && last != null
        && last.by.live
        && !last.ofPipeline
        && bindings.position(last.by) >= bindings.position(asker)
        && last.by.cell.applied().isEmpty()
        && bindings.order().stream()
            .noneMatch(each -> !each.applied().isEmpty() && each.saw.containsValue(last))) {
      asker.prefers.put(name, last.by.cell);
    }
  }

  private Setting asked(String name) {
    Setting setting = program.bindings().of(name, asker);
    if (setting == null) {
      throw OutOfDate.missing(asker, name, Objects.requireNonNull(program.held.get(name)).by);
    }
    return program.bindings().tip(setting);
  }

  private static List<Setting> values(Collection<String> names, Function<String, Setting> meant) {
    return names.stream().map(meant).toList();
  }

  private void give(Collection<String> names, Function<String, Setting> meant) {
    bring(() -> values(names, meant), List.of());
    for (Setting setting : values(names, meant)) {
      Setting last = program.held.get(setting.name());
      if (last != null
          && last.by.live
          && !setting.ofPipeline
          && !setting.state.equals(last.state)
          && !last.by.equals(setting.by)) {
        notes.add(
            "Using " + setting.name() + " as " + setting.by + " sets it, not " + last.by + ".");
      }
    }
    reruns.install(values(names, meant));
  }

  /** Where cells define one name differently, gives jshell the one that these statements mean. */
  private void useDefinitions(List<Typed> statements) {
    if (!program.hasRivalDefinitions()) {
      return;
    }
    Basis basis = new Basis(program, asker).with(statements);
    basis
        .orphans()
        .forEach(
            (orphan, user) -> {
              throw OutOfDate.missing(user, Objects.requireNonNull(orphan.defines).name(), orphan);
            });
    Map<String, Typed> meant = new LinkedHashMap<>();
    for (Typed each : basis.definitions()) {
      Typed.Definition it = Objects.requireNonNull(each.defines);
      Typed other = meant.put(it.form(), each);
      if (other != null && !other.source.equals(each.source)) {
        throw OutOfDate.twice(it.name(), other, each);
      }
    }
    meant.forEach(reruns::define);
  }

  private void bring(Supplier<List<Setting>> values, List<Typed> statements) {
    for (int round = 0; ; round++) {
      List<Typed> plan = new Plan(program, values.get(), statements).statements();
      if (plan.isEmpty()) {
        return;
      } else if (round == MOST_ROUNDS) {
        throw new OutOfDate(
            plan.get(0), "depends on its own result", "Give that result another name.");
      }
      plan.forEach(reruns::check);
      plan.forEach(reruns::run);
    }
  }
}
