package dev.beamlab.evaluator;

import dev.beamlab.code.Holders;
import dev.beamlab.code.Workspace;
import dev.beamlab.code.journal.Journal;
import dev.beamlab.code.journal.Transcript;
import dev.beamlab.code.program.Program;
import dev.beamlab.code.program.Typed;
import dev.beamlab.library.elements.Secrets;
import dev.beamlab.session.Kit;
import dev.beamlab.session.Session;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.Snippets;
import dev.beamlab.session.rebuild.SourceRebuilder;
import dev.beamlab.session.steps.History;
import dev.beamlab.views.ValueSummaries;
import dev.beamlab.views.text.Text;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.SPIResolutionException;
import org.jspecify.annotations.Nullable;

/** One session: runs the snippets that a {@link JShell} compiles, in this process. */
public final class Evaluator extends DirectExecutionControl implements Snippets.WithSource {
  /** Stands as the exception's class in the event of a snippet that {@link #failure} explains. */
  public static final String EXPLAINED = "beamlab.Explained";

  /**
   * A snippet's failure.
   *
   * @param kind the simple name of what was thrown
   * @param exit the status, if it called {@code System.exit}
   */
  public record Failure(String kind, Explanation explanation, OptionalInt exit) {}

  /** One run of a notebook's cell: several snippets, whose values are not echoed. */
  public interface Cell {

    /** Runs one of its snippets, on the thread where a failure is explained and a stop works. */
    void run(Snippet snippet, String holder, Callable<@Nullable Object> code) throws Exception;
  }

  private final SessionLoader loader;
  private final Supplier<JShell> shell;
  private final InputStream userIn;
  private final SnippetThread thread;
  private final Session session;
  private final IdleWarmUp warmUp;
  private final Program program;
  private final SourceRebuilder rebuilder;
  private final Set<String> holdersOfSteps = new HashSet<>();

  private @Nullable Failure failure;
  private volatile @Nullable Cell cell;
  private ResolverLoader.Adder maven = Snippets.WithSource.super::addArtifacts;
  private boolean refusing;
  private int declaring;
  private long declaringAfter = -1;

  /**
   * @param shell gives the JShell that will use this, once there is one
   * @param userIn what snippets read as {@code System.in}
   */
  public Evaluator(Supplier<JShell> shell, Workspace workspace, Screen screen, InputStream userIn) {
    this(new SessionLoader(Evaluator.class.getClassLoader()), shell, workspace, screen, userIn);
  }

  private Evaluator(
      SessionLoader loader,
      Supplier<JShell> shell,
      Workspace workspace,
      Screen screen,
      InputStream userIn) {
    super(loader.delegate());
    this.loader = loader;
    this.shell = shell;
    this.userIn = userIn;
    this.warmUp = new IdleWarmUp(workspace);
    this.thread = new SnippetThread(loader);
    loader.add(workspace.classes().toString());
    Holders holders = new Holders(loader);
    this.program = new Program(holders, new Journal(holders, History::allSteps));
    this.session = Session.start(holders, workspace, screen, this);
    this.rebuilder = (SourceRebuilder) session.rebuilder();
  }

  /** Why the last snippet failed, if its exception is {@link #EXPLAINED}. */
  public Failure failure() {
    return Objects.requireNonNull(failure);
  }

  /** From now on no snippet runs, as when a script has failed within a file that it opened. */
  public void refuseSnippets() {
    refusing = true;
  }

  /** The snippets that follow belong to this cell. */
  public void enter(Cell next) {
    warmUp.pause();
    cell = next;
  }

  /** The cell has ended, whether or not anything in it ran. */
  public void leave() {
    warmUp.resume();
  }

  /** Says what carries out {@link #addArtifacts}. */
  public void addArtifactsWith(ResolverLoader.Adder adder) {
    maven = adder;
  }

  @Override
  public void addArtifacts(List<String> coordinates) {
    maven.add(coordinates);
  }

