package dev.beamlab.evaluator;

import dev.beamlab.bridge.Member;
import dev.beamlab.bridge.PrivateNames;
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
 * Enters snippets with fewer passes of javac than {@code eval}, which takes three for a statement
 * and two for an import. Where JShell's parts have moved, {@code eval} does the work.
 */
public final class FewerPasses {
  private static final PrivateNames JSHELL = new PrivateNames("jdk.jshell.");
  private static final Member<Object> EVAL = JSHELL.declare("JShell", "Eval eval");
  private static final Member<Object> MAPS = JSHELL.declare("JShell", "SnippetMaps maps");
  private static final Member<Object> NO_ERRORS = JSHELL.declare("DiagList", "new()");
  private static final Member<Void> INSTALL =
      JSHELL.declare("SnippetMaps", "void installSnippet(Snippet)");
  private static final Member<Void> SET_STATUS =
      JSHELL.declare("Snippet", "void setCompilationStatus(Status, List, DiagList)");

  private static final PrivateNames IMPORTS = new PrivateNames("jdk.jshell.");
  private static final Member<List<Snippet>> IMPORT =
      IMPORTS.declare("Eval", "List processImport(String, String)");
  private static final Member<Object> WRAPS = IMPORTS.declare("JShell", "OuterWrapMap outerMap");
  private static final Member<Object> WRAP_IMPORT =
      IMPORTS.declare("OuterWrapMap", "OuterWrap wrapImport(Wrap, Snippet)");
  private static final Member<Object> GUTS = IMPORTS.declare("Snippet", "Wrap guts()");
  private static final Member<Void> SET_SOURCE =
      IMPORTS.declare("Snippet", "void setOuterWrap(OuterWrap)");

  private static final PrivateNames BLOCKS = new PrivateNames("jdk.jshell.");
  private static final Member<Object> KEYS = BLOCKS.declare("JShell", "KeyMap keyMap");
  private static final Member<Object> TASKS = BLOCKS.declare("JShell", "TaskFactory taskFactory");
  private static final Member<ExecutionControl> ENGINE =
      BLOCKS.declare("JShell", "ExecutionControl executionControl");
  private static final Member<Void> NOTIFY =
      BLOCKS.declare("JShell", "void notifyKeyStatusEvent(SnippetEvent)");
  private static final Member<Object> KEY =
      BLOCKS.declare("KeyMap", "StatementKey keyForStatement()");
  private static final Member<Object> WRAP = BLOCKS.declare("Wrap", "Wrap methodWrap(String)");
  private static final Member<Snippet> STATEMENT =
      BLOCKS.declare("StatementSnippet", "new(StatementKey, String, Wrap)");
  private static final Member<Object> SOURCE = BLOCKS.declare("Snippet", "OuterWrap outerWrap()");

  private static final Member<SnippetEvent> EVENT =
      BLOCKS.declare(
          "SnippetEvent",
          "new(Snippet, Status, Status, boolean, Snippet, String, JShellException)");
  private static final Member<Object> UNIT =
      BLOCKS.declare("Unit", "new(JShell, Snippet, Snippet, DiagList)");
  private static final Member<Void> INITIALIZE = BLOCKS.declare("Unit", "void initialize()");
  private static final Member<Void> SET_WRAP =
      BLOCKS.declare("Unit", "void setWrap(Collection, Collection)");
  private static final Member<Status> STATUS = BLOCKS.declare("Unit", "Status status");
  private static final Member<Stream<?>> TO_LOAD =
      BLOCKS.declare("Unit", "Stream classesToLoad(List)");
  private static final Member<Boolean> WITH_TASK =
      BLOCKS.declare("TaskFactory", "Object compile(Collection, Worker)");
  private static final Member<Object> WORKER =
      BLOCKS.declare("TaskFactory$Worker", "Object withTask(BaseTask)");
  private static final Member<Boolean> COMPILE =
      BLOCKS.declare("TaskFactory$CompileTask", "boolean compile()");
  private static final Member<Object> CLASSES =
      BLOCKS.declare("TaskFactory$CompileTask", "List classList(OuterWrap)");
  private static final Member<Void> LOAD = BLOCKS.declare("Eval", "void load(Collection)");
  private static final Member<Object> AS_FAILURE =
      BLOCKS.declare("Eval", "JShellException asJShellException(Throwable)");

