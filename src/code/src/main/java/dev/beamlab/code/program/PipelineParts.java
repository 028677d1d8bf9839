package dev.beamlab.code.program;

import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.journal.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.Pipeline;

/** The statements whose steps make up one pipeline, wherever those steps are at present. */
record PipelineParts(Program program, Pipeline pipeline) {
  /** Throws if a cell that had steps of this pipeline failed before it applied them all again. */
  void requireFinishedCells(Cell running) {
    for (Cell cell : program.cells()) {
      if (!cell.equals(running) && cell.unfinished.stream().anyMatch(this::mayBelong)) {
        throw new OutOfDate(
            cell.name + " failed before it had applied its steps.",
            "Mend it and run it again, or delete it.");
      }
    }
  }

  /**
   * At a prompt, a pipeline that is declared again and then given steps of its own is a new start,
   * and the old one's steps stay behind. {@code notes} hears of the writes among them, once.
   */
  List<Typed> wanted(Consumer<String> notes) {
    List<Typed> order = program.bindings().order();
    List<Typed> parts = new ArrayList<>();
    for (Typed statement : order) {
      if (isHere(statement)
          || (!statement.applied().isEmpty()
              && program.staleness().stale().contains(statement)
              && program.bindings().builtOn(statement).stream().anyMatch(this::leadsHere))) {
        parts.add(statement);
      }
    }
    List<Typed> wanted = new ArrayList<>();
    List<String> left = new ArrayList<>();
    for (Typed statement : parts) {
      if (!statement.isWanted() || statement.isLeftBehind) {
        continue;
      }
      if (isHere(statement)
          || !statement.cell.isPrompt()
          || (statement.successor == null && !isGivenUp(statement, parts))) {
        wanted.add(statement);
      } else {
        statement.isLeftBehind = true;
        statement.writes().forEach(write -> left.add('"' + write.name() + '"'));
      }
    }
    if (!left.isEmpty()) {
      notes.accept(
          "Not in this pipeline, but in an earlier one: "
              + String.join(", ", left.subList(0, Math.min(5, left.size())))
              + (left.size() > 5 ? " and more." : "."));
    }
    return wanted;
  }

  private static boolean isGivenUp(Typed statement, List<Typed> parts) {
    return parts.subList(parts.indexOf(statement), parts.size()).stream()
        .anyMatch(it -> !it.repeats && it.isWanted() && !it.sharesPipelineWith(statement));
  }

  /** Takes out the outdated steps that were applied only for a look, or lead to nothing. */
  void retireUnwanted() {
    for (Typed statement : program.bindings().order()) {
      if (!statement.isWanted()
          && isHere(statement)
          && program.staleness().hasOldSteps(statement)) {
        statement.steps().forEach(AppliedStep::retire);
      }
    }
  }

  private boolean isHere(Typed statement) {
    return statement.applied().stream().anyMatch(step -> step.pipeline().refersTo(pipeline));
  }

  /** One that has lost an input may be of any pipeline, if its own is gone too. */
  private boolean leadsHere(Typed statement) {
    return isHere(statement)
        || statement.set.values().stream().anyMatch(each -> pipeline.equals(each.value()))
        || (statement.saw.keySet().stream()
                .anyMatch(name -> program.bindings().of(name, statement) == null)
            && statement.applied().stream().anyMatch(this::mayBelong));
  }

  private boolean mayBelong(Entry.Applied step) {
    Pipeline own = step.pipeline().get();
    return own == null
        || own.equals(pipeline)
        || program.bindings().order().stream()
            .flatMap(each -> each.set.values().stream())
            .noneMatch(setting -> own.equals(setting.value()));
  }
}
