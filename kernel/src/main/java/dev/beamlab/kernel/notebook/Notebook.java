package dev.beamlab.kernel.notebook;

import dev.beamlab.code.Workspace;
import dev.beamlab.code.journal.AppliedStep;
import dev.beamlab.code.program.Typed;
import dev.beamlab.evaluator.Evaluator;
import dev.beamlab.evaluator.FewerPasses;
import dev.beamlab.evaluator.JShellParts;
import dev.beamlab.evaluator.QuickStart;
import dev.beamlab.evaluator.libraries.ClassPathEditor;
import dev.beamlab.evaluator.libraries.MavenArtifacts;
import dev.beamlab.kernel.KernelLoader;
import dev.beamlab.kernel.api.NotebookVerbs;
import dev.beamlab.session.Kit;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.TerminalScreen;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** A session that takes whole cells. One thread uses it, and any may interrupt. */
public final class Notebook implements AutoCloseable {
  private final Streams streams;
  private final Displays displays;
  private final Evaluator evaluator;
  private final JShell shell;

  private final ClassPathEditor classPath;
  private final Assistant assistant;
  private final Problems problems;
  private final Magics magics;
  private final Outputs outputs;
  private final List<AppliedStep> withoutCells = new ArrayList<>();
  private volatile @Nullable CellRun running;

