package dev.beamlab.evaluator;

import dev.beamlab.code.Holders;
import dev.beamlab.code.program.Program;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;

/** Tells the session which declarations a {@link JShell} has, and in which holders. */
record Declarations(JShell shell, Holders holders, Program program) {
  /** JShell may have moved or dropped some. */
  void update() {
    if (JShellParts.namesHolders()
        && holders.declare(defined().map(JShellParts::holderOf).collect(Collectors.toSet()))) {
      program.codeChanged();
    }
  }

  /** Takes the events of one snippet, or of a drop. */
  void heard(List<SnippetEvent> events) {
    for (SnippetEvent event : events) {
      if (event.snippet() instanceof DeclarationSnippet it && !(it instanceof VarSnippet)) {
        String form = it.name() + (it instanceof MethodSnippet m ? "(" + m.parameterTypes() : "");
        if (event.causeSnippet() == null && event.status().isActive()) {
          program.define(it.name(), it instanceof MethodSnippet, form);
        } else if (event.causeSnippet() == null) {
          program.undefine(form);
        }
      } else if (event.snippet() instanceof VarSnippet it
          && event.status() == Snippet.Status.DROPPED) {
        program.undeclare(it.name());
      }
    }
    if (events.stream().anyMatch(event -> event.snippet() instanceof DeclarationSnippet)) {
      update();
    }
  }

  /**
   * JShell may compile overloads into one holder. When one of them is declared again or dropped, it
   * goes on importing the old one with the others. Those must be entered again, to move out.
   */
  List<String> strandedBy(List<SnippetEvent> events) {
    Set<String> left =
        events.stream()
            .filter(event -> event.snippet() instanceof MethodSnippet && JShellParts.namesHolders())
            .filter(event -> event.previousStatus().isDefined() && !event.status().isActive())
            .filter(event -> event.status() != Snippet.Status.REJECTED)
            .map(event -> JShellParts.holderOf(event.snippet()))
            .collect(Collectors.toSet());
    return left.isEmpty()
        ? List.of()
        : defined()
            .filter(each -> left.contains(JShellParts.holderOf(each)))
            .filter(each -> events.stream().noneMatch(event -> event.snippet().equals(each)))
            .map(Snippet::source)
            .toList();
  }

  private Stream<Snippet> defined() {
    return shell
        .snippets()
        .filter(each -> each instanceof DeclarationSnippet && shell.status(each).isDefined());
  }
}