  /** Lets session code use these jars even where the kit has classes of the same names. */
  public void prefer(List<Path> entries) {
    loader.prefer(entries);
  }

  @Override
  public void addToClasspath(String path) throws EngineTerminationException, InternalException {
    super.addToClasspath(path);
    LateServices.load(loader);
  }

  public SourceRebuilder rebuilder() {
    return rebuilder;
  }

  @Override
  public Program program() {
    return program;
  }

  /** Brings up to date what a snippet names, and then has {@code eval} compile and run it. */
  public List<SnippetEvent> enter(
      String source, Typed.Place place, Supplier<List<SnippetEvent>> eval) {
    return rebuilder.isRebuilding()
        ? eval.get()
        : rebuilder.enter(source, place, () -> heard(eval.get()));
  }

  /** Takes the events of a snippet that was entered, or of a drop. */
  public List<SnippetEvent> heard(List<SnippetEvent> events) {
    Declarations declarations = declarations();
    declarations.heard(events);
    declarations.strandedBy(events).forEach(source -> program.enterAside(source, this));
    return events;
  }

  @Override
  public Optional<String> enter(String source) {
    JShell state = shell.get();
    for (SnippetEvent event : heard(state.eval(source))) {
      if (event.causeSnippet() == null) {
        Optional<String> problem = FailureText.of(event, state, () -> failure().explanation());
        // It would be listed and saved beside the statement that it repeats.
        if (!event.snippet().kind().isPersistent()) {
          state.drop(event.snippet());
        }
        return problem;
      }
    }
    return Optional.empty();
  }

  @Override
  public Optional<String> call(Callable<@Nullable Object> code) {
    try {
      thread.call(
          () -> {
            code.call();
            return "";
          });
      return Optional.empty();
    } catch (ExecutionException | InterruptedException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwable thrown =
          cause instanceof InvocationTargetException it ? it.getTargetException() : cause;
      return Optional.of(explain(thrown).render(List.of()));
    }
  }

  @Override
  public synchronized void applying() {
    Holders.running().ifPresent(holder -> holdersOfSteps.add(holder.getName()));
  }

  @Override
  public Optional<String> typeOf(String expression) {
    return Optional.ofNullable(
        shell.get().sourceCodeAnalysis().analyzeType(expression, expression.length()));
  }

  public Journal journal() {
    return program.journal();
  }

  @Override
  public Optional<Transcript> transcript() {
    return Optional.of(new Transcriber(shell.get(), journal()).transcript());
  }

  @Override
  public void load(ClassBytecodes[] classes)
      throws ClassInstallException, NotImplementedException, EngineTerminationException {
    noteDeclaration(classes);
    super.load(classes);
  }

  /** JShell installs a new snippet's classes first, and those of its dependents after them. */
  private synchronized void noteDeclaration(ClassBytecodes[] classes) {
    long snippets = shell.get().snippets().count();
    if (snippets != declaringAfter) {
      declaringAfter = snippets;
      declaring = Holders.key(classes[0].name());
    }
  }

  @Override
  public void redefine(ClassBytecodes[] classes)
      throws ClassInstallException, NotImplementedException, EngineTerminationException {
    noteDeclaration(classes);
    // On a refusal jshell compiles the snippet again, into a new class.
    ClassInstallException refusal =
        new ClassInstallException("new shape", new boolean[classes.length]);
    ClassDefinition[] definitions = new ClassDefinition[classes.length];
    try {
      for (int i = 0; i < classes.length; i++) {
        byte[] bytes = classes[i].bytecodes();
        if (!canChangeInPlace(classes[i].name(), bytes)) {
          throw refusal;
        }
        definitions[i] = new ClassDefinition(findClass(classes[i].name()), StopChecks.weave(bytes));
      }
      Agent.instrumentation().orElseThrow(() -> refusal).redefineClasses(definitions);
    } catch (ClassNotFoundException
        | UnmodifiableClassException
        | UnsupportedOperationException
        | LinkageError e) {
      throw refusal;
    }
    classesRedefined(classes);
    program.codeChanged();
  }

