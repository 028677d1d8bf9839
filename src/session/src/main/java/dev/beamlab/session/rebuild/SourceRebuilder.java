package dev.beamlab.session.rebuild;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Origin;
import dev.beamlab.code.graph.Statement;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import dev.beamlab.code.journal.Variable;
import dev.beamlab.code.program.OutOfDate;
import dev.beamlab.code.program.Program;
import dev.beamlab.code.program.Rebuild;
import dev.beamlab.code.program.Typed;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.Snippets;
import dev.beamlab.session.steps.History;
import dev.beamlab.session.steps.Step;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds steps by running again the statements that built them. Its host enters each snippet
 * through {@link #enter}, so that a variable is up to date before code that names it is compiled.
 */
public final class SourceRebuilder implements Rebuilder {
  /** One snippet that is being entered, and why what it names could not be updated. */
  private static final class Asking {
    final Rebuild rebuild;
    @Nullable OutOfDate refusal;

    Asking(Rebuild rebuild) {
      this.rebuild = rebuild;
    }
  }

  private final Program program;
  private final Snippets.WithSource runner;
  private final Holders holders;
  private final Screen screen;
  private final Runnable stepsRetired;
  private final Deque<Asking> asking = new ConcurrentLinkedDeque<>();
  private List<AppliedStep> cellsOldSteps = List.of();
  private Origin.Replaces outsideCells = Origin.Replaces.RETYPED;
  private boolean replaying;

  public SourceRebuilder(
      Snippets.WithSource runner, Holders holders, Screen screen, Runnable stepsRetired) {
    this.program = runner.program();
    this.runner = runner;
    this.holders = holders;
    this.screen = screen;
    this.stepsRetired = stepsRetired;
  }

  /** From now on the snippets are a script's, in which typing a step twice applies it twice. */
  public void asScript() {
    outsideCells = Origin.Replaces.DECLARED;
  }

  /** Whether the snippets that follow are old ones, which the shell is replaying. */
  public void replaying(boolean now) {
    replaying = now;
  }

  /** The snippets that follow are this cell's, in place of those of its last run. */
  public void enterCell(String id, String name, String source) {
    cellsOldSteps = program.enterCell(id, name, source);
  }

  public void leaveCell(boolean whole) {
    program.leaveCell(whole);
    if (whole && !cellsOldSteps.isEmpty()) {
      screen.notice("Dropped " + names(cellsOldSteps) + ", which this cell no longer applies.");
    }
    cellsOldSteps = List.of();
    stepsRetired.run();
  }

  /** Says that these steps went with their cells. */
  public void cellsGone(List<AppliedStep> steps) {
    if (!steps.isEmpty()) {
      screen.notice("Dropped " + names(steps) + ", which no cell applies now.");
      stepsRetired.run();
    }
  }

  /** Updates what a snippet names, and then has {@code eval} compile and run it. */
  public <T> T enter(String source, Typed.Place place, Supplier<T> eval) {
    try (Rebuild rebuild = new Rebuild(program, runner, source, place)) {
      return ask(rebuild, eval);
    }
  }

  /** Runs a look again, as if in its place. Gives why that could not be done. */
  public Optional<String> redraw(Typed look) {
    try (Rebuild rebuild = new Rebuild(program, runner, look)) {
      return ask(
          rebuild,
          () -> {
            requireAnswerable();
            rebuild.redraw();
            return Optional.empty();
          });
    } catch (OutOfDate refusal) {
      return Optional.of(words(refusal));
    } catch (SessionError refused) {
      return Optional.of(refused.getMessage());
    }
  }

  /** Why the snippet that is being entered names something that could not be updated. */
  public Optional<String> refusal() {
    return Optional.ofNullable(asking.peek()).map(top -> top.refusal).map(SourceRebuilder::words);
  }

  /** The running snippet has ended well. One that declares a variable again replaces its steps. */
  public void ended() {
    Origin origin = origin();
    if (origin.replaces() != Origin.Replaces.NOTHING) {
      replaced(History.ended(origin, holders));
    }
  }

  @Override
  public Origin origin() {
    Typed statement = program.typing().orElse(null);
    Entry entry = program.journal().running().orElse(null);
    if (statement == null || entry == null) {
      return Origin.NONE;
    }
    Variable declared = entry.declared();
    return new Origin(
        declared == null || Statement.isTemporary(declared)
            ? statement.source().strip().replaceAll(";$", "")
            : Origin.keyOfVariable(declared.name()),
        entry.number(),
        statement.isRerun() || program.isInCell() ? Origin.Replaces.NOTHING : outsideCells);
  }

  @Override
  public void applied(History.Applied applied) {
    runner.applying();
    if (!cellsOldSteps.isEmpty() && !isRebuilding()) {
      screen.notice(History.sayReplaced(cellsOldSteps));
      cellsOldSteps = List.of();
      stepsRetired.run();
    }
    replaced(applied.change());
  }

  @Override
  public void dropped(List<Step> steps) {
    program.dropped(applied -> steps.stream().anyMatch(applied.step()::refersTo));
  }

  @Override
  public boolean dropUnbuilt(String name) {
    return program.dropped(applied -> applied.name().equals(name) && applied.current().isEmpty());
  }

  @Override
  public void updateTables(Predicate<String> named) {
    update(rebuild -> rebuild.forTables(named));
  }

  @Override
  public void update(Pipeline pipeline) {
    program.looked(true);
    requireAnswerable();
    refuseOnOtherThread(step -> step.pipeline().refersTo(pipeline));
    update(rebuild -> rebuild.forPipeline(pipeline));
  }

  @Override
  public void require(List<Step> steps) {
    program.looked(false);
    requireAnswerable();
    refuseOnOtherThread(step -> steps.stream().anyMatch(step.step()::refersTo));
    update(rebuild -> rebuild.forSteps(steps));
  }

  @Override
  public void refresh() {
    update(rebuild -> rebuild.forEverything().forEach(each -> screen.notice(words(each))));
  }

  @Override
  public boolean isRepeating() {
    return replaying || isRebuilding();
  }

  @Override
  public boolean isRebuilding() {
    return program.typing().filter(Typed::isRerun).isPresent();
  }

  private <T> T ask(Rebuild rebuild, Supplier<T> work) {
    Asking top = new Asking(rebuild);
    asking.push(top);
    try {
      try {
        rebuild.forNames();
      } catch (OutOfDate refusal) {
        // The snippet may be the one that mends it, so only a look or a run is refused.
        top.refusal = refusal;
      }
      report(rebuild);
      return work.get();
    } finally {
      asking.pop();
    }
  }

  /** Statements run again only on the snippets' thread, which may be waiting for this one. */
  private void refuseOnOtherThread(Predicate<Entry.Applied> steps) {
    if (Holders.running().isEmpty() && program.isAnyOutdated(steps)) {
      throw new SessionError(
          "Nothing was run: some steps are out of date, and another thread cannot rebuild them.",
          "Call refresh() first.");
    }
  }

  private void requireAnswerable() {
    Asking top = asking.peek();
    if (top != null && top.refusal != null) {
      throw error(top.refusal);
    }
  }

  private void update(Consumer<Rebuild> work) {
    Asking top = asking.peek();
    // A statement that is being rebuilt has been given all that it needs.
    if (top != null
        && Holders.running().isPresent()
        && program.typing().equals(Optional.of(top.rebuild.asker()))) {
      try {
        work.accept(top.rebuild);
      } catch (OutOfDate refusal) {
        throw error(refusal);
      } finally {
        report(top.rebuild);
      }
    }
  }

  private void report(Rebuild rebuild) {
    List<String> rebuilt = rebuild.takeRebuilt();
    if (!rebuilt.isEmpty()) {
      screen.notice(Rebuilder.saying("Rebuilt", rebuilt));
      stepsRetired.run();
    }
    rebuild.takeNotes().forEach(screen::notice);
  }

  private void replaced(History.Change change) {
    change.notices().forEach(screen::notice);
    if (!change.replaced().isEmpty()) {
      dropped(change.replaced());
      stepsRetired.run();
    }
  }

  private static String names(List<AppliedStep> steps) {
    return Step.quoted(steps.stream().map(AppliedStep::name).toList());
  }

  private static SessionError error(OutOfDate refusal) {
    return new SessionError("Nothing was run: " + refusal.getMessage(), refusal.advice());
  }

  private static String words(OutOfDate refusal) {
    return "Not rebuilt: " + refusal.getMessage() + "\n" + refusal.advice();
  }
}