  private FewerPasses() {}

  /** Whether {@link #enterImports} compiles nothing, and so tells no listener. */
  public static boolean skipsImports() {
    return JSHELL.allExist() && IMPORTS.allExist();
  }

  /**
   * Enters imports, one to a line, that are known to be right. Compiling the kit's is a third of
   * the start-up. They are ordinary snippets afterwards: listed, replaced and dropped one by one.
   */
  public static void enterImports(JShell shell, String imports) {
    if (!skipsImports()) {
      imports.lines().forEach(shell::eval);
      return;
    }
    for (String line : imports.lines().toList()) {
      Snippet snippet = IMPORT.get(EVAL.get(shell), line, line).get(0);
      SET_SOURCE.call(snippet, WRAP_IMPORT.get(WRAPS.get(shell), GUTS.get(snippet), snippet));
      install(shell, snippet);
    }
  }

  /**
   * Evaluates a block that can complete normally, in one pass.
   *
   * @return empty if it was not entered, for {@code eval} to enter it or say what is wrong
   */
  public static List<SnippetEvent> eval(JShell shell, String block) {
    if (!JSHELL.allExist() || !BLOCKS.allExist() || !JShellParts.namesHolders()) {
      return List.of();
    }
    Snippet snippet = STATEMENT.get(null, KEY.get(KEYS.get(shell)), block, WRAP.get(null, block));
    Runnable resumeIndex = CompletionIndex.hold(shell.sourceCodeAnalysis());
    try {
      if (!compileAndLoad(shell, snippet)) {
        return List.of();
      }
      install(shell, snippet);
      Object failure = run(shell, snippet);
      SnippetEvent event =
          EVENT.get(null, snippet, Status.NONEXISTENT, Status.VALID, false, null, "", failure);
      NOTIFY.call(shell, event);
      return List.of(event);
    } finally {
      resumeIndex.run();
    }
  }

  /** Lists a snippet among the shell's valid ones. */
  private static void install(JShell shell, Snippet snippet) {
    INSTALL.call(MAPS.get(shell), snippet);
    SET_STATUS.call(snippet, Status.VALID, List.of(), NO_ERRORS.get(null));
  }

  private static boolean compileAndLoad(JShell shell, Snippet snippet) {
    CompilerSetup.share(shell);
    Object unit = UNIT.get(null, shell, snippet, null, NO_ERRORS.get(null));
    INITIALIZE.call(unit);
    SET_WRAP.call(unit, Set.of(unit), Set.of(unit));
    STATUS.set(unit, Status.VALID);
    Object source = SOURCE.get(snippet);
    Object worker =
        Proxy.newProxyInstance(
            JShell.class.getClassLoader(),
            new Class<?>[] {WORKER.owner()},
            (self, method, task) -> {
              boolean compiled = COMPILE.get(task[0]);
              if (compiled) {
                LOAD.call(
                    EVAL.get(shell), TO_LOAD.get(unit, CLASSES.get(task[0], source)).toList());
              }
              return compiled;
            });
    return WITH_TASK.get(TASKS.get(shell), List.of(source), worker);
  }

  /** Gives the exception for the snippet's event, as {@code eval} makes it. */
  private static @Nullable Object run(JShell shell, Snippet snippet) {
    try {
      ENGINE.get(shell).invoke(JShellParts.holderOf(snippet), Holders.SNIPPET_METHOD);
      return null;
    } catch (ExecutionControl.UserException | ExecutionControl.ResolutionException e) {
      return AS_FAILURE.get(EVAL.get(shell), e);
    } catch (ExecutionControl.StoppedException e) {
      return null;
    } catch (ExecutionControl.ExecutionControlException e) {
      throw new IllegalStateException(e);
    }
  }
}