  @Override
  public String varValue(String className, String name) throws InternalException {
    try {
      clientCodeEnter();
      return text(Holders.valueOf(findClass(className).getDeclaredField(name)));
    } catch (ReflectiveOperationException e) {
      throw new InternalException(e.toString());
    } catch (RuntimeException | Error e) {
      return "<toString threw " + e.getClass().getSimpleName() + ">";
    }
  }

  @Override
  public void stop() {
    thread.stop();
  }

  @Override
  public void close() {
    warmUp.close();
    thread.close();
    session.close();
  }

  @Override
  protected void clientCodeEnter() {
    StopChecks.stopping(false);
  }

  @Override
  protected String invoke(Method snippet) throws Exception {
    if (refusing) {
      throw new StoppedException();
    }
    Kit.warmUp();
    warmUp.pause();
    Class<?> holder = snippet.getDeclaringClass();
    InputStream hostIn = System.in;
    System.setIn(userIn);
    try {
      Cell running = cell;
      Snippet source = newestSnippet();
      String type = source instanceof VarSnippet variable ? variable.typeName() : null;
      if (type != null) {
        declarations().update();
      }
      List<String> imports = new Transcriber(shell.get(), journal()).imports();
      Callable<@Nullable Object> whole =
          () -> {
            Object value = snippet.invoke(null);
            rebuilder.ended();
            return value;
          };
      Callable<@Nullable Object> code =
          () -> program.run(source.source(), holder, type, imports, whole);
      if (running == null || rebuilder.isRebuilding()) {
        return thread.call(() -> text(code.call()));
      }
      return thread.call(
          () -> {
            running.run(source, holder.getName(), code);
            return "";
          });
    } catch (ExecutionException e) {
      throw e.getCause() instanceof InvocationTargetException thrown
          ? thrown
          : new InvocationTargetException(e.getCause());
    } finally {
      System.setIn(hostIn);
      warmUp.resume();
    }
  }

  @Override
  protected String throwConvertedInvocationException(Throwable cause)
      throws RunException, InternalException {
    if (cause instanceof SPIResolutionException) {
      return super.throwConvertedInvocationException(cause);
    }
    Explanation explanation = explain(cause);
    failure =
        new Failure(
            StopChecks.isStopping() ? "Interrupted" : cause.getClass().getSimpleName(),
            explanation,
            cause instanceof StopChecks.Exit exit
                ? OptionalInt.of(exit.status)
                : OptionalInt.empty());
    // JShell turns these frames into snippets and lines, which it tells no other way.
    UserException thrown =
        new UserException(null, EXPLAINED, explanation.frames().toArray(StackTraceElement[]::new));
    thrown.initCause(null);
    throw thrown;
  }

  private Explanation explain(Throwable thrown) {
    return StopChecks.isStopping() ? Explanation.of("Stopped.", "") : session.explain(thrown);
  }

  private Declarations declarations() {
    return new Declarations(shell.get(), session.holders(), program);
  }

  private Snippet newestSnippet() {
    return shell.get().snippets().reduce((older, newer) -> newer).orElseThrow();
  }

  /**
   * When a variable is declared again, steps that stay in a pipeline must keep the lambdas they
   * were built with. When it is only compiled again, for a change to what it uses, it keeps its
   * value.
   */
  private synchronized boolean canChangeInPlace(String className, byte[] bytes) {
    String outer = Holders.holderOf(className);
    byte[] before = loader.bytes(className);
    return before != null
        && Shape.same(before, bytes)
        && !(holdersOfSteps.contains(outer)
            && Holders.key(outer) == declaring
            && !Shape.sameButForGenerations(before, bytes)
            && Shape.holdsFunctions(Objects.requireNonNull(loader.bytes(outer))));
  }

  private static String text(@Nullable Object value) {
    return Text.safeLines(
        Secrets.mask(ValueSummaries.of(value).orElseGet(() -> valueString(value))));
  }
}