  /**
   * @param kit the jar whose manifest lists the class path
   * @param console gets what is printed before the first cell
   * @param rich whether views are drawn as HTML, and not for a terminal
   */
  public Notebook(Path kit, Outlet console, boolean rich) throws IOException {
    Workspace workspace = Workspace.create(kit);
    workspace.deleteOnExit();
    streams = new Streams(console);
    displays = new Displays(streams);
    Screen screen = rich ? displays : new TerminalScreen();
    AtomicReference<JShell> made = new AtomicReference<>();
    evaluator =
        new Evaluator(() -> Objects.requireNonNull(made.get()), workspace, screen, streams.input());
    outputs = displays.keepOutputs(evaluator.program(), evaluator.rebuilder());
    shell = QuickStart.shell(evaluator, workspace);
    made.set(shell);
    JShellParts.forgetDeadClasses(shell);
    shell.addToClasspath(workspace.classes().toString());

    MavenArtifacts maven = new MavenArtifacts(kit, shell, evaluator);
    evaluator.addArtifactsWith(maven);
    classPath = maven.classPath();
    ClassIndex classes = new ClassIndex(Session.current().classPath());
    Path sources = kit.resolveSibling(KernelLoader.DIRECTORY).resolve("sources");
    LibraryMagics libraries = new LibraryMagics(maven, sources);
    assistant = new Assistant(shell, classes, libraries::sources);
    startImports();
    problems = new Problems(shell, evaluator, classes);
    magics = new Magics(this, shell, displays, libraries);
    magics.install();
    FewerPasses.eval(shell, QuickStart.FIRST_SNIPPET);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> problems.uncaught(thread, thrown).ifPresent(System.err::println));
  }

  /**
   * Runs a cell up to its first error.
   *
   * @param name what messages call it, such as "cell 7"
   * @param id the same for every run of this cell, which then replaces its steps; null if unknown
   */
  public Optional<CellError> run(String name, @Nullable String id, String source, Outlet outlet) {
    CellRun run = new CellRun(streams, evaluator);
    streams.open(outlet);
    evaluator.enter(run);
    running = run;
    try {
      evaluator.rebuilder().cellsGone(List.copyOf(withoutCells));
      withoutCells.clear();
      Optional<CellError> error = evaluate(id, new LocatedSource(name, source));
      report(run, error.isEmpty());
      if (error.isEmpty() && displays.refreshesAlways()) {
        outputs.refresh();
      }
      outputs.mark();
      return error;
    } catch (StackOverflowError | OutOfMemoryError | InternalError e) {
      return Optional.of(
          new CellError(
              e.getClass().getSimpleName(), "The compiler gave up on " + name + ": " + e));
    } finally {
      running = null;
      evaluator.leave();
    }
  }

  /** The front end has deleted these cells. */
  public void delete(List<String> ids) {
    withoutCells.addAll(evaluator.program().delete(ids));
  }

  /** The front end has these cells now, and no others. */
  public void arrange(CellLayout layout) {
    withoutCells.addAll(evaluator.program().arrange(layout.document(), layout.sources()));
  }

  /** Stops the running cell, if there is one. */
  public void interrupt() {
    CellRun run = running;
    if (run != null) {
      run.interrupt();
    }
  }

  public Assistant assistant() {

    return assistant;
  }

  @Override
  public void close() {
    shell.close();
  }

  /** Runs more source from within a snippet of the running cell, which its error then ends. */
  @Nullable Object include(LocatedSource source) {
    if (!current().isThisThread()) {
      throw new SessionError("Only a cell's own thread can evaluate code.", "");
    }
    AtomicReference<@Nullable Object> last = new AtomicReference<>();
    Optional<CellError> error = evaluate(source, (value, text) -> last.set(value));
    if (error.isPresent()) {
      throw new SessionError(error.get().text(), "");
    }
    return last.get();
  }

  /**
   * Drops every variable, method, class and import, newest first so that none is compiled again.
   */
  void forgetDeclarations() {
    List<Snippet> snippets = shell.snippets().toList();
    // The newest is the one that is running.
    for (int i = snippets.size() - 2; i >= 0; i--) {
      if (snippets.get(i).kind().isPersistent() && shell.status(snippets.get(i)).isActive()) {
        evaluator.heard(shell.drop(snippets.get(i)));
      }
    }
    evaluator.program().forget();
    startImports();
  }

  private void startImports() {
    FewerPasses.enterImports(shell, "import static " + NotebookVerbs.class.getName() + ".*;");
    FewerPasses.enterImports(shell, "import java.util.prefs.*;\n" + Kit.imports());
  }

  CellRun current() {
    CellRun run = running;
    if (run == null) {
      throw new SessionError("This works only while a cell is running.", "");
    }
    return run;
  }

  private Optional<CellError> evaluate(@Nullable String id, LocatedSource cell) {
    if (id == null) {
      return evaluate(cell, displays::result);
    }
    evaluator.rebuilder().enterCell(id, cell.name(), cell.text());
    boolean whole = false;
    try {
      Optional<CellError> error = evaluate(cell, displays::result);
      whole = error.isEmpty();
      return error;
    } finally {
      evaluator.rebuilder().leaveCell(whole);
    }
  }

  private Optional<CellError> evaluate(LocatedSource source, CellRun.Taker last) {
    CellRun run = current();
    LocatedSource java = source.at(0, MagicSyntax.toJava(source, magics::compile));
    List<LocatedSource> snippets = Statements.of(java, shell.sourceCodeAnalysis()).snippets();
    for (int i = 0; i < snippets.size(); i++) {
      if (run.isInterrupted()) {
        return Optional.of(new CellError("Interrupted", "Stopped."));
      }
      run.expect(i == snippets.size() - 1 ? last : CellRun.Taker.NONE);
      Optional<CellError> error = enter(snippets.get(i), source, run);
      if (error.isPresent()) {
        return error;
      }
    }
    return Optional.empty();
  }

  private Optional<CellError> enter(LocatedSource snippet, LocatedSource cell, CellRun run) {
    boolean isVoid = VoidCalls.isOne(snippet.text(), shell);
    LocatedSource entered = isVoid ? snippet.inBlock() : snippet;
    List<CellError> errors = new ArrayList<>();
    List<SnippetEvent> events =
        evaluator.enter(
            snippet.text(),
            new Typed.Place(snippet.place(1), cell.typedAs(snippet)),
            () -> {
              List<SnippetEvent> quick =
                  isVoid ? FewerPasses.eval(shell, entered.text()) : List.of();
              List<SnippetEvent> all = quick.isEmpty() ? eval(entered.text()) : quick;
              // The compiler would only say that it cannot find the variable.
              if (all.stream().anyMatch(problems::lacksAName)) {
                evaluator
                    .rebuilder()
                    .refusal()
                    .ifPresent(why -> errors.add(new CellError("OutOfDate", why)));
              }
              return all;
            });
    for (SnippetEvent event : events) {
      if (event.causeSnippet() == null) {
        problems.of(event, entered, cell).ifPresent(errors::add);
      } else if (event.snippet() instanceof VarSnippet && event.isSignatureChange()) {
        run.reset.add(event.snippet());
      }
      if (errors.isEmpty() && event.snippet() instanceof DeclarationSnippet) {
        run.unresolved.add(event.snippet());
      }
    }
    return errors.stream().findFirst();
  }

  private List<SnippetEvent> eval(String snippet) {
    List<SnippetEvent> events = shell.eval(snippet);
    boolean again = events.stream().anyMatch(problems::mayLackAJar) && classPath.reveal();
    return again ? shell.eval(snippet) : events;
  }

  /** Says what the cell has left behind that the user would not expect. */
  private void report(CellRun run, boolean whole) {
    for (Snippet variable : run.reset) {
      String name = ((VarSnippet) variable).name();
      if (shell.status(variable) == Snippet.Status.VALID
          && !name.startsWith("$")
          && !evaluator.program().isRebuiltOnDemand(name)) {
        displays.notice("Variable " + name + " was reset to null.");
      }
    }
    if (!whole) {
      return;
    }
    for (Snippet declaration : run.unresolved) {
      Snippet.Status status = shell.status(declaration);
      boolean mended =
          declaration instanceof VarSnippet it && evaluator.program().isRebuiltOnDemand(it.name());
      if (status.isActive() && status != Snippet.Status.VALID && !mended) {
        displays.notice(problems.unusable((DeclarationSnippet) declaration));
      }
    }
  }
}
