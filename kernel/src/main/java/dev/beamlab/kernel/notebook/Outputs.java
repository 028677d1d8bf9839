package dev.beamlab.kernel.notebook;

import dev.beamlab.code.program.Program;
import dev.beamlab.code.program.Typed;
import dev.beamlab.session.host.RichScreen.Drawing;
import dev.beamlab.session.rebuild.SourceRebuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The tables and pictures that stand in a notebook, each with the look that drew it. */
final class Outputs {
  private static final String OUTDATED = "Out of date after an edit. refresh() draws it again.";

  /** One look's drawings by display id, and what is said above them; empty if they are current. */
  private static final class Shown {
    final Map<String, Drawing> drawings = new LinkedHashMap<>();
    String mark = "";
  }

  private final Program program;
  private final SourceRebuilder rebuilder;
  private final BiConsumer<Drawing, String> update;
  private final Map<Typed, Shown> shown = new WeakHashMap<>();
  private @Nullable Map<String, Drawing> redrawn;
  private int edits;

  /** {@code update} replaces the output that has a display id. */
  Outputs(Program program, SourceRebuilder rebuilder, BiConsumer<Drawing, String> update) {
    this.program = program;
    this.rebuilder = rebuilder;
    this.update = update;
  }

  /** Notes a new output. Says whether to show it, which is so unless it stands for an old one. */
  synchronized boolean added(Drawing drawing, String id) {
    if (redrawn != null) {
      redrawn.put(id, drawing);
      return false;
    }
    program
        .typing()
        .ifPresent(
            look -> shown.computeIfAbsent(look, it -> new Shown()).drawings.put(id, drawing));
    return true;
  }

  /** The same for one that has been drawn again in place. */
  synchronized boolean replaced(Drawing drawing, String id) {
    shown.values().forEach(each -> each.drawings.replace(id, drawing));
    return redrawn == null || redrawn.replace(id, drawing) == null;
  }

  /** Marks those that an edit has outdated, and clears the marks of those that it has undone. */
  void mark() {
    if (edits != program.edits()) {
      edits = program.edits();
      looks().forEach((look, its) -> mark(its, program.isOutdated(look) ? OUTDATED : ""));
    }
  }

  /** Draws again, in their places, those that are out of date. */
  void refresh() {
    looks()
        .forEach(
            (look, its) -> {
              if (program.isOutdated(look)) {
                redraw(look, its);
              }
            });
  }

  private void redraw(Typed look, Shown its) {
    Map<String, Drawing> fresh = new LinkedHashMap<>();
    Optional<String> refusal;
    collectIn(fresh);
    try {
      refusal = rebuilder.redraw(look);
    } finally {
      collectIn(null);
    }
    if (refusal.isPresent()) {
      mark(its, "Out of date. " + refusal.get());
      return;
    }
    // A meter leaves a blank. A loop may now draw more or fewer than it did.
    fresh.values().removeIf(Drawing.BLANK::equals);
    Deque<Drawing> rest = new ArrayDeque<>(fresh.values());
    List<String> ids = List.copyOf(its.drawings.keySet());
    for (String id : ids) {
      Drawing next = rest.isEmpty() ? Drawing.BLANK : rest.remove();
      while (id.equals(ids.get(ids.size() - 1)) && !rest.isEmpty()) {
        next = next.above(rest.remove());
      }
      its.drawings.put(id, next);
      update.accept(next, id);
    }
    its.mark = "";
  }

  private synchronized void collectIn(@Nullable Map<String, Drawing> drawings) {
    redrawn = drawings;
  }

  private void mark(Shown its, String mark) {
    if (!its.mark.equals(mark)) {
      its.mark = mark;
      its.drawings.forEach(
          (id, drawing) -> {
            if (!drawing.equals(Drawing.BLANK)) {
              update.accept(mark.isEmpty() ? drawing : drawing.outdated(mark), id);
            }
          });
    }
  }

  /** In the notebook's order. */
  private synchronized Map<Typed, Shown> looks() {
    Map<Typed, Shown> looks = new LinkedHashMap<>();
    for (Typed look : program.statements()) {
      Shown its = shown.get(look);
      if (its != null && !its.drawings.values().stream().allMatch(Drawing.BLANK::equals)) {
        looks.put(look, its);
      }
    }
    return looks;
  }
}
