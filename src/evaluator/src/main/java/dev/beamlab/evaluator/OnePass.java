package dev.beamlab.evaluator;

import static dev.beamlab.evaluator.Internals.call;
import static dev.beamlab.evaluator.Internals.make;
import static dev.beamlab.evaluator.Internals.part;
import static dev.beamlab.evaluator.Internals.tell;
import static java.util.Objects.requireNonNull;

import dev.beamlab.bridge.Member;
import dev.beamlab.code.Holders;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.SnippetEvent;
import jdk.jshell.spi.ExecutionControl;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a statement with one pass of javac. {@code eval} takes three, to learn whether it can
 * complete normally and whether it is valid, and javac is most of a look's time.
 */
public final class OnePass {
  private OnePass() {}

  /**
   * Takes a statement that can complete normally.
   *
   * @return empty if it does not compile, for {@code eval} to say why
   */
  public static List<SnippetEvent> eval(JShell shell, String statement) {
    Object key = call(part(shell, "keyMap"), "keyForStatement");
    Object wrap = Member.call(Internals.type("Wrap"), "methodWrap", null, statement);
    Snippet snippet = (Snippet) make("StatementSnippet", key, statement, wrap);
    Runnable resumeIndex = QuickStart.holdIndex(shell);
    try {
      if (!compileAndLoad(shell, snippet)) {
        return List.of();
      }
      Internals.install(shell, snippet);
      Object failure = run(shell, snippet);
      SnippetEvent event =
          (SnippetEvent)
              make(
                  "SnippetEvent",
                  snippet,
                  Status.NONEXISTENT,
                  Status.VALID,
                  false,
                  null,
                  "",
                  failure);
      Member.call(JShell.class, "notifyKeyStatusEvent", shell, event);
      return List.of(event);
    } finally {
      resumeIndex.run();
    }
  }

  private static boolean compileAndLoad(JShell shell, Snippet snippet) {
    SharedCompiler.installIn(shell);
    Object unit = make("Unit", shell, snippet, null, make("DiagList"));
    tell(unit, "initialize");
    tell(unit, "setWrap", Set.of(unit), Set.of(unit));
    Member.of(unit.getClass(), "status").set(unit, Status.VALID);
    Object source = requireNonNull(Member.call(Snippet.class, "outerWrap", snippet));
    Object worker =
        Proxy.newProxyInstance(
            JShell.class.getClassLoader(),
            new Class<?>[] {Internals.type("TaskFactory$Worker")},
            (self, method, task) -> {
              boolean compiled = (Boolean) call(task[0], "compile");
              if (compiled) {
                Object classes = call(unit, "classesToLoad", call(task[0], "classList", source));
                tell(part(shell, "eval"), "load", ((Stream<?>) classes).toList());
              }
              return compiled;
            });
    return (Boolean) call(part(shell, "taskFactory"), "compile", List.of(source), worker);
  }

  /** Gives the exception for the snippet's event, as {@code eval} makes it. */
  private static @Nullable Object run(JShell shell, Snippet snippet) {
    String holder = (String) requireNonNull(Member.call(Snippet.class, "classFullName", snippet));
    try {
      ((ExecutionControl) part(shell, "executionControl")).invoke(holder, Holders.SNIPPET_METHOD);
      return null;
    } catch (ExecutionControl.UserException | ExecutionControl.ResolutionException e) {
      return call(part(shell, "eval"), "asJShellException", e);
    } catch (ExecutionControl.StoppedException e) {
      return null;
    } catch (ExecutionControl.ExecutionControlException e) {
      throw new IllegalStateException(e);
    }
  }
}
